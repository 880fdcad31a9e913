#pragma once

#include "test/emulator/emulator.hpp"
#include "test/emulator/instruction.hpp"
#include "test/emulator/shared_memory.hpp"

namespace emulator {

inline constexpr unsigned kMaxLanes = 64;
/// Each byte of a register, of LDS and of scratch starts as this: NaN as a real, and far out of bounds as an address.
inline constexpr char kPoison = -1;

template <class T>
using Lanes = std::array<T, kMaxLanes>;

/// The lanes whose bits are set, for a range-based loop.
struct LaneSet {
    u64 mask;

    LaneSet begin() const { return *this; }
    static LaneSet end() { return {0}; }
    unsigned operator*() const { return std::countr_zero(mask); }
    void operator++() { mask &= mask - 1; }
    bool operator==(const LaneSet&) const = default;
};

/// The registers of one wavefront, and the memory that it reaches.
struct Wave {
    enum class State { Running, AtBarrier, Ended };

    /// Faults beyond the registers that the kernel declared.
    Lanes<u32>& Vector(unsigned index) {
        const bool accumulator = index >= kFirstAccumulator;
        auto& file = accumulator ? accumulators : vectors;
        index -= accumulator ? kFirstAccumulator : 0;
        if (index >= file.size()) throw Fault("the kernel did not declare that many registers");
        return file[index];
    }

    u64 Mask(unsigned index) const { return scalars[index] | (width == 64 ? u64{scalars[index + 1]} << 32 : 0); }
    void SetMask(unsigned index, u64 mask) {
        scalars[index] = mask;
        if (width == 64) scalars[index + 1] = mask >> 32;
    }
    LaneSet Active() const { return {Mask(kExec)}; }

    /// Each of these faults unless all `size` bytes are in bounds.
    char* Global(u64 address, u32 size);
    char* Private(unsigned lane, u32 address, u32 size);
    char* Shared(u32 address, u32 size, Access access) const { return shared->Reach(rank, address, size, access); }
    char* Flat(unsigned lane, u64 address, u32 size, Access access);

    unsigned generation;  ///< 9 for gfx90a, 11 for gfx1100
    unsigned width;       ///< in lanes
    unsigned rank;        ///< within its block
    SharedMemory* shared;
    const FindAllocation* find_allocation;
    std::vector<Lanes<u32>> vectors, accumulators;
    std::vector<char> scratch;

    std::array<u32, kScalarRegisters> scalars{};
    bool scc = false;
    u64 pc = 0, clock = 0;
    State state = State::Ended;
    Range last_allocation{};
};

}  // namespace emulator

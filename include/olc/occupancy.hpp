#pragma once

#include <cstddef>
#include <memory>

#include <olc/dim3.hpp>

namespace olc {

namespace detail {
class Function;
}

/// How many of the b blocks that fit on a compute unit a device-filling grid puts there.
class OLC_API GridPolicy {
public:
    /// All b.
    static GridPolicy Full() { return {1, 0, false}; }
    /// b times `fraction`, rounded down, plus `offset`. A step that would leave less than one block is skipped.
    static GridPolicy Fraction(double fraction, int offset = 0) { return {fraction, offset, false}; }
    /// As Fraction where b blocks would use each of the compute unit's thread slots, else all b.
    static GridPolicy AvoidSaturation(double fraction, int offset = 0) { return {fraction, offset, true}; }

    std::size_t BlocksPerUnit(std::size_t resident_blocks, std::size_t block, std::size_t thread_slots) const;

private:
    GridPolicy(double fraction, int offset, bool only_if_saturated);

    double fraction_;
    int offset_;
    bool only_if_saturated_;
};

/// Launch sizes for one kernel with a given amount of dynamic shared memory. The driver is asked once for each device,
/// kernel, block size and amount. Thread-safe.
class OLC_API Occupancy {
public:
    /// The block size that keeps the most threads resident, or the one that the kernel requires.
    std::size_t BestBlockSize() const;
    /// How many such blocks a compute unit holds at once.
    std::size_t ResidentBlocks(std::size_t block) const;
    /// The smaller of the blocks that `length` elements need and those that fill the device. For grid-stride loops.
    std::size_t FillingGrid(std::size_t length, std::size_t block, GridPolicy policy = GridPolicy::Full()) const;
    /// The smallest block of whole wavefronts with which `grid` blocks cover `length`, or 0 if the kernel allows no
    /// such block.
    std::size_t BlockForGrid(std::size_t length, std::size_t grid) const;
    /// The most blocks of that shape in each dimension.
    Dim3 MaxGrid(Dim3 block) const;
    Dim3 ClipGrid(Dim3 grid, Dim3 block) const;

private:
    friend class KernelInvoke;
    Occupancy(std::shared_ptr<detail::Function> function, std::size_t shared_bytes, std::size_t compute_units)
        : function_(std::move(function)), shared_bytes_(shared_bytes), compute_units_(compute_units) {}

    std::shared_ptr<detail::Function> function_;
    std::size_t shared_bytes_, compute_units_;
};

}  // namespace olc

#include "test/emulator/addressing.hpp"

#include "test/emulator/operands.hpp"

namespace emulator {

Lanes<char*> Locate(Wave& wave, const Instruction& instruction, Space space, const Operand& address, i64 offset,
                    u32 size, Access access) {
    const Operand& base = instruction.operands.back();
    Lanes<char*> places;
    if (space == Space::Flat || (space == Space::Global && base.kind == Operand::Kind::Off)) {
        const auto addresses = Read<u64>(wave, address);
        for (const unsigned lane : wave.Active()) {
            const u64 at = addresses[lane] + offset;
            places[lane] = space == Space::Flat ? wave.Flat(lane, at, size, access) : wave.Global(at, size);
        }
        return places;
    }
    u64 start = offset;
    if (space == Space::Global) start += ReadScalar<u64>(wave, base);
    if (space == Space::Scratch) start += ReadScalar<u32>(wave, base);
    // The compiler uses buffer instructions for scratch alone, with a scalar offset that counts for the whole wave.
    if (space == Space::Buffer) start += ReadScalar<u32>(wave, base) / wave.width;
    const auto offsets = Read<u32>(wave, address);
    for (const unsigned lane : wave.Active()) {
        const u64 at = start + offsets[lane];
        if (space == Space::Global) {
            places[lane] = wave.Global(at, size);
        } else {
            places[lane] = space == Space::Shared ? wave.Shared(at, size, access) : wave.Private(lane, at, size);
        }
    }
    return places;
}

}  // namespace emulator

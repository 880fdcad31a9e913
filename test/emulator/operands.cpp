#include "test/emulator/operands.hpp"

#include <algorithm>

namespace emulator {
namespace {

using Kind = Operand::Kind;

bool HasModifiers(const Operand& operand) { return operand.part_width || operand.absolute || operand.negate; }

template <class T>
T Modified(u64 bits, const Operand& operand) {
    if (operand.part_width) {
        bits = operand.sign_extend ? BitField<i64>(bits, operand.part_offset, operand.part_width)
                                   : BitField<u64>(bits, operand.part_offset, operand.part_width);
    }
    constexpr u64 kSign = u64{1} << (kWidth<T> - 1);
    if (operand.absolute) bits &= ~kSign;
    if (operand.negate) bits ^= kSign;
    return FromBits<T>(bits);
}

template <class T>
u64 ScalarBits(const Wave& wave, const Operand& operand) {
    using Real = std::conditional_t<sizeof(T) == 8, f64, std::conditional_t<sizeof(T) == 4, f32, f16>>;
    switch (operand.kind) {
        case Kind::Scalar:
            return wave.scalars.at(operand.index) |
                   (sizeof(T) == 8 ? u64{wave.scalars.at(operand.index + 1)} << 32 : 0);
        case Kind::Real: return ToBits(static_cast<Real>(operand.real));
        // The 32 bits of a literal are the high ones of a double.
        case Kind::Literal: return static_cast<u64>(operand.integer) << (std::is_same_v<T, f64> ? 32 : 0);
        case Kind::Scc: return wave.scc;
        case Kind::Vector: throw Fault("a vector register stands where a scalar was expected");
        default: return operand.integer;
    }
}

template <class T>
T WithOutputModifiers(T value, const Instruction& instruction) {
    if constexpr (kIsReal<T>) {
        const f64 scaled = value * instruction.output_scale;
        return static_cast<T>(instruction.clamp ? (scaled > 0 ? std::min(scaled, 1.0) : 0.0) : scaled);
    } else {
        throw Fault("unknown output modifier for an integer");
    }
}

u32 Merged(u32 before, u32 bits, unsigned offset, unsigned width, Instruction::Rest rest) {
    if (rest == Instruction::Rest::Sign) return static_cast<u32>(BitField<i32>(bits, 0, width)) << offset;
    const u32 mask = LowBits(width) << offset;
    return (rest == Instruction::Rest::Keep ? before & ~mask : 0) | (bits << offset & mask);
}

}  // namespace

template <class T>
T ReadScalar(const Wave& wave, const Operand& operand) {
    return Modified<T>(ScalarBits<T>(wave, operand), operand);
}

template <class T>
Lanes<T> Read(Wave& wave, const Operand& operand) {
    Lanes<T> values;
    if (operand.kind != Kind::Vector) {
        values.fill(ReadScalar<T>(wave, operand));
        return values;
    }
    const auto &low = wave.Vector(operand.index), &high = wave.Vector(operand.index + (sizeof(T) == 8));
    const auto bits = [&](unsigned lane) { return low[lane] | (sizeof(T) == 8 ? u64{high[lane]} << 32 : 0); };
    if (HasModifiers(operand)) {
        for (unsigned lane = 0; lane < kMaxLanes; ++lane) values[lane] = Modified<T>(bits(lane), operand);
    } else {
        for (unsigned lane = 0; lane < kMaxLanes; ++lane) values[lane] = FromBits<T>(bits(lane));
    }
    return values;
}

u64 ReadMask(const Wave& wave, const Operand& operand) {
    return wave.width == 64 ? ReadScalar<u64>(wave, operand) : ReadScalar<u32>(wave, operand);
}

template <class T>
void WriteScalar(Wave& wave, const Operand& operand, T value) {
    if (operand.kind == Kind::Off) return;
    const u64 bits = ToBits(value);
    wave.scalars.at(operand.index) = bits;
    if (sizeof(T) == 8) wave.scalars.at(operand.index + 1) = bits >> 32;
}

template <class T>
void Write(Wave& wave, const Instruction& instruction, const Lanes<T>& values) {
    using Rest = Instruction::Rest;
    const Operand& operand = instruction.operands[0];
    auto &low = wave.Vector(operand.index), &high = wave.Vector(operand.index + (sizeof(T) == 8));
    const bool modified = instruction.clamp || instruction.output_scale != 1;
    const unsigned width = operand.part_width ? operand.part_width : kWidth<T>;
    // A 16-bit result clears the register's high half up to gfx9, and leaves it alone from gfx10.
    const Rest rest = instruction.rest == Rest::Default && wave.generation >= 10 ? Rest::Keep : instruction.rest;
    for (const unsigned lane : wave.Active()) {
        const u64 bits = ToBits(modified ? WithOutputModifiers(values[lane], instruction) : values[lane]);
        low[lane] = width < 32 ? Merged(low[lane], bits, operand.part_offset, width, rest) : bits;
        if (sizeof(T) == 8) high[lane] = bits >> 32;
    }
}

void WriteMask(Wave& wave, const Operand& operand, u64 mask) {
    if (operand.kind != Kind::Off) wave.SetMask(operand.index, mask);
}

#define EMULATOR_OPERANDS_OF(T)                             \
    template T ReadScalar<T>(const Wave&, const Operand&);  \
    template Lanes<T> Read<T>(Wave&, const Operand&);       \
    template void WriteScalar<T>(Wave&, const Operand&, T); \
    template void Write<T>(Wave&, const Instruction&, const Lanes<T>&)

EMULATOR_OPERANDS_OF(u16);
EMULATOR_OPERANDS_OF(i16);
EMULATOR_OPERANDS_OF(f16);
EMULATOR_OPERANDS_OF(u32);
EMULATOR_OPERANDS_OF(i32);
EMULATOR_OPERANDS_OF(f32);
EMULATOR_OPERANDS_OF(u64);
EMULATOR_OPERANDS_OF(i64);
EMULATOR_OPERANDS_OF(f64);

}  // namespace emulator

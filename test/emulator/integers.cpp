// The vector unit's integer arithmetic and logic.
#include <algorithm>
#include <limits>

#include "test/emulator/instruction_set.hpp"

namespace emulator {
namespace {

template <class T>
using Wide = std::conditional_t<std::is_signed_v<T>, i64, u64>;

template <class T>
T Saturated(i64 value) {
    return std::clamp<i64>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
}

/// It wraps, unless the instruction says `clamp`.
template <class T, i64 (*Exact)(i64, i64)>
void DefineSum(InstructionSet& set, const std::string& name) {
    const auto wrapping = InstructionSet::Lanewise(+[](T a, T b) { return static_cast<T>(Exact(a, b)); });
    const auto saturating = InstructionSet::Lanewise(+[](T a, T b) { return Saturated<T>(Exact(a, b)); });
    set.Define(name + Suffix<T>(), [=](Wave& wave, const Instruction& in) {
        if (!in.clamp) return wrapping(wave, in);
        saturating(wave, {.operands = in.operands, .rest = in.rest});
    });
}

i64 Add(i64 a, i64 b) { return a + b; }
i64 Subtract(i64 a, i64 b) { return a - b; }
i64 SubtractReversed(i64 a, i64 b) { return b - a; }

template <class T>
void DefineArithmetic(InstructionSet& set) {
    const auto type = Suffix<T>();
    DefineSum<T, Add>(set, "v_add");
    DefineSum<T, Subtract>(set, "v_sub");
    DefineSum<T, SubtractReversed>(set, "v_subrev");
    set.PerLane("v_mul_lo" + type, [](T a, T b) -> T { return Wide<T>{a} * b; });
    set.PerLane("v_mul_hi" + type, [](T a, T b) -> T { return Wide<T>{a} * b >> kWidth<T>; });
    set.PerLane("v_mad" + type, [](T a, T b, T c) -> T { return Wide<T>{a} * b + c; });
    set.PerLane("v_min" + type, [](T a, T b) { return std::min(a, b); });
    set.PerLane("v_max" + type, [](T a, T b) { return std::max(a, b); });
    set.PerLane("v_min3" + type, [](T a, T b, T c) { return std::min({a, b, c}); });
    set.PerLane("v_max3" + type, [](T a, T b, T c) { return std::max({a, b, c}); });
    set.PerLane("v_minmax" + type, [](T a, T b, T c) { return std::max(std::min(a, b), c); });
    set.PerLane("v_maxmin" + type, [](T a, T b, T c) { return std::min(std::max(a, b), c); });
    set.PerLane("v_med3" + type, [](T a, T b, T c) { return std::clamp(c, std::min(a, b), std::max(a, b)); });
}

template <class T>
Wide<T> Product24(T a, T b) {
    return Wide<T>{BitField(a, 0, 24)} * BitField(b, 0, 24);
}

/// T is u32 or i32.
template <class T>
void DefineMixedWidths(InstructionSet& set) {
    using Short = std::conditional_t<std::is_signed_v<T>, i16, u16>;
    const auto type = Suffix<T>(), from_24 = type + type.substr(0, 2) + "24";
    set.PerLane("v_mul" + from_24, [](T a, T b) -> T { return Product24(a, b); });
    set.PerLane("v_mul_hi" + from_24, [](T a, T b) -> T { return Product24(a, b) >> 32; });
    set.PerLane("v_mad" + from_24, [](T a, T b, T c) -> T { return Product24(a, b) + c; });
    set.PerLane("v_mad" + type + Suffix<Short>(), [](Short a, Short b, T c) -> T { return Wide<T>{a} * b + c; });
    set.PerLane("v_bfe" + type, [](T a, u32 at, u32 width) { return BitField(a, at % 32, width % 32); });
    set.PerLane("v_ffbh" + type, [](T a) { return FirstBitFromTop(a); });
    set.Define("v_mad" + Suffix<Wide<T>>() + type, [](Wave& wave, const Instruction& in) {
        const auto a = Read<T>(wave, in.operands[2]), b = Read<T>(wave, in.operands[3]);
        auto sums = Read<Wide<T>>(wave, in.operands[4]);
        u64 carries = 0;
        for (const unsigned lane : wave.Active()) {
            const bool overflow = __builtin_add_overflow(Wide<T>{a[lane]} * b[lane], sums[lane], &sums[lane]);
            // Bit 64 of the whole sum.
            carries |= u64{overflow != (std::is_signed_v<T> && ToBits(sums[lane]) >> 63)} << lane;
        }
        Write(wave, in, sums);
        WriteMask(wave, in.operands[1], carries);
    });
}

template <class T>
void DefineBits(InstructionSet& set) {
    using Signed = std::make_signed_t<T>;
    using Count = std::conditional_t<sizeof(T) == 2, u16, u32>;
    const auto bits = BitsSuffix<T>();
    set.PerLane("v_mov" + bits, [](T a) { return a; });
    set.PerLane("v_not" + bits, [](T a) -> T { return ~a; });
    set.PerLane("v_and" + bits, [](T a, T b) -> T { return a & b; });
    set.PerLane("v_or" + bits, [](T a, T b) -> T { return a | b; });
    set.PerLane("v_xor" + bits, [](T a, T b) -> T { return a ^ b; });
    set.PerLane("v_xnor" + bits, [](T a, T b) -> T { return ~(a ^ b); });
    set.PerLane("v_lshlrev" + bits, [](Count by, T a) -> T { return a << by % kWidth<T>; });
    set.PerLane("v_lshrrev" + bits, [](Count by, T a) -> T { return a >> by % kWidth<T>; });
    set.PerLane("v_ashrrev" + Suffix<Signed>(), [](Count by, Signed a) -> Signed { return a >> by % kWidth<T>; });
}

/// The operands are the result, the carry out, two sources and perhaps a carry in.
void DefineWithCarry(InstructionSet& set, const std::string& name, i64 (*exact)(i64, i64), int carry_sign) {
    set.Define("v_" + name + "_co_u32", [=](Wave& wave, const Instruction& in) {
        auto values = Read<u32>(wave, in.operands[2]);
        const auto others = Read<u32>(wave, in.operands[3]);
        const u64 carries_in = carry_sign != 0 ? ReadMask(wave, in.operands.at(4)) : 0;
        u64 carries = 0;
        for (const unsigned lane : wave.Active()) {
            const i64 result = exact(values[lane], others[lane]) + (carries_in >> lane & 1 ? carry_sign : 0);
            values[lane] = result;
            carries |= u64{result != values[lane]} << lane;
        }
        Write(wave, in, values);
        WriteMask(wave, in.operands[1], carries);
    });
}

/// Each byte of `selectors` picks a byte of the pair, the sign of one of its words, or a constant.
u32 PermuteBytes(u32 high, u32 low, u32 selectors) {
    const u64 pair = u64{high} << 32 | low;
    u32 result = 0;
    for (unsigned at = 0; at < 32; at += 8) {
        const u32 selector = BitField(selectors, at, 8);
        u64 byte = selector == 12 ? 0 : 0xff;
        if (selector < 8) byte = BitField(pair, 8 * selector, 8);
        if (selector >= 8 && selector < 12) byte *= BitField(pair, 16 * (selector - 8) + 15, 1);
        result |= byte << at;
    }
    return result;
}

}  // namespace

void DefineIntegers(InstructionSet& set) {
    DefineArithmetic<u16>(set);
    DefineArithmetic<i16>(set);
    DefineArithmetic<u32>(set);
    DefineArithmetic<i32>(set);
    DefineMixedWidths<u32>(set);
    DefineMixedWidths<i32>(set);
    DefineBits<u16>(set);
    DefineBits<u32>(set);
    DefineBits<u64>(set);

    DefineWithCarry(set, "add", Add, 0);
    DefineWithCarry(set, "addc", Add, 1);
    DefineWithCarry(set, "sub", Subtract, 0);
    DefineWithCarry(set, "subb", Subtract, -1);
    DefineWithCarry(set, "subrev", SubtractReversed, 0);
    DefineWithCarry(set, "subbrev", SubtractReversed, -1);

    set.PerLane("v_add3_u32", [](u32 a, u32 b, u32 c) { return a + b + c; });
    set.PerLane("v_or3_b32", [](u32 a, u32 b, u32 c) { return a | b | c; });
    set.PerLane("v_xor3_b32", [](u32 a, u32 b, u32 c) { return a ^ b ^ c; });
    set.PerLane("v_xad_u32", [](u32 a, u32 b, u32 c) { return (a ^ b) + c; });
    set.PerLane("v_sad_u32", [](u32 a, u32 b, u32 c) { return std::max(a, b) - std::min(a, b) + c; });
    set.PerLane("v_and_or_b32", [](u32 a, u32 b, u32 c) { return (a & b) | c; });
    set.PerLane("v_add_lshl_u32", [](u32 a, u32 b, u32 by) { return (a + b) << by % 32; });
    set.PerLane("v_lshl_add_u32", [](u32 a, u32 by, u32 c) { return (a << by % 32) + c; });
    set.PerLane("v_lshl_add_u64", [](u64 a, u32 by, u64 c) { return (a << by % 8) + c; });
    set.PerLane("v_lshl_or_b32", [](u32 a, u32 by, u32 c) { return a << by % 32 | c; });

    set.PerLane("v_bfi_b32", [](u32 mask, u32 a, u32 b) { return (mask & a) | (~mask & b); });
    set.PerLane("v_bfm_b32", [](u32 width, u32 at) -> u32 { return LowBits(width % 32) << at % 32; });
    set.PerLane("v_bfrev_b32", [](u32 a) { return Reversed(a); });
    set.PerLane("v_ffbl_b32", [](u32 a) { return FirstBitFromBottom(a); });
    set.PerLane("v_bcnt_u32_b32", [](u32 a, u32 b) { return std::popcount(a) + b; });
    set.PerLane("v_alignbit_b32", [](u32 a, u32 b, u32 by) -> u32 { return (u64{a} << 32 | b) >> by % 32; });
    set.PerLane("v_alignbyte_b32", [](u32 a, u32 b, u32 by) -> u32 { return (u64{a} << 32 | b) >> by % 4 * 8; });
    set.PerLane("v_perm_b32", PermuteBytes);
    set.Define("v_swap_b32", [](Wave& wave, const Instruction& in) {
        auto &one = wave.Vector(in.operands[0].index), &other = wave.Vector(in.operands[1].index);
        for (const unsigned lane : wave.Active()) std::swap(one[lane], other[lane]);
    });
}

}  // namespace emulator

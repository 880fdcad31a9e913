// The vector unit's floating-point arithmetic and conversions.
#include "test/emulator/reals.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include "test/emulator/instruction_set.hpp"

namespace emulator {
namespace {

/// Toward zero, saturating, and 0 for NaN.
template <class Integer>
Integer Truncated(f64 value) {
    using Limits = std::numeric_limits<Integer>;
    return std::isnan(value) ? 0 : static_cast<Integer>(std::clamp<f64>(value, Limits::min(), Limits::max()));
}

template <class T>
T Fraction(T a) {
    const T below_one = FromBits<T>(ToBits(T(1.0)) - 1), fraction = a - std::floor(Computed<T>(a));
    return fraction > below_one ? below_one : fraction;
}

int Exponent(f64 value) { return std::isfinite(value) && value != 0 ? std::ilogb(value) + 1 : 0; }

/// 53 bits of 2/pi, from as far down as reducing that argument needs.
f64 PieceOfTwoOverPi(f64 argument, u32 piece) {
    static constexpr std::array<u64, 19> kFraction{
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
        0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
        0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    constexpr int kKnownBits = 1201, kPieceBits = 53;
    const int exponent = static_cast<int>(BitField(ToBits(argument), 52, 11));
    const int first = static_cast<int>(piece % 32) * kPieceBits + std::max(exponent - 1077, 0);
    u64 bits = 0;
    for (int at = first; at < first + kPieceBits; ++at) {
        bits = bits << 1 | (at < kKnownBits ? kFraction[at / 64] >> (63 - at % 64) & 1 : 0);
    }
    return std::ldexp(static_cast<f64>(bits), (exponent >= 1968 ? 128 : 0) - first - kPieceBits);
}

template <class T>
void DefineArithmetic(InstructionSet& set) {
    const auto type = Suffix<T>();
    set.PerLane("v_add" + type, [](T a, T b) -> T { return a + b; });
    set.PerLane("v_sub" + type, [](T a, T b) -> T { return a - b; });
    set.PerLane("v_subrev" + type, [](T a, T b) -> T { return b - a; });
    set.PerLane("v_mul" + type, [](T a, T b) -> T { return a * b; });
    for (const char* name : {"v_fma", "v_fmaak", "v_fmamk"}) set.PerLane(name + type, Fma<T>);
    set.PerLane(
        "v_fmac" + type, [](T c, T a, T b) { return Fma(a, b, c); }, 0);
    for (const char* name : {"v_mad", "v_madak", "v_madmk"}) {
        set.PerLane(name + type, [](T a, T b, T c) -> T { return T(a * b) + c; });
    }
    set.PerLane(
        "v_mac" + type, [](T c, T a, T b) -> T { return T(a * b) + c; }, 0);

    set.PerLane("v_min" + type, Least<T>);
    set.PerLane("v_max" + type, Greatest<T>);
    set.PerLane("v_min3" + type, [](T a, T b, T c) { return Least(Least(a, b), c); });
    set.PerLane("v_max3" + type, [](T a, T b, T c) { return Greatest(Greatest(a, b), c); });
    set.PerLane("v_minmax" + type, [](T a, T b, T c) { return Greatest(Least(a, b), c); });
    set.PerLane("v_maxmin" + type, [](T a, T b, T c) { return Least(Greatest(a, b), c); });
    set.PerLane("v_med3" + type, [](T a, T b, T c) {
        if (std::isunordered(f64{a}, f64{b}) || std::isnan(f64{c})) return Least(Least(a, b), c);
        return Greatest(Least(a, b), Least(Greatest(a, b), c));
    });
}

template <class T>
void DefineFunctions(InstructionSet& set) {
    using Short = std::conditional_t<sizeof(T) == 2, i16, i32>;
    const auto type = Suffix<T>();
    set.PerLane("v_ceil" + type, [](T a) -> T { return std::ceil(f64{a}); });
    set.PerLane("v_floor" + type, [](T a) -> T { return std::floor(f64{a}); });
    set.PerLane("v_trunc" + type, [](T a) -> T { return std::trunc(f64{a}); });
    set.PerLane("v_rndne" + type, [](T a) -> T { return std::nearbyint(f64{a}); });
    set.PerLane("v_fract" + type, Fraction<T>);
    set.PerLane("v_ldexp" + type, [](T a, Short by) -> T { return std::ldexp(f64{a}, by); });
    set.PerLane("v_frexp_mant" + type, [](T a) -> T { return std::ldexp(f64{a}, -Exponent(a)); });
    set.PerLane("v_frexp_exp" + Suffix<Short>() + type, [](T a) -> Short { return Exponent(a); });

    // The hardware approximates these. Here they are as good as the C library's.
    for (const char* name : {"v_rcp", "v_rcp_iflag"}) set.PerLane(name + type, [](T a) -> T { return 1 / a; });
    set.PerLane("v_sqrt" + type, [](T a) -> T { return std::sqrt(f64{a}); });
    set.PerLane("v_rsq" + type, [](T a) -> T { return 1 / std::sqrt(f64{a}); });
    set.PerLane("v_exp" + type, [](T a) -> T { return std::exp2(f64{a}); });
    set.PerLane("v_log" + type, [](T a) -> T { return std::log2(f64{a}); });
    set.PerLane("v_sin" + type, [](T turns) -> T { return std::sin(2 * std::numbers::pi * turns); });
    set.PerLane("v_cos" + type, [](T turns) -> T { return std::cos(2 * std::numbers::pi * turns); });
}

/// A division scales its operands, takes Newton steps and fixes up the result. Here nothing is scaled, and the last
/// step divides the original operands, which gives the correctly rounded quotient that the sequence is built to give.
template <class T>
void DefineDivision(InstructionSet& set) {
    set.Define("v_div_scale" + Suffix<T>(), [](Wave& wave, const Instruction& in) {
        Write(wave, in, Read<T>(wave, in.operands[2]));
        WriteMask(wave, in.operands[1], 0);
    });
    set.PerLane("v_div_fmas" + Suffix<T>(), Fma<T>);
    set.PerLane("v_div_fixup" + Suffix<T>(), [](T, T divisor, T dividend) -> T { return dividend / divisor; });
}

template <class T, class Integer>
void DefineIntegerConversions(InstructionSet& set) {
    set.PerLane("v_cvt" + Suffix<Integer>() + Suffix<T>(), [](T a) { return Truncated<Integer>(a); });
    set.PerLane("v_cvt" + Suffix<T>() + Suffix<Integer>(), [](Integer a) -> T { return static_cast<f64>(a); });
}

template <class T>
void DefineFor(InstructionSet& set) {
    DefineArithmetic<T>(set);
    DefineFunctions<T>(set);
    DefineDivision<T>(set);
    DefineIntegerConversions<T, std::conditional_t<sizeof(T) == 2, i16, i32>>(set);
    DefineIntegerConversions<T, std::conditional_t<sizeof(T) == 2, u16, u32>>(set);
    if constexpr (!std::is_same_v<T, f32>) {
        set.PerLane("v_cvt_f32" + Suffix<T>(), [](T a) -> f32 { return f64{a}; });
        set.PerLane("v_cvt" + Suffix<T>() + "_f32", [](f32 a) -> T { return f64{a}; });
    }
}

}  // namespace

void DefineReals(InstructionSet& set) {
    DefineFor<f16>(set);
    DefineFor<f32>(set);
    DefineFor<f64>(set);
    set.PerLane("v_cvt_f32_ubyte0", [](u32 a) -> f32 { return BitField(a, 0, 8); });
    set.PerLane("v_cvt_f32_ubyte1", [](u32 a) -> f32 { return BitField(a, 8, 8); });
    set.PerLane("v_cvt_f32_ubyte2", [](u32 a) -> f32 { return BitField(a, 16, 8); });
    set.PerLane("v_cvt_f32_ubyte3", [](u32 a) -> f32 { return BitField(a, 24, 8); });
    set.PerLane("v_trig_preop_f64", PieceOfTwoOverPi);
}

}  // namespace emulator

// Instructions on two values in one operand, and on a mix of half and float.
#include <algorithm>

#include "test/emulator/instruction_set.hpp"
#include "test/emulator/reals.hpp"

namespace emulator {
namespace {

/// The values of one source that go into the low or the high result.
template <class T>
Lanes<T> ReadPart(Wave& wave, const Instruction& in, unsigned source, bool high_result) {
    if (source + 1 >= in.operands.size()) return {};
    Operand operand = in.operands[source + 1];
    const bool high = (high_result ? in.op_sel_hi.value_or(~0U) : in.op_sel) >> source & 1;
    operand.negate = (high_result ? in.neg_hi : in.neg_lo) >> source & 1;
    if (sizeof(T) == 2) return Read<T>(wave, operand.Half(high));
    // A constant fills the low part alone.
    const bool is_register = operand.kind == Operand::Kind::Vector || operand.kind == Operand::Kind::Scalar;
    return Read<T>(wave, high && !is_register ? Operand{.negate = operand.negate} : operand.Register(high));
}

template <class T>
void WritePart(Wave& wave, const Instruction& in, bool high, const Lanes<T>& values) {
    const Operand part = sizeof(T) == 2 ? in.operands[0].Half(high) : in.operands[0].Register(high);
    Write(wave, {.operands = {part}, .clamp = in.clamp, .rest = Instruction::Rest::Keep}, values);
}

template <class T>
void DefinePair(InstructionSet& set, const std::string& name, T (*function)(T, T, T)) {
    set.Define("v_pk_" + name, [=](Wave& wave, const Instruction& in) {
        std::array<Lanes<T>, 2> results;
        for (const bool high : {false, true}) {
            const auto a = ReadPart<T>(wave, in, 0, high), b = ReadPart<T>(wave, in, 1, high),
                       c = ReadPart<T>(wave, in, 2, high);
            for (const unsigned lane : wave.Active()) results[high][lane] = function(a[lane], b[lane], c[lane]);
        }
        for (const bool high : {false, true}) WritePart(wave, in, high, results[high]);
    });
}

template <class T>
void DefineRealPairs(InstructionSet& set) {
    DefinePair<T>(set, "add" + Suffix<T>(), [](T a, T b, T) -> T { return a + b; });
    DefinePair<T>(set, "mul" + Suffix<T>(), [](T a, T b, T) -> T { return a * b; });
    DefinePair<T>(set, "min" + Suffix<T>(), [](T a, T b, T) { return Least(a, b); });
    DefinePair<T>(set, "max" + Suffix<T>(), [](T a, T b, T) { return Greatest(a, b); });
    DefinePair<T>(set, "fma" + Suffix<T>(), Fma<T>);
}

template <class T>
void DefineIntegerPairs(InstructionSet& set) {
    DefinePair<T>(set, "add" + Suffix<T>(), [](T a, T b, T) -> T { return a + b; });
    DefinePair<T>(set, "sub" + Suffix<T>(), [](T a, T b, T) -> T { return a - b; });
    DefinePair<T>(set, "min" + Suffix<T>(), [](T a, T b, T) { return std::min(a, b); });
    DefinePair<T>(set, "max" + Suffix<T>(), [](T a, T b, T) { return std::max(a, b); });
    DefinePair<T>(set, "mul_lo" + Suffix<T>(), [](T a, T b, T) -> T { return i64{a} * b; });
    DefinePair<T>(set, "mad" + Suffix<T>(), [](T a, T b, T c) -> T { return i64{a} * b + c; });
}

/// op_sel_hi says which sources are halves, and op_sel which half.
Lanes<f32> MixedFma(Wave& wave, const Instruction& in) {
    std::array<Lanes<f32>, 3> sources;
    for (unsigned source = 0; source < sources.size(); ++source) {
        const Operand& operand = in.operands.at(source + 1);
        if (in.op_sel_hi.value_or(0) >> source & 1) {
            const auto halves = Read<f16>(wave, operand.Half(in.op_sel >> source & 1));
            for (const unsigned lane : wave.Active()) sources[source][lane] = static_cast<f32>(halves[lane]);
        } else {
            sources[source] = Read<f32>(wave, operand);
        }
    }
    auto& [a, b, c] = sources;
    for (const unsigned lane : wave.Active()) a[lane] = Fma(a[lane], b[lane], c[lane]);
    return a;
}

f32 Dot(u32 a, u32 b, f32 sum) {
    return static_cast<f32>(FromBits<f16>(a) * FromBits<f16>(b) + FromBits<f16>(a >> 16) * FromBits<f16>(b >> 16) +
                            sum);
}

}  // namespace

void DefinePacked(InstructionSet& set) {
    DefineRealPairs<f16>(set);
    DefineRealPairs<f32>(set);
    DefineIntegerPairs<u16>(set);
    DefineIntegerPairs<i16>(set);
    DefinePair<u16>(set, "lshlrev_b16", [](u16 by, u16 a, u16) -> u16 { return a << by % 16; });
    DefinePair<u16>(set, "lshrrev_b16", [](u16 by, u16 a, u16) -> u16 { return a >> by % 16; });
    DefinePair<i16>(set, "ashrrev_i16", [](i16 by, i16 a, i16) -> i16 { return a >> (by & 15); });
    set.Define("v_pk_mov_b32", [](Wave& wave, const Instruction& in) {
        const auto low = ReadPart<u32>(wave, in, 0, false), high = ReadPart<u32>(wave, in, 1, false);
        WritePart(wave, in, false, low);
        WritePart(wave, in, true, high);
    });
    set.PerLane("v_pack_b32_f16", [](f16 low, f16 high) { return low.bits | u32{high.bits} << 16; });

    set.Define("v_fma_mix_f32", [](Wave& wave, const Instruction& in) { Write(wave, in, MixedFma(wave, in)); });
    for (const bool high : {false, true}) {
        set.Define(high ? "v_fma_mixhi_f16" : "v_fma_mixlo_f16", [=](Wave& wave, const Instruction& in) {
            const auto results = MixedFma(wave, in);
            Lanes<f16> halves;
            for (const unsigned lane : wave.Active()) halves[lane] = results[lane];
            WritePart(wave, in, high, halves);
        });
    }
    set.PerLane("v_dot2_f32_f16", Dot);
    set.PerLane(
        "v_dot2c_f32_f16", [](f32 sum, u32 a, u32 b) { return Dot(a, b, sum); }, 0);
}

}  // namespace emulator

// The scalar unit's arithmetic and logic.
#include <algorithm>

#include "test/emulator/instruction_set.hpp"

namespace emulator {
namespace {

template <class Result, class... Sources>
Behaviour Scalar(Result (*function)(bool& scc, Sources...), std::size_t first_source) {
    return [=](Wave& wave, const Instruction& instruction) {
        const auto call = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
            return function(wave.scc, ReadScalar<Sources>(wave, instruction.operands.at(first_source + Index))...);
        };
        WriteScalar(wave, instruction.operands[0], call(std::index_sequence_for<Sources...>()));
    };
}

/// `function` takes SCC and then the sources. With a `first_source` of 0 the destination is one of them.
template <class Function>
void Define(InstructionSet& set, const std::string& name, Function function, std::size_t first_source = 1) {
    set.Define(name, Scalar(+function, first_source));
}

/// Most operations leave in SCC whether their result is not zero.
template <class T>
T Tested(bool& scc, T result) {
    scc = result != 0;
    return result;
}

u32 Carried(bool& scc, u64 result) {
    scc = result >> 32 != 0;
    return result;
}

i32 Overflowed(bool& scc, i64 result) {
    scc = result != static_cast<i32>(result);
    return static_cast<i32>(result);
}

template <class T>
void DefineLogic(InstructionSet& set, const std::string& operation, T (*function)(T, T)) {
    set.Define("s_" + operation + BitsSuffix<T>(), [=](Wave& wave, const Instruction& in) {
        const T result = function(ReadScalar<T>(wave, in.operands[1]), ReadScalar<T>(wave, in.operands[2]));
        WriteScalar(wave, in.operands[0], Tested(wave.scc, result));
    });
    set.Define("s_" + operation + "_saveexec" + BitsSuffix<T>(), [=](Wave& wave, const Instruction& in) {
        const T before = wave.Mask(kExec);
        wave.SetMask(kExec, Tested(wave.scc, function(ReadScalar<T>(wave, in.operands[1]), before)));
        WriteScalar(wave, in.operands[0], before);
    });
}

template <class T>
void DefineBits(InstructionSet& set) {
    using Signed = std::make_signed_t<T>;
    const auto bits = BitsSuffix<T>();
    DefineLogic<T>(set, "and", [](T a, T b) { return a & b; });
    DefineLogic<T>(set, "or", [](T a, T b) { return a | b; });
    DefineLogic<T>(set, "xor", [](T a, T b) { return a ^ b; });
    DefineLogic<T>(set, "nand", [](T a, T b) { return ~(a & b); });
    DefineLogic<T>(set, "nor", [](T a, T b) { return ~(a | b); });
    DefineLogic<T>(set, "xnor", [](T a, T b) { return ~(a ^ b); });
    DefineLogic<T>(set, "andn1", [](T a, T b) { return ~a & b; });
    DefineLogic<T>(set, "andn2", [](T a, T b) { return a & ~b; });
    DefineLogic<T>(set, "orn1", [](T a, T b) { return ~a | b; });
    DefineLogic<T>(set, "orn2", [](T a, T b) { return a | ~b; });

    Define(set, "s_mov" + bits, [](bool&, T a) { return a; });
    Define(set, "s_not" + bits, [](bool& scc, T a) { return Tested(scc, ~a); });
    Define(set, "s_brev" + bits, [](bool&, T a) { return Reversed(a); });
    Define(set, "s_cselect" + bits, [](bool& scc, T a, T b) { return scc ? a : b; });
    Define(
        set, "s_cmov" + bits, [](bool& scc, T old, T a) { return scc ? a : old; }, 0);
    Define(set, "s_lshl" + bits, [](bool& scc, T a, u32 by) { return Tested(scc, a << by % kWidth<T>); });
    Define(set, "s_lshr" + bits, [](bool& scc, T a, u32 by) { return Tested(scc, a >> by % kWidth<T>); });
    Define(set, "s_ashr" + Suffix<Signed>(),
           [](bool& scc, Signed a, u32 by) { return Tested(scc, a >> by % kWidth<T>); });
    Define(set, "s_bfm" + bits,
           [](bool&, u32 width, u32 at) -> T { return LowBits(width % kWidth<T>) << at % kWidth<T>; });
    Define(
        set, "s_bitset0" + bits, [](bool&, T old, u32 at) { return old & ~(T{1} << at % kWidth<T>); }, 0);
    Define(
        set, "s_bitset1" + bits, [](bool&, T old, u32 at) { return old | T{1} << at % kWidth<T>; }, 0);
    Define(set, "s_bcnt0_i32" + bits, [](bool& scc, T a) { return Tested(scc, std::popcount(~a)); });
    Define(set, "s_bcnt1_i32" + bits, [](bool& scc, T a) { return Tested(scc, std::popcount(a)); });
    Define(set, "s_ff0_i32" + bits, [](bool&, T a) { return FirstBitFromBottom(~a); });
    Define(set, "s_ff1_i32" + bits, [](bool&, T a) { return FirstBitFromBottom(a); });
    Define(set, "s_flbit_i32" + bits, [](bool&, T a) { return FirstBitFromTop(a); });
    for (const unsigned wanted : {0, 1}) {
        set.Define("s_bitcmp" + std::to_string(wanted) + bits, [=](Wave& wave, const Instruction& in) {
            const u32 at = ReadScalar<u32>(wave, in.operands[1]) % kWidth<T>;
            wave.scc = (ReadScalar<T>(wave, in.operands[0]) >> at & 1) == wanted;
        });
    }
}

template <class T>
void DefineBySign(InstructionSet& set) {
    Define(set, "s_bfe" + Suffix<T>(),
           [](bool& scc, T a, u32 field) { return Tested(scc, BitField(a, field % kWidth<T>, field >> 16 & 0x7f)); });
    if constexpr (sizeof(T) == 4) {
        using Wide = std::conditional_t<std::is_signed_v<T>, i64, u64>;
        Define(set, "s_min" + Suffix<T>(), [](bool& scc, T a, T b) { return scc = a < b, std::min(a, b); });
        Define(set, "s_max" + Suffix<T>(), [](bool& scc, T a, T b) { return scc = a > b, std::max(a, b); });
        Define(set, "s_mul_hi" + Suffix<T>(), [](bool&, T a, T b) -> T { return Wide{a} * b >> 32; });
    }
}

template <unsigned Shift>
void DefineShiftedAdd(InstructionSet& set) {
    Define(set, "s_lshl" + std::to_string(Shift) + "_add_u32",
           [](bool& scc, u32 a, u32 b) { return Carried(scc, (u64{a} << Shift) + b); });
}

}  // namespace

void DefineScalars(InstructionSet& set) {
    DefineBits<u32>(set);
    DefineBits<u64>(set);
    DefineBySign<u32>(set);
    DefineBySign<i32>(set);
    DefineBySign<u64>(set);
    DefineBySign<i64>(set);
    DefineShiftedAdd<1>(set);
    DefineShiftedAdd<2>(set);
    DefineShiftedAdd<3>(set);
    DefineShiftedAdd<4>(set);

    Define(set, "s_add_u32", [](bool& scc, u32 a, u32 b) { return Carried(scc, u64{a} + b); });
    Define(set, "s_sub_u32", [](bool& scc, u32 a, u32 b) { return Carried(scc, u64{a} - b); });
    Define(set, "s_addc_u32", [](bool& scc, u32 a, u32 b) { return Carried(scc, u64{a} + b + scc); });
    Define(set, "s_subb_u32", [](bool& scc, u32 a, u32 b) { return Carried(scc, u64{a} - b - scc); });
    Define(set, "s_add_i32", [](bool& scc, i32 a, i32 b) { return Overflowed(scc, i64{a} + b); });
    Define(set, "s_sub_i32", [](bool& scc, i32 a, i32 b) { return Overflowed(scc, i64{a} - b); });
    Define(set, "s_mul_i32", [](bool&, u32 a, u32 b) { return a * b; });
    Define(set, "s_abs_i32", [](bool& scc, i32 a) { return Tested<u32>(scc, std::abs(i64{a})); });
    Define(set, "s_flbit_i32", [](bool&, i32 a) { return FirstBitFromTop(a); });
    Define(set, "s_flbit_i32_i64", [](bool&, i64 a) { return FirstBitFromTop(a); });
    Define(set, "s_sext_i32_i8", [](bool&, i32 a) { return BitField(a, 0, 8); });
    Define(set, "s_sext_i32_i16", [](bool&, i32 a) { return BitField(a, 0, 16); });

    Define(set, "s_movk_i32", [](bool&, i16 a) -> i32 { return a; });
    Define(
        set, "s_cmovk_i32", [](bool& scc, i32 old, i16 a) -> i32 { return scc ? a : old; }, 0);
    Define(
        set, "s_addk_i32", [](bool& scc, i32 old, i16 a) { return Overflowed(scc, i64{old} + a); }, 0);
    Define(
        set, "s_mulk_i32", [](bool&, u32 old, i16 a) -> u32 { return old * a; }, 0);

    Define(set, "s_pack_ll_b32_b16", [](bool&, u32 a, u32 b) { return (a & 0xffff) | b << 16; });
    Define(set, "s_pack_lh_b32_b16", [](bool&, u32 a, u32 b) { return (a & 0xffff) | (b & 0xffff0000); });
    Define(set, "s_pack_hl_b32_b16", [](bool&, u32 a, u32 b) { return a >> 16 | b << 16; });
    Define(set, "s_pack_hh_b32_b16", [](bool&, u32 a, u32 b) { return a >> 16 | (b & 0xffff0000); });
}

}  // namespace emulator

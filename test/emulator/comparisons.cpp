// Comparisons, on both units, and selection by their results.
#include <cmath>

#include "test/emulator/instruction_set.hpp"

namespace emulator {
namespace {

/// How two values relate. A condition is the set of relations in which it holds.
enum Relation : unsigned { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8, kOrdered = 7, kAny = 15 };

template <class T>
bool Relates(T a, T b, unsigned condition) {
    return condition & (a < b ? kLess : (a == b ? kEqual : (a > b ? kGreater : kUnordered)));
}

/// `classes` has a bit for each of: signalling NaN, quiet NaN, and then from minus infinity up to plus infinity.
template <class T>
bool IsOfClass(T value, u32 classes, unsigned /*condition*/) {
    const u64 bits = ToBits(value), magnitude = bits & LowBits(kWidth<T> - 1);
    const f64 real = value;
    if (std::isnan(real)) return classes >> (bits >> (kMantissaBits<T> - 1) & 1) & 1;
    const int size = std::isinf(real) ? 3 : (magnitude >> kMantissaBits<T> ? 2 : magnitude != 0);
    return classes >> (bits == magnitude ? 6 + size : 5 - size) & 1;
}

/// v_cmp writes a mask. v_cmpx writes EXEC, and up to gfx9 a mask too.
template <class A, class B, bool (*Test)(A, B, unsigned)>
void DefineVector(InstructionSet& set, const std::string& name, unsigned condition) {
    for (const bool writes_exec : {false, true}) {
        set.Define((writes_exec ? "v_cmpx_" : "v_cmp_") + name, [=](Wave& wave, const Instruction& in) {
            const std::size_t first = in.operands.size() - 2;
            const auto a = Read<A>(wave, in.operands[first]);
            const auto b = Read<B>(wave, in.operands[first + 1]);
            u64 mask = 0;
            for (const unsigned lane : wave.Active()) mask |= u64{Test(a[lane], b[lane], condition)} << lane;
            if (first > 0) WriteMask(wave, in.operands[0], mask);
            if (writes_exec) wave.SetMask(kExec, mask);
        });
    }
}

template <class T, class Second>
void DefineScalar(InstructionSet& set, const std::string& name, unsigned condition) {
    set.Define(name, [=](Wave& wave, const Instruction& in) {
        wave.scc = Relates<T>(ReadScalar<T>(wave, in.operands[0]), ReadScalar<Second>(wave, in.operands[1]), condition);
    });
}

template <class T>
void DefineFor(InstructionSet& set) {
    static constexpr std::pair<const char*, unsigned> kConditions[]{
        {"f", 0},
        {"lt", kLess},
        {"eq", kEqual},
        {"le", kLess | kEqual},
        {"gt", kGreater},
        {"ge", kGreater | kEqual},
        {"lg", kLess | kGreater},
        {"o", kOrdered},
        {"u", kUnordered},
        {"ne", kAny & ~kEqual},
        {"neq", kAny & ~kEqual},
        {"nlt", kAny & ~kLess},
        {"ngt", kAny & ~kGreater},
        {"nle", kGreater | kUnordered},
        {"nge", kLess | kUnordered},
        {"nlg", kEqual | kUnordered},
        {"t", kAny},
        {"tru", kAny},
    };
    for (const auto& [word, condition] : kConditions) {
        const auto name = word + Suffix<T>();
        DefineVector<T, T, Relates<T>>(set, name, condition);
        if constexpr (!kIsReal<T> && sizeof(T) >= 4) {
            DefineScalar<T, T>(set, "s_cmp_" + name, condition);
            DefineScalar<T, std::conditional_t<std::is_signed_v<T>, i16, u16>>(set, "s_cmpk_" + name, condition);
        }
    }
    if constexpr (kIsReal<T>) DefineVector<T, u32, IsOfClass<T>>(set, "class" + Suffix<T>(), kAny);
}

template <class... T>
void DefineForEach(InstructionSet& set) {
    (DefineFor<T>(set), ...);
}

}  // namespace

void DefineComparisons(InstructionSet& set) {
    DefineForEach<u16, i16, f16, u32, i32, f32, u64, i64, f64>(set);
    set.Define("v_cndmask_b32", [](Wave& wave, const Instruction& in) {
        const u64 mask = in.operands.size() > 3 ? ReadMask(wave, in.operands[3]) : wave.Mask(kVcc);
        auto values = Read<u32>(wave, in.operands[1]);
        const auto chosen = Read<u32>(wave, in.operands[2]);
        for (const unsigned lane : LaneSet{mask}) values[lane] = chosen[lane];
        Write(wave, in, values);
    });
}

}  // namespace emulator

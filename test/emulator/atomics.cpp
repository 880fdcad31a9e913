// Atomic operations on global memory, through flat addresses and on LDS. Lanes take their turns in order.
#include <algorithm>
#include <cstring>

#include "test/emulator/addressing.hpp"
#include "test/emulator/instruction_set.hpp"
#include "test/emulator/reals.hpp"

namespace emulator {
namespace {

/// `expected` is for a compare-and-swap alone.
template <class T>
using Update = T (*)(T old, T value, T expected);

/// Where a compare-and-swap has its expected value.
enum class Expected { Nowhere, InNextRegisters, InNextOperand, BeforeValue };

template <class T>
Behaviour Atomic(Space space, Update<T> update, Expected where) {
    // Without a result, the operands are an address, one or two of data, and for global memory a base.
    const bool two_of_data = where == Expected::InNextOperand || where == Expected::BeforeValue;
    const std::size_t plain_count = 2 + two_of_data + (space == Space::Global);
    return [=](Wave& wave, const Instruction& in) {
        const bool returns = in.operands.size() > plain_count;
        Operand value = in.operands.at(returns + 1), expected = two_of_data ? in.operands.at(returns + 2) : Operand();
        if (where == Expected::InNextRegisters) expected = value.Register(sizeof(T) / 4);
        if (where == Expected::BeforeValue) std::swap(value, expected);

        const auto places = Locate(wave, in, space, in.operands[returns], in.offset, sizeof(T), Access::Atomic);
        const auto values = Read<T>(wave, value), expecteds = Read<T>(wave, expected);
        Lanes<T> olds;
        for (const unsigned lane : wave.Active()) {
            std::memcpy(&olds[lane], places[lane], sizeof(T));
            const T updated = update(olds[lane], values[lane], expecteds[lane]);
            std::memcpy(places[lane], &updated, sizeof(T));
        }
        if (returns) Write(wave, in, olds);
    };
}

template <class T>
void DefineInMemory(InstructionSet& set, const std::string& name, Update<T> update, Expected where) {
    set.Define("global_atomic_" + name, Atomic(Space::Global, update, where));
    set.Define("flat_atomic_" + name, Atomic(Space::Flat, update, where));
}

template <class T>
void DefineInLds(InstructionSet& set, const std::string& name, const std::string& type, Update<T> update,
                 Expected where = Expected::Nowhere) {
    for (const char* form : {"", "_rtn"}) set.Define("ds_" + name + form + type, Atomic(Space::Shared, update, where));
}

/// Up to gfx10 the mnemonic for memory is `older`, with no type.
template <class T>
void DefineInteger(InstructionSet& set, const std::string& name, const std::string& type, const std::string& older,
                   Update<T> update, Expected where = Expected::Nowhere) {
    DefineInMemory(set, name + type, update, where);
    DefineInMemory(set, older + (sizeof(T) == 8 ? "_x2" : ""), update, where);
    if (where == Expected::Nowhere) DefineInLds(set, name == "swap" ? "wrxchg" : name, type, update);
}

template <class T>
void DefineOnIntegers(InstructionSet& set) {
    using Signed = std::make_signed_t<T>;
    const auto bits = BitsSuffix<T>(), type = Suffix<T>(), signed_type = Suffix<Signed>();
    DefineInteger<T>(set, "add", type, "add", [](T old, T a, T) { return old + a; });
    DefineInteger<T>(set, "sub", type, "sub", [](T old, T a, T) { return old - a; });
    DefineInteger<T>(set, "inc", type, "inc", [](T old, T limit, T) { return old >= limit ? 0 : old + 1; });
    DefineInteger<T>(set, "dec", type, "dec",
                     [](T old, T limit, T) { return old == 0 || old > limit ? limit : old - 1; });
    DefineInteger<T>(set, "min", type, "umin", [](T old, T a, T) { return std::min(old, a); });
    DefineInteger<T>(set, "max", type, "umax", [](T old, T a, T) { return std::max(old, a); });
    DefineInteger<T>(set, "min", signed_type, "smin", [](T old, T a, T) -> T { return std::min<Signed>(old, a); });
    DefineInteger<T>(set, "max", signed_type, "smax", [](T old, T a, T) -> T { return std::max<Signed>(old, a); });
    DefineInteger<T>(set, "and", bits, "and", [](T old, T a, T) { return old & a; });
    DefineInteger<T>(set, "or", bits, "or", [](T old, T a, T) { return old | a; });
    DefineInteger<T>(set, "xor", bits, "xor", [](T old, T a, T) { return old ^ a; });
    DefineInteger<T>(set, "swap", bits, "swap", [](T, T a, T) { return a; });

    const Update<T> swap_if_equal = [](T old, T a, T expected) { return old == expected ? a : old; };
    DefineInteger(set, "cmpswap", bits, "cmpswap", swap_if_equal, Expected::InNextRegisters);
    DefineInLds(set, "cmpst", bits, swap_if_equal, Expected::BeforeValue);
    DefineInLds(set, "cmpstore", bits, swap_if_equal, Expected::InNextOperand);
}

template <class T>
void DefineOnReals(InstructionSet& set) {
    const auto define = [&](const std::string& name, Update<T> update) {
        DefineInMemory(set, name + Suffix<T>(), update, Expected::Nowhere);
        DefineInLds(set, name, Suffix<T>(), update);
    };
    define("add", [](T old, T a, T) { return old + a; });
    define("min", [](T old, T a, T) { return Least(old, a); });
    define("max", [](T old, T a, T) { return Greatest(old, a); });
}

}  // namespace

void DefineAtomics(InstructionSet& set) {
    DefineOnIntegers<u32>(set);
    DefineOnIntegers<u64>(set);
    DefineOnReals<f32>(set);
    DefineOnReals<f64>(set);
}

}  // namespace emulator

#pragma once

#include <unordered_map>

#include "test/emulator/operands.hpp"

namespace emulator {

/// What each instruction does, by its common name.
class InstructionSet {
public:
    static const InstructionSet& Known();

    /// Throws Fault if there is none.
    const Behaviour& Find(const std::string& name) const;

    void Define(const std::string& name, Behaviour behaviour);

    /// An instruction that applies `function` in each active lane. The function's types are those of the operands.
    /// With a `first_source` of 0 the destination is read too.
    template <class Function>
    void PerLane(const std::string& name, Function function, std::size_t first_source = 1) {
        Define(name, Lanewise(+function, first_source));
    }

    template <class Result, class... Sources>
    static Behaviour Lanewise(Result (*function)(Sources...), std::size_t first_source = 1) {
        return [=](Wave& wave, const Instruction& instruction) {
            std::size_t next = first_source;
            // Braces evaluate in order.
            [&](const Inputs<Sources...>& inputs) {
                Lanes<Result> results;
                for (const unsigned lane : wave.Active()) results[lane] = inputs.Call(function, lane);
                Write(wave, instruction, results);
            }({Read<Sources>(wave, instruction.operands.at(next++))...});
        };
    }

private:
    struct Unused {};
    /// Up to three sources, read in place.
    template <class A, class B = Unused, class C = Unused>
    struct Inputs {
        template <class Function>
        auto Call(Function function, unsigned lane) const {
            if constexpr (std::is_same_v<B, Unused>) {
                return function(a[lane]);
            } else if constexpr (std::is_same_v<C, Unused>) {
                return function(a[lane], b[lane]);
            } else {
                return function(a[lane], b[lane], c[lane]);
            }
        }

        Lanes<A> a;
        Lanes<B> b{};
        Lanes<C> c{};
    };

    std::unordered_map<std::string, Behaviour> behaviours_;
};

/// Each family is in the file of its name.
void DefineAtomics(InstructionSet& set);
void DefineComparisons(InstructionSet& set);
void DefineControl(InstructionSet& set);
void DefineCrossLane(InstructionSet& set);
void DefineIntegers(InstructionSet& set);
void DefineLoadsAndStores(InstructionSet& set);
void DefinePacked(InstructionSet& set);
void DefineReals(InstructionSet& set);
void DefineScalars(InstructionSet& set);

/// Waits, hints and cache control, which mean nothing where each instruction completes before the next.
bool OnlyAffectsTiming(const std::string& name);
/// For `hwreg(...)` and `sendmsg(...)`.
Operand HardwareRegister(const std::string& text);
/// `plain`, with the operand `source` taken through the instruction's lane pattern.
Behaviour WithLanePattern(Behaviour plain, std::size_t source);

}  // namespace emulator

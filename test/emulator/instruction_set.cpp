#include "test/emulator/instruction_set.hpp"

namespace emulator {

const InstructionSet& InstructionSet::Known() {
    // Never destroyed, since a static destructor may still wait for a kernel.
    static const InstructionSet* const known = [] {
        auto* const set = new InstructionSet;
        for (const auto define : {DefineAtomics, DefineComparisons, DefineControl, DefineCrossLane, DefineIntegers,
                                  DefineLoadsAndStores, DefinePacked, DefineReals, DefineScalars}) {
            define(*set);
        }
        return set;
    }();
    return *known;
}

const Behaviour& InstructionSet::Find(const std::string& name) const {
    const auto found = behaviours_.find(name);
    if (found == behaviours_.end()) throw Fault("unknown instruction");
    return found->second;
}

void InstructionSet::Define(const std::string& name, Behaviour behaviour) {
    if (!behaviours_.emplace(name, std::move(behaviour)).second) throw std::logic_error(name + " is defined twice");
}

}  // namespace emulator

#pragma once

#include "test/emulator/instruction.hpp"

namespace emulator {

/// The instructions of an hsaco. LLVM's disassembler decodes them, so that no encoding is written down here.
class Disassembly {
public:
    struct Line {
        std::string text;
        unsigned size = 0;
        /// Parsed when it is first reached, so that code which never runs may use anything.
        std::optional<Instruction> instruction;
    };

    explicit Disassembly(const std::string& hsaco);

    /// By its address in the file's own layout. Throws Fault if no instruction starts there.
    Line& At(u64 address);

private:
    void Add(const std::string& listed);

    u64 start_ = 0;
    std::vector<Line> lines_;  ///< one for each word
};

}  // namespace emulator

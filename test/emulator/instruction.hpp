#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "test/emulator/numbers.hpp"

namespace emulator {

struct Wave;
struct Instruction;

using Behaviour = std::function<void(Wave&, const Instruction&)>;

/// Scalar registers by number. The accumulation registers follow the vector ones.
inline constexpr unsigned kVcc = 106, kFlatScratch = 108, kM0 = 124, kExec = 126, kScalarRegisters = 128;
inline constexpr unsigned kFirstAccumulator = 256, kVectorRegisters = 512;
/// The high words of flat addresses that mean LDS and scratch. No host address has them.
inline constexpr u64 kSharedAperture = 0xfff10000, kPrivateAperture = 0xfff20000;

struct Operand {
    /// A literal is 32 bits in the code; an integer or a real is a constant that fits the operand's type.
    enum class Kind { Off, Vector, Scalar, Integer, Literal, Real, Scc };

    Kind kind = Kind::Off;
    unsigned index = 0;
    i64 integer = 0;
    f64 real = 0;
    bool negate = false, absolute = false, sign_extend = false;
    /// The byte or word that is selected. A width of 0 is all of it.
    unsigned part_offset = 0, part_width = 0;

    Operand Register(unsigned later) const {
        Operand next = *this;
        next.index += later;
        return next;
    }
    Operand Half(bool high) const {
        Operand half = *this;
        half.part_offset = high ? 16 : 0;
        half.part_width = 16;
        return half;
    }
};

/// DPP: the first source comes from another lane.
struct LanePattern {
    /// Negative where there is no such lane.
    std::function<int(int lane)> source;
    unsigned row_mask = 0xf, bank_mask = 0xf;
    bool zero_if_absent = false;
};

struct Instruction {
    Behaviour behaviour;
    std::vector<Operand> operands;
    i64 offset = 0, offset0 = 0, offset1 = 0;
    /// A bit for each source.
    unsigned op_sel = 0, neg_lo = 0, neg_hi = 0;
    std::optional<unsigned> op_sel_hi;
    bool clamp = false;
    f64 output_scale = 1;
    /// What becomes of the bits of the destination that are not written.
    enum class Rest { Default, Zero, Sign, Keep } rest = Rest::Default;
    LanePattern pattern;
};

/// From a line of llvm-objdump's. Throws Fault at any mnemonic, operand or modifier that it does not know.
Instruction Parse(const std::string& text);

/// One name for each operation, whichever generation's mnemonic it is.
std::string CommonName(std::string mnemonic);

/// For `row_shr:1` and its like. Empty if `key` names no pattern.
std::function<int(int)> PatternSource(const std::string& key, const std::vector<i64>& values);

}  // namespace emulator

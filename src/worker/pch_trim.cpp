#include "src/worker/pch_trim.hpp"

#include <vector>

#include "support/bytes.hpp"

// The container is LLVM's bitstream: https://llvm.org/docs/BitCodeFormat.html. The numbers of the block and the records
// are from clang's ASTBitCodes.h, which keeps them fixed across releases.
namespace olc::worker {
namespace {

constexpr std::uint64_t kAstBlock = 8, kUnusedFileScopedDecls = 11, kDeclsToCheckForDeferredDiags = 64;
// Codes that no release uses, each as wide as the one it replaces.
constexpr std::uint64_t kUnknownNarrowCode = 0, kUnknownWideCode = 1023;

enum AbbreviationId : std::uint64_t { EndBlock, EnterBlock, DefineAbbreviation, PlainRecord };

class Bits {
public:
    Bits(std::string& bytes, std::uint64_t start) : bytes_(bytes), at_(start) {}

    std::uint64_t Position() const { return at_; }
    void Skip(std::uint64_t count) { at_ += count; }
    void Align() { at_ = (at_ + 31) / 32 * 32; }

    std::uint64_t Fixed(std::uint64_t width) {
        if (width > 64 || at_ + width > bytes_.size() * 8) throw FormatError("the precompiled header ends early");
        std::uint64_t value = 0;
        for (std::uint64_t bit = 0; bit < width; ++bit, ++at_)
            value |= std::uint64_t((bytes_[at_ / 8] >> at_ % 8) & 1) << bit;
        return value;
    }

    std::uint64_t Variable(std::uint64_t width) {
        std::uint64_t value = 0;
        for (std::uint64_t shift = 0; width > 1 && shift < 64; shift += width - 1) {
            value |= Fixed(width - 1) << shift;
            if (Fixed(1) == 0) break;
        }
        return value;
    }

    /// Writes `code` in chunks of six bits, as a plain record has it.
    void OverwriteCode(std::uint64_t at, std::uint64_t code) {
        do {
            const auto chunk = (code & 31) | (code > 31 ? 32 : 0);
            for (int bit = 0; bit < 6; ++bit, ++at) {
                bytes_[at / 8] = static_cast<char>((bytes_[at / 8] & ~(1 << at % 8)) | ((chunk >> bit) & 1) << at % 8);
            }
        } while (code >>= 5);
    }

private:
    std::string& bytes_;
    std::uint64_t at_;
};

struct Operand {
    enum Encoding { Literal, Fixed, Variable, Array, Char6, Blob } encoding;
    std::uint64_t width = 0;
};
using Abbreviation = std::vector<Operand>;

Abbreviation ReadAbbreviation(Bits& bits) {
    Abbreviation operands;
    for (auto count = bits.Variable(5); count > 0; --count) {
        if (bits.Fixed(1) != 0) {
            bits.Variable(8);
            operands.push_back({Operand::Literal});
            continue;
        }
        const auto encoding = static_cast<Operand::Encoding>(bits.Fixed(3));
        const bool has_width = encoding == Operand::Fixed || encoding == Operand::Variable;
        operands.push_back({encoding, has_width ? bits.Variable(5) : 6});
    }
    return operands;
}

void SkipScalar(Bits& bits, const Operand& operand) {
    operand.encoding == Operand::Variable ? bits.Variable(operand.width) : bits.Fixed(operand.width);
}

void SkipAbbreviatedRecord(Bits& bits, const Abbreviation& operands) {
    for (std::size_t index = 0; index < operands.size(); ++index) {
        if (operands[index].encoding == Operand::Array) {
            const Operand& element = operands.at(++index);
            for (auto count = bits.Variable(6); count > 0; --count) SkipScalar(bits, element);
        } else if (operands[index].encoding == Operand::Blob) {
            const auto size = bits.Variable(6);
            bits.Align();
            bits.Skip(size * 8);
            bits.Align();
        } else {
            SkipScalar(bits, operands[index]);
        }
    }
}

struct Block {
    std::uint64_t id, abbreviation_width, size_in_bits;
};

Block ReadBlockHeader(Bits& bits) {
    const auto id = bits.Variable(8), width = bits.Variable(4);
    bits.Align();
    return {id, width, bits.Fixed(32) * 32};
}

void TrimAstBlock(Bits& bits, std::uint64_t abbreviation_width) {
    std::vector<Abbreviation> abbreviations;
    while (const auto id = bits.Fixed(abbreviation_width)) {
        if (id == EnterBlock) {
            bits.Skip(ReadBlockHeader(bits).size_in_bits);
        } else if (id == DefineAbbreviation) {
            abbreviations.push_back(ReadAbbreviation(bits));
        } else if (id == PlainRecord) {
            const auto code_at = bits.Position(), code = bits.Variable(6);
            if (code == kUnusedFileScopedDecls) bits.OverwriteCode(code_at, kUnknownNarrowCode);
            if (code == kDeclsToCheckForDeferredDiags) bits.OverwriteCode(code_at, kUnknownWideCode);
            for (auto count = bits.Variable(6); count > 0; --count) bits.Variable(6);
        } else {
            SkipAbbreviatedRecord(bits, abbreviations.at(id - PlainRecord - 1));
        }
    }
}

}  // namespace

void TrimPch(std::string& pch) {
    if (!pch.starts_with("CPCH")) throw FormatError("the compiler wrote no precompiled header");
    for (Bits bits(pch, 32); bits.Fixed(2) == EnterBlock;) {
        const auto block = ReadBlockHeader(bits);
        if (block.id == kAstBlock) return TrimAstBlock(bits, block.abbreviation_width);
        bits.Skip(block.size_in_bits);
    }
}

}  // namespace olc::worker

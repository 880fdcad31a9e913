#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "test/emulator/instruction_set.hpp"

namespace emulator {
namespace {

using Kind = Operand::Kind;

/// Splits at the spaces and commas that are outside brackets.
std::vector<std::string> Words(const std::string& text) {
    std::vector<std::string> words(1);
    int depth = 0;
    for (const char c : text) {
        depth += (c == '(' || c == '[') - (c == ')' || c == ']');
        if (depth > 0 || (c != ' ' && c != ',')) {
            words.back() += c;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    if (words.back().empty()) words.pop_back();
    return words;
}

/// From `16`, `-0x10` or `[1,0,1]`.
std::vector<i64> Numbers(std::string text) {
    std::erase_if(text, [](char c) { return c == '[' || c == ']'; });
    std::vector<i64> numbers;
    for (const auto& word : Words(text)) {
        char* end = nullptr;
        numbers.push_back(static_cast<i64>(std::strtoull(word.c_str(), &end, 0)));
        if (*end != '\0') throw Fault("unknown number " + word);
    }
    return numbers;
}

bool Unwrap(std::string& text, std::string_view opening) {
    if (!text.starts_with(opening)) return false;
    text = text.substr(opening.size(), text.size() - opening.size() - 1);
    return true;
}

Operand ParseOperand(std::string text) {
    static const std::map<std::string, Operand> named{
        {"off", {}},
        {"null", {}},
        {"vcc", {Kind::Scalar, kVcc}},
        {"vcc_lo", {Kind::Scalar, kVcc}},
        {"vcc_hi", {Kind::Scalar, kVcc + 1}},
        {"exec", {Kind::Scalar, kExec}},
        {"exec_lo", {Kind::Scalar, kExec}},
        {"exec_hi", {Kind::Scalar, kExec + 1}},
        {"m0", {Kind::Scalar, kM0}},
        {"flat_scratch_lo", {Kind::Scalar, kFlatScratch}},
        {"flat_scratch_hi", {Kind::Scalar, kFlatScratch + 1}},
        {"src_scc", {Kind::Scc}},
        {"src_shared_base", {Kind::Integer, 0, static_cast<i64>(kSharedAperture << 32)}},
        {"src_private_base", {Kind::Integer, 0, static_cast<i64>(kPrivateAperture << 32)}},
    };
    const bool minus = text[0] == '-' && !std::isdigit(text[1]);
    text.erase(0, minus);
    const bool negate = Unwrap(text, "neg(") || minus, sign_extend = Unwrap(text, "sext("),
               absolute = Unwrap(text, "|");

    Operand operand;
    if (const auto found = named.find(text); found != named.end()) {
        operand = found->second;
    } else if ((text[0] == 'v' || text[0] == 's' || text[0] == 'a') && (std::isdigit(text[1]) || text[1] == '[')) {
        operand.kind = text[0] == 's' ? Kind::Scalar : Kind::Vector;
        operand.index = Numbers(text.substr(1, text.find(':') - 1)).at(0) + (text[0] == 'a' ? kFirstAccumulator : 0);
    } else if (!std::isdigit(text[text[0] == '-'])) {
        throw Fault("unknown operand " + text);
    } else if (text.find('.') != std::string::npos) {
        operand = {.kind = Kind::Real, .real = std::stod(text)};
    } else {
        operand = {.kind = text.starts_with("0x") ? Kind::Literal : Kind::Integer, .integer = Numbers(text).at(0)};
    }
    operand.negate = negate;
    operand.sign_extend = sign_extend;
    operand.absolute = absolute;
    return operand;
}

/// `BYTE_2`, `WORD_1` or `DWORD`.
void SelectPart(Operand& operand, const std::string& part) {
    if (part == "DWORD") return;
    operand.part_width = part.starts_with("BYTE") ? 8 : 16;
    operand.part_offset = operand.part_width * (part.back() - '0');
}

std::size_t FirstSource(const std::string& name, const Instruction& instruction) {
    if (name.starts_with("v_cmp")) return instruction.operands.size() - 2;
    return name.find("_co_") == std::string::npos ? 1 : 2;
}

void ApplyModifier(Instruction& instruction, std::size_t first_source, const std::string& key,
                   const std::string& value) {
    const auto number = [&] { return Numbers(value).at(0); };
    const auto flags = [&] {
        unsigned bits = 0, place = 0;
        for (const i64 flag : Numbers(value)) bits |= flag << place++;
        return bits;
    };
    using Rest = Instruction::Rest;
    const std::map<std::string_view, std::function<void()>> modifiers{
        {"offset", [&] { instruction.offset = number(); }},
        {"offset0", [&] { instruction.offset0 = number(); }},
        {"offset1", [&] { instruction.offset1 = number(); }},
        {"op_sel", [&] { instruction.op_sel = flags(); }},
        {"op_sel_hi", [&] { instruction.op_sel_hi = flags(); }},
        {"neg_lo", [&] { instruction.neg_lo = flags(); }},
        {"neg_hi", [&] { instruction.neg_hi = flags(); }},
        {"mul", [&] { instruction.output_scale = static_cast<f64>(number()); }},
        {"div", [&] { instruction.output_scale = 1 / static_cast<f64>(number()); }},
        {"dst_sel", [&] { SelectPart(instruction.operands.at(0), value); }},
        {"src0_sel", [&] { SelectPart(instruction.operands.at(first_source), value); }},
        {"src1_sel", [&] { SelectPart(instruction.operands.at(first_source + 1), value); }},
        {"dst_unused",
         [&] {
             instruction.rest = value == "UNUSED_PAD" ? Rest::Zero : (value == "UNUSED_SEXT" ? Rest::Sign : Rest::Keep);
         }},
        {"row_mask", [&] { instruction.pattern.row_mask = number(); }},
        {"bank_mask", [&] { instruction.pattern.bank_mask = number(); }},
        {"bound_ctrl", [&] { instruction.pattern.zero_if_absent = true; }},
    };
    if (const auto found = modifiers.find(key); found != modifiers.end()) return found->second();
    instruction.pattern.source = PatternSource(key, Numbers(value));
    if (!instruction.pattern.source) throw Fault("unknown modifier " + key);
}

/// Outside the packed instructions, op_sel picks the high half of each source and then of the destination.
void SelectHalves(Instruction& instruction) {
    auto& operands = instruction.operands;
    for (std::size_t bit = 0; bit < operands.size(); ++bit) {
        if (!(instruction.op_sel >> bit & 1)) continue;
        Operand& operand = operands[(bit + 1) % operands.size()];
        operand = operand.Half(true);
        if (&operand == operands.data()) instruction.rest = Instruction::Rest::Keep;
    }
}

/// Both halves of a dual instruction read before either writes.
Instruction Dual(const Instruction& first, const Instruction& second) {
    return {[first, second](Wave& wave, const Instruction&) {
        auto& destination = wave.Vector(first.operands[0].index);
        auto other = destination;
        first.behaviour(wave, first);
        std::swap(other, destination);
        second.behaviour(wave, second);
        destination = other;
    }};
}

}  // namespace

Instruction Parse(const std::string& text) {
    if (const auto split = text.find(" :: "); split != std::string::npos) {
        return Dual(Parse(text.substr(0, split)), Parse(text.substr(split + 4)));
    }
    const auto words = Words(text);
    if (words.empty()) throw Fault("there is no instruction here");
    const auto name = CommonName(words[0]);
    if (OnlyAffectsTiming(name)) return {[](Wave&, const Instruction&) {}};

    static const std::set<std::string> cache_hints{"glc", "slc", "dlc", "nt", "sc0", "sc1", "offen"};
    Instruction instruction{InstructionSet::Known().Find(name)};
    for (auto word = words.begin() + 1; word != words.end(); ++word) {
        const auto colon = word->find(':');
        if (cache_hints.contains(*word)) continue;
        if (*word == "clamp") {
            instruction.clamp = true;
        } else if (word->starts_with("hwreg(") || word->starts_with("sendmsg(")) {
            instruction.operands.push_back(HardwareRegister(*word));
        } else if (word->ends_with("_mirror")) {
            instruction.pattern.source = PatternSource(*word, {});
        } else if (colon != std::string::npos && colon < word->find('[')) {
            ApplyModifier(instruction, FirstSource(name, instruction), word->substr(0, colon), word->substr(colon + 1));
        } else {
            instruction.operands.push_back(ParseOperand(*word));
        }
    }
    if (!name.starts_with("v_pk_") && !name.starts_with("v_fma_mix") && !name.starts_with("v_permlane")) {
        SelectHalves(instruction);
    }
    if (instruction.pattern.source) {
        instruction.behaviour = WithLanePattern(std::move(instruction.behaviour), FirstSource(name, instruction));
    }
    return instruction;
}

}  // namespace emulator

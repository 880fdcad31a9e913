#include "src/ops/programs.hpp"

#include <bit>

#include <fmt/format.h>

#include "src/ops/operator.hpp"
#include "src/ops/shape.hpp"
#include "support/text.hpp"

namespace olc::ops {
namespace {

KernelSource Builtin(std::string_view name, std::string params) {
    return {fmt::format("olc/ops/{}.hip", name), fmt::format("olc_{}", name), std::move(params)};
}

std::string DeviceType(Type type, unsigned bytes = 0) {
    constexpr std::array kNames{"__half", "float", "double"};
    return type < Type::Other ? kNames[static_cast<std::size_t>(type)] : fmt::format("word<{}>", bytes);
}

std::string Define(std::string_view name, const std::string& value) {
    return fmt::format("-D{}={}", name, QuoteWord(value));
}

std::string SweepOption(const SweepClass& sweep, unsigned unroll) {
    return Define("OLC_SWEEP", fmt::format("{},{},{},{},{},{},{}", DeviceType(sweep.type, sweep.bytes), sweep.operands,
                                           sweep.rank, sweep.width, unroll, sweep.aligned, sweep.index_bits));
}

std::string Parameters(std::size_t inputs, std::size_t scalars) {
    std::vector<std::string> parameters;
    for (const char name : std::string("xy", inputs) + std::string("abcd", scalars)) {
        parameters.push_back(fmt::format("T {}", name));
    }
    return Join(parameters, ",");
}

}  // namespace

unsigned StreamingUnroll(const SweepClass& sweep) {
    return kPacketBytes >> std::countr_zero(unsigned{sweep.bytes} * sweep.width);
}

KernelSource EntrywiseClass::Source(const Operator& op) const {
    const auto& definition = op.GetDefinition();
    auto params = fmt::format("{} -DOLC_SCALARS={}", SweepOption(sweep, StreamingUnroll(sweep)), scalars);
    if (!definition.expression.empty()) {
        params += fmt::format(" {} {}", Define("OLC_EXPRESSION", definition.expression),
                              Define("OLC_PARAMETERS", Parameters(sweep.operands - 1, scalars)));
    }
    return {definition.program, "olc_entrywise", params};
}

KernelSource ReduceClass::Source() const {
    constexpr std::array kOperators{"plus", "minimum", "maximum"};
    return Builtin("reduce", fmt::format("{} -DOLC_OPERATOR={}", SweepOption(sweep, kReductionUnroll),
                                         kOperators[static_cast<std::size_t>(reduction)]));
}

KernelSource CopyClass::Source() const { return Builtin("copy", SweepOption(sweep, StreamingUnroll(sweep))); }

KernelSource TransposeClass::Source() const {
    const auto spell = [](Side side) { return fmt::format("{},{}", side.length, side.width); };
    return Builtin("transpose",
                   fmt::format("-DOLC_BYTES={} -DOLC_INDEX_BITS={} -DOLC_READ={} -DOLC_WRITE={} -DOLC_BATCH_RANK={}",
                               bytes, index_bits, spell(read), spell(write), batch_rank));
}

KernelSource PermuteClass::Source() const {
    return Builtin(
        "permute",
        fmt::format("-DOLC_BYTES={} -DOLC_INDEX_BITS={} -DOLC_STEPS={} -DOLC_BOX_RANK={} -DOLC_BATCH_RANK={}", bytes,
                    index_bits, Steps(), box_rank, batch_rank));
}

KernelSource Part2Class::Source() const { return Builtin("cg_part2", SweepOption(sweep, kReductionUnroll)); }

KernelSource UpdateXClass::Source() const {
    return Builtin("cg_update_x", fmt::format("-DOLC_TYPE={} -DOLC_WIDTH={}", DeviceType(type), Width()));
}

}  // namespace olc::ops

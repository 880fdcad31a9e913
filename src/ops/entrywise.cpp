#include <fmt/core.h>

#include "src/ops/operator.hpp"
#include "src/ops/sweep.hpp"

namespace olc::ops {
namespace {

void CheckCall(const Operator::Definition& definition, std::size_t inputs, std::size_t scalars) {
    const auto& expected = definition.signature;
    if (expected && (expected->inputs != inputs || expected->scalars != scalars)) {
        throw Error(fmt::format("operator '{}' takes {} input(s) and {} scalar(s), not {} and {}", expected->name,
                                expected->inputs, expected->scalars, inputs, scalars));
    }
    if (scalars > kernels::max_scalars) {
        throw Error(fmt::format("an operator takes at most {} scalars, not {}", kernels::max_scalars, scalars));
    }
}

void ApplyTo(const Handle& handle, const Operator& op, const Shape& shape, Scalars scalars) {
    CheckCall(op.GetDefinition(), shape.operand_count - 1, scalars.size());
    if (shape.Empty()) return;
    kernels::scalars values{};
    std::ranges::copy(scalars, values.values);
    const Sweep sweep(shape, Sweep::Unaligned::Narrow);
    const EntrywiseClass kernel_class{sweep.Class(), static_cast<std::uint8_t>(scalars.size())};
    const auto blocks = sweep.Blocks(StreamingUnroll(sweep.Class()));
    sweep.Launch(KernelFor(handle, op.GetDefinition().id, kernel_class, blocks, op), values);
}

}  // namespace

void Apply(const Handle& handle, const Operator& op, const ConstView& x, const View& out, Scalars scalars) {
    ApplyTo(handle, op, Shape(Shape::Use::Write, {{"the output", out}, {"x", x}}), scalars);
}

void Apply(const Handle& handle, const Operator& op, const ConstView& x, const ConstView& y, const View& out,
           Scalars scalars) {
    ApplyTo(handle, op, Shape(Shape::Use::Write, {{"the output", out}, {"x", x}, {"y", y}}), scalars);
}

}  // namespace olc::ops

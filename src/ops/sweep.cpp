#include "src/ops/sweep.hpp"

namespace olc::ops {
namespace {

SweepClass Classify(const Shape& shape, Sweep::Unaligned unaligned) {
    const auto width = static_cast<std::int64_t>(kPacketBytes >> std::countr_zero(shape.element.size));
    const Axis& row = shape.axes[0];
    // Only a single row can have a tail.
    bool packs = shape.axes.size() == 1 || (row.extent & (width - 1)) == 0, aligned = true;
    for (std::size_t operand = 0; operand < shape.operand_count; ++operand) {
        packs &= row.strides[operand] == 1;
        aligned &= shape.RowsAreAligned(operand, 0, width);
    }
    packs &= aligned || unaligned == Sweep::Unaligned::KeepOrder;
    return {.type = shape.element.type,
            .bytes = static_cast<std::uint8_t>(shape.element.size),
            .operands = static_cast<std::uint8_t>(shape.operand_count),
            .rank = static_cast<std::uint8_t>(shape.axes.size()),
            .width = static_cast<std::uint8_t>(packs ? width : 1),
            .aligned = aligned || !packs,
            // One dimension needs no division, so narrow indices would gain nothing for their extra compile.
            .index_bits = shape.axes.size() == 1 ? std::uint8_t{64} : IndexBits(shape)};
}

}  // namespace

Sweep::Sweep(const Shape& shape, Unaligned unaligned)
    : class_(Classify(shape, unaligned)), walk_(shape.axes, class_.index_bits, class_.width) {
    for (std::size_t index = 0; index < shape.operand_count; ++index) operands_.data[index] = shape.Pointer(index);
    operands_.tail = shape.axes[0].extent & (class_.width - 1);
}

}  // namespace olc::ops

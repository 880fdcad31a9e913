#include "src/ops/walk.hpp"

#include <algorithm>
#include <bit>

namespace olc::ops {

std::uint8_t IndexBits(const Shape& shape) {
    bool fits = CountOf(shape.axes) <= std::int64_t{1} << 30;
    for (std::size_t operand = 0; operand < shape.operand_count; ++operand) fits &= shape.Span(operand) <= INT32_MAX;
    return fits ? 32 : 64;
}

// Granlund and Montgomery's method, rounding up, with the multiplier's top bit left implicit.
kernels::divisor MakeDivisor(std::uint64_t value, int index_bits) {
    __extension__ using Wide = unsigned __int128;
    const auto shift = static_cast<unsigned>(std::bit_width(value - 1));
    const Wide excess = (std::uint64_t{1} << shift) - value;
    return {value, static_cast<std::uint64_t>((excess << index_bits) / value) + 1, shift};
}

Walk::Walk(const Axes& axes, int index_bits, unsigned width) : rank_(axes.size()) {
    walk_.count = 1;
    for (std::size_t index = 0; index < rank_; ++index) {
        const unsigned step = index == 0 ? width : 1;
        const std::uint64_t extent = axes[index].extent >> std::countr_zero(step);
        kernels::axis& axis = walk_.axes[index];
        // The last position is what the other divisions leave.
        axis.extent = index + 1 < rank_ ? MakeDivisor(extent, index_bits) : kernels::divisor{};
        std::ranges::transform(axes[index].strides, axis.stride, [&](std::int64_t stride) { return stride * step; });
        walk_.count *= extent;
    }
}

OpKernelArg Walk::AsArgument() const {
    return OpKernelArg::FromBytes(&walk_, offsetof(decltype(walk_), axes) + rank_ * sizeof(kernels::axis));
}

}  // namespace olc::ops

#include "src/ops/tiling.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "src/ops/walk.hpp"

namespace olc::ops {
namespace {

constexpr std::size_t kOutput = 0, kInput = 1, kShared = 2;
/// Below this many elements, the launch costs more than the worst order of loads.
constexpr std::int64_t kWorthTiling = 16384;
/// Rows of this many bytes are read well in any order.
constexpr std::size_t kLongRow = 64;

using Order = boost::container::static_vector<std::size_t, kMaxAxes>;

/// From fastest to slowest, with a stride of zero last.
Order OrderIn(const Shape& shape, std::size_t operand) {
    Order order(shape.axes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t axis) {
        return std::pair(static_cast<std::uint64_t>(std::abs(shape.axes[axis].strides[operand])) - 1, axis);
    });
    return order;
}

/// The axes for which `is_batch` holds, or one of extent 1.
template <class IsBatch>
Axes Batches(const Shape& shape, const IsBatch& is_batch) {
    Axes batches;
    for (std::size_t axis = 0; axis < shape.axes.size(); ++axis) {
        if (is_batch(axis)) batches.push_back(shape.axes[axis]);
    }
    if (batches.empty()) batches.push_back({1, {}});
    return batches;
}

std::optional<TransposePlan> PlanTranspose(const Shape& shape, std::size_t read_axis) {
    const auto bytes = static_cast<std::int64_t>(shape.element.size);
    // At most 16 KiB. Longer on the output's side if that fits, since there a row that straddles cache lines costs
    // most.
    const std::int64_t area = std::min<std::int64_t>(4096, 16384 / bytes), longest = bytes <= 2 ? 64 : 512 / bytes;
    Tiling tiling{{}, Batches(shape, [&](std::size_t axis) { return axis != 0 && axis != read_axis; })};
    const auto fill_with = [&](std::int64_t length) {
        tiling.cuts = {Cut{shape.axes[0], length}, Cut{shape.axes[read_axis], area / length}};
        return static_cast<double>(CountOf(shape.axes)) / static_cast<double>(area) /
               static_cast<double>(tiling.Count());
    };
    // With fewer of a tile's places in use, a box that is cut to fit is faster. Small elements feel idle threads most.
    const double good_fill = bytes < 4 ? 0.75 : 0.6;
    if (fill_with(longest) < good_fill && fill_with(longest / 2) < good_fill) return std::nullopt;
    if (tiling.Count() > kMaxBlocks) return std::nullopt;

    // Only elements under 4 bytes gain from packets.
    const auto side = [&](const Cut& cut, std::size_t operand, std::size_t axis) {
        const auto width = static_cast<std::int64_t>(kPacketBytes) / bytes;
        const bool packs = bytes < 4 && cut.axis.strides[operand] == 1 && cut.axis.extent % width == 0 &&
                           shape.RowsAreAligned(operand, axis, width);
        return TransposeClass::Side{static_cast<std::uint8_t>(cut.length),
                                    static_cast<std::uint8_t>(packs ? width : 1)};
    };
    return TransposePlan{{.bytes = static_cast<std::uint8_t>(bytes),
                          .index_bits = IndexBits(shape),
                          .read = side(tiling.cuts[1], kInput, read_axis),
                          .write = side(tiling.cuts[0], kOutput, 0),
                          .batch_rank = static_cast<std::uint8_t>(tiling.batches.size())},
                         tiling};
}

/// A length for each axis, grown from 1 along the memory of both sides. At most two axes end up cut.
class Box {
public:
    Box(const Shape& shape, const Order& input_order, const Order& output_order, std::int64_t capacity)
        : axes_(shape.axes), capacity_(capacity), lengths_(axes_.size(), 1) {
        // The side with the shorter runs goes first. A short run costs more to write than to read.
        for (bool growing = true; growing;) {
            const bool output_first = Run(output_order) < 2 * Run(input_order);
            growing =
                Grow(output_first ? output_order : input_order) || Grow(output_first ? input_order : output_order);
        }
    }

    std::int64_t operator[](std::size_t axis) const { return lengths_[axis]; }

private:
    bool IsWhole(std::size_t axis) const { return lengths_[axis] == axes_[axis].extent; }

    std::int64_t Run(const Order& order) const {
        std::int64_t run = 1;
        for (const std::size_t axis : order) {
            run *= lengths_[axis];
            if (!IsWhole(axis)) break;
        }
        return run;
    }

    bool Grow(const Order& order) {
        const auto axis = std::ranges::find_if(order, [&](std::size_t each) { return !IsWhole(each); });
        if (axis == order.end()) return false;
        const std::int64_t others = volume_ / lengths_[*axis];
        Cut cut{axes_[*axis], std::min(2 * lengths_[*axis], capacity_ / others)};
        // A few pieces are made equal, since the last one overlaps. Many stay aligned instead.
        if (cut.Pieces() < 8) {
            cut.length = (cut.axis.extent + cut.Pieces() - 1) / cut.Pieces();
        } else if (cut.length > 16) {
            cut.length -= cut.length % 8;
        }
        if (cut.length <= lengths_[*axis]) return false;
        lengths_[*axis] = cut.length;
        volume_ = others * cut.length;
        return true;
    }

    const Axes& axes_;
    std::int64_t capacity_, volume_ = 1;
    boost::container::static_vector<std::int64_t, kMaxAxes> lengths_;
};

PermutePlan PlanPermute(const Shape& shape, const Order& input_order) {
    PermutePlan plan{{.bytes = static_cast<std::uint8_t>(shape.element.size), .index_bits = IndexBits(shape)}};
    const Order output_order = OrderIn(shape, kOutput);
    const Box box(shape, input_order, output_order, plan.kernel_class.Steps() * kernels::block_size);

    // Shared memory is in the input's order. An odd stride for the first axis that the output takes out of that order
    // spreads its threads over the banks.
    const auto turn = std::ranges::mismatch(output_order, input_order).in1;
    Axes in_box = shape.axes;
    std::int64_t stride = 1;
    for (const std::size_t axis : input_order) {
        if (box[axis] == 1) continue;
        if (axis == *turn) stride |= 1;
        in_box[axis].extent = box[axis];
        in_box[axis].strides[kShared] = stride;
        stride *= box[axis];
        plan.reading.push_back(in_box[axis]);
    }
    std::size_t cuts = 0;
    for (const std::size_t axis : output_order) {
        if (box[axis] == 1) continue;
        plan.writing.push_back(in_box[axis]);
        if (box[axis] < shape.axes[axis].extent) plan.tiling.cuts.at(cuts++) = {shape.axes[axis], box[axis]};
    }
    plan.tiling.batches = Batches(shape, [&](std::size_t axis) { return box[axis] == 1; });
    plan.kernel_class.box_rank = static_cast<std::uint8_t>(plan.reading.size());
    plan.kernel_class.batch_rank = static_cast<std::uint8_t>(plan.tiling.batches.size());
    return plan;
}

}  // namespace

CopyPlan PlanCopy(const Shape& shape) {
    if (CountOf(shape.axes) < kWorthTiling || shape.axes[0].strides[kInput] == 0) return DirectPlan{};
    const Order input_order = OrderIn(shape, kInput);
    if (input_order[0] != 0) {
        if (auto plan = PlanTranspose(shape, input_order[0])) return *plan;
    } else if (shape.axes[0].extent * shape.element.size >= kLongRow || std::ranges::is_sorted(input_order)) {
        return DirectPlan{};
    }
    return PlanPermute(shape, input_order);
}

}  // namespace olc::ops

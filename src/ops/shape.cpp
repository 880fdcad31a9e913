#include "src/ops/shape.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include <olc/error.hpp>

namespace olc::ops {
namespace {

std::string Describe(Element element) {
    constexpr std::array kNames{"half", "float", "double"};
    if (element.type < Type::Other) return kNames[static_cast<std::size_t>(element.type)];
    return fmt::format("elements of {} bytes", element.size);
}

std::uintptr_t AddressOf(const Operand& operand) { return reinterpret_cast<std::uintptr_t>(operand.view.data); }

void CheckElement(Shape::Use use, const Operand& operand) {
    const auto [type, size] = operand.view.element;
    if (type < Type::Other ? size != 2U << static_cast<unsigned>(type) : size == 0 || size > kMaxElementSize) {
        throw Error(fmt::format("{} has an element size of {}, which its type cannot have", operand.name, size));
    }
    if (use != Shape::Use::CopyWords && type >= Type::Other) {
        throw Error(
            fmt::format("{} holds {}, not half, float or double", operand.name, Describe(operand.view.element)));
    }
    if (operand.view.layout.Count() == 0) return;
    if (operand.view.data == nullptr) throw Error(fmt::format("{} is a null pointer", operand.name));
    if (use != Shape::Use::CopyWords && (AddressOf(operand) & (size - 1)) != 0) {
        throw Error(fmt::format("{} is not aligned to its elements of {} bytes", operand.name, size));
    }
}

void CheckMatch(const Operand& one, const Operand& other) {
    if (one.view.element.type != other.view.element.type || one.view.element.size != other.view.element.size) {
        throw Error(fmt::format("the types differ: {} holds {} and {} holds {}", one.name, Describe(one.view.element),
                                other.name, Describe(other.view.element)));
    }
    if (!std::ranges::equal(one.view.layout.Extents(), other.view.layout.Extents())) {
        throw Error(fmt::format("the {} differ: {} is [{}] and {} is [{}]",
                                one.view.layout.Rank() == other.view.layout.Rank() ? "shapes" : "ranks", one.name,
                                fmt::join(one.view.layout.Extents(), ", "), other.name,
                                fmt::join(other.view.layout.Extents(), ", ")));
    }
}

/// The lowest address of an operand that spans just as many places as it has elements, else 0.
std::uintptr_t StartIfDense(const Shape& shape, std::size_t operand) {
    if (shape.Span(operand) + 1 != CountOf(shape.axes)) return 0;
    std::uintptr_t start = shape.addresses[operand];
    for (const Axis& axis : shape.axes) {
        start += std::min<std::int64_t>(0, axis.strides[operand]) * (axis.extent - 1) * shape.element.size;
    }
    return start;
}

}  // namespace

std::int64_t CountOf(const Axes& axes) {
    std::int64_t count = 1;
    for (const Axis& axis : axes) count *= axis.extent;
    return count;
}

Shape::Shape(Use use, std::initializer_list<Operand> operands)
    : operand_count(operands.size()), element(operands.begin()->view.element) {
    const Operand* const given = operands.begin();
    for (std::size_t operand = 0; operand < operand_count; ++operand) {
        CheckElement(use, given[operand]);
        if (operand > 0) CheckMatch(given[operand], given[0]);
        addresses[operand] = AddressOf(given[operand]);
    }
    const Layout& first = given[0].view.layout;
    if (first.Count() <= 1) axes.push_back({first.Count(), {1, 1, 1}});
    if (first.Count() == 0) return;

    for (std::size_t dimension = 0; dimension < first.Rank(); ++dimension) {
        if (first.Extents()[dimension] == 1) continue;
        Axis axis{first.Extents()[dimension], {}};
        const bool reverse = first.Strides()[dimension] < 0;
        for (std::size_t operand = 0; operand < operand_count; ++operand) {
            const std::int64_t stride = given[operand].view.layout.Strides()[dimension];
            axis.strides[operand] = reverse ? -stride : stride;
            if (reverse) addresses[operand] += stride * (axis.extent - 1) * element.size;
        }
        axes.push_back(axis);
    }
    SortAndMerge();
    if (use != Use::Read) CheckOverlap(operands);
    if (use == Use::CopyWords) Widen();
}

std::int64_t Shape::Span(std::size_t operand) const {
    std::int64_t span = 0;
    for (const Axis& axis : axes) span += std::abs(axis.strides[operand]) * (axis.extent - 1);
    return span;
}

bool Shape::RowsAreAligned(std::size_t operand, std::size_t row_axis, std::int64_t width) const {
    std::uint64_t bits = addresses[operand];
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (axis != row_axis) bits |= axes[axis].strides[operand] * element.size;
    }
    return (bits & (width * element.size - 1)) == 0;
}

void Shape::SortAndMerge() {
    // As an unsigned number less one, a stride of zero comes last.
    std::ranges::sort(axes, {}, [](const Axis& axis) { return static_cast<std::uint64_t>(axis.strides[0]) - 1; });
    for (std::size_t outer = axes.size() - 1; outer > 0; --outer) {
        Axis& inner = axes[outer - 1];
        const auto continues = [&](std::int64_t step, std::int64_t next) { return step * inner.extent == next; };
        if (!std::ranges::equal(inner.strides, axes[outer].strides, continues)) continue;
        inner.extent *= axes[outer].extent;
        axes.erase(axes.begin() + outer);
    }
}

// Deciding overlap exactly is a knapsack problem. This refuses only what surely overlaps, which covers the usual slips.
void Shape::CheckOverlap(std::initializer_list<Operand> operands) const {
    const Operand& output = *operands.begin();
    std::int64_t count = 1, places = 1;
    for (const Axis& axis : axes) {
        count *= axis.extent;
        places += axis.strides[0] * (axis.extent - 1);
        if (count > places || axis.strides[0] == 0) {
            throw Error(fmt::format("{} has strides [{}], which put two elements in one place", output.name,
                                    fmt::join(output.view.layout.Strides(), ", ")));
        }
    }
    for (std::size_t input = 1; input < operand_count; ++input) {
        const bool same_start = addresses[input] == addresses[0];
        const auto same_stride = [&](const Axis& axis) { return axis.strides[input] == axis.strides[0]; };
        if (same_start && std::ranges::all_of(axes, same_stride)) continue;
        const auto start = count == places ? StartIfDense(*this, input) : 0;
        const auto distance = std::max(start, addresses[0]) - std::min(start, addresses[0]);
        if (same_start || (start != 0 && distance < count * element.size)) {
            throw Error(
                fmt::format("{} overlaps {} without being the same view", output.name, operands.begin()[input].name));
        }
    }
}

void Shape::Widen() {
    for (Axis& axis : axes) {
        for (auto& stride : axis.strides) stride *= static_cast<std::int64_t>(element.size);
    }
    axes.insert(axes.begin(), {static_cast<std::int64_t>(element.size), {1, 1, 0}});
    const auto [run, steps] = axes[1];
    if (steps[0] == axes[0].extent && steps[1] == axes[0].extent) {
        axes[0].extent *= run;
        axes.erase(axes.begin() + 1);
    }

    std::uint64_t bits = kPacketBytes | addresses[0] | addresses[1] | axes[0].extent;
    for (std::size_t axis = 1; axis < axes.size(); ++axis) bits |= axes[axis].strides[0] | axes[axis].strides[1];
    const int shift = std::countr_zero(bits);
    element = {Type::Other, std::size_t{1} << shift};
    axes[0].extent >>= shift;
    for (std::size_t axis = 1; axis < axes.size(); ++axis) {
        for (auto& stride : axes[axis].strides) stride >>= shift;
    }
    if (axes[0].extent == 1 && axes.size() > 1) axes.erase(axes.begin());
}

}  // namespace olc::ops

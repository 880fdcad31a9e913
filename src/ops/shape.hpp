#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <boost/container/static_vector.hpp>

#include <olc/view.hpp>

#include "kernels/olc/ops/arguments.hpp"

namespace olc::ops {

/// The widest load and store, in bytes.
inline constexpr std::size_t kPacketBytes = 16;

struct Axis {
    std::int64_t extent;
    std::array<std::int64_t, kernels::max_operands> strides;
};

/// A copy may add an axis for the parts of an element.
inline constexpr std::size_t kMaxAxes = kMaxRank + 1;
using Axes = boost::container::static_vector<Axis, kMaxAxes>;

std::int64_t CountOf(const Axes& axes);

/// A view and what error messages call it.
struct Operand {
    std::string_view name;
    const ConstView& view;
};

/// The simplest loop nest that visits the operands of one operation together: axes in the order of operand 0's
/// strides, which are made positive, and merged wherever all operands allow. There is always at least one.
class Shape {
public:
    enum class Use {
        Read,       ///< numbers, none of them written
        Write,      ///< numbers, with operand 0 written
        CopyWords,  ///< operand 0 written; elements are cut or joined into the widest words that stay aligned
    };

    /// Throws if the operands do not match, or surely overlap where they may not.
    Shape(Use use, std::initializer_list<Operand> operands);

    bool Empty() const { return axes[0].extent == 0; }
    void* Pointer(std::size_t operand) const { return reinterpret_cast<void*>(addresses[operand]); }
    /// The distance in elements between an operand's lowest and highest.
    std::int64_t Span(std::size_t operand) const;
    /// Whether each row along `row_axis` begins at a multiple of `width` elements in memory.
    bool RowsAreAligned(std::size_t operand, std::size_t row_axis, std::int64_t width) const;

    Axes axes;
    std::array<std::uintptr_t, kernels::max_operands> addresses{};
    std::size_t operand_count;
    Element element;

private:
    void SortAndMerge();
    void CheckOverlap(std::initializer_list<Operand> operands) const;
    void Widen();
};

}  // namespace olc::ops

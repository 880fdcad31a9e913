#pragma once

#include <variant>

#include "src/ops/programs.hpp"
#include "src/ops/shape.hpp"

/// Plans for copies that go through shared memory. Operand 0 is the output, and operand 1 the input.
namespace olc::ops {

/// An axis that is cut into pieces of `length`.
struct Cut {
    Axis axis{1, {}};
    std::int64_t length = 1;

    std::int64_t Pieces() const { return (axis.extent + length - 1) / length; }
};

/// How the pieces of a copy are numbered: along two cut axes, then along the whole ones.
struct Tiling {
    std::array<Cut, 2> cuts;
    Axes batches;  ///< at least one

    std::uint64_t Count() const { return cuts[0].Pieces() * cuts[1].Pieces() * CountOf(batches); }
};

/// Tiles of a size fixed at compile time, one for each block. The fastest way, where both sides are long.
struct TransposePlan {
    TransposeClass kernel_class;
    Tiling tiling;
};

/// Boxes of any shape, for short and awkward axes.
struct PermutePlan {
    PermuteClass kernel_class;
    Tiling tiling;
    /// The box's axes in the order of each side. Their third stride is that in shared memory.
    Axes reading, writing;
};

/// Where both sides already run along memory, or there is too little to copy for it to matter.
struct DirectPlan {};

using CopyPlan = std::variant<DirectPlan, TransposePlan, PermutePlan>;

CopyPlan PlanCopy(const Shape& shape);

}  // namespace olc::ops

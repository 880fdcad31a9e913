#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include <olc/view.hpp>

namespace olc::test {

using Random = std::mt19937_64;
using Integers = std::vector<std::int64_t>;

std::int64_t Between(Random& random, std::int64_t low, std::int64_t high);

/// A layout inside an allocation of `size` elements, whose element 0 is at `start`.
struct Placement {
    ops::Layout layout;
    std::int64_t start, size;

    /// With a margin at both ends, which keeps the alignment to 16 elements but for `misalignment`.
    static Placement Of(const ops::Layout& layout, std::int64_t misalignment = 0);
    /// Each element's place in the allocation, with the last index fastest.
    Integers Places() const;
};

/// From 1 to 8 extents, with a product of at most `max_count`.
Integers RandomExtents(Random& random, std::int64_t max_count);
/// The dimensions in any order, some padded, spaced out or reversed, and some repeated if `may_broadcast`.
Placement RandomPlacement(Random& random, const Integers& extents, bool may_broadcast);
std::string Describe(const ops::Layout& layout);

}  // namespace olc::test

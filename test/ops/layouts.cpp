#include "test/ops/layouts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

namespace olc::test {

std::int64_t Between(Random& random, std::int64_t low, std::int64_t high) {
    return std::uniform_int_distribution(low, high)(random);
}

Placement Placement::Of(const ops::Layout& layout, std::int64_t misalignment) {
    constexpr std::int64_t kMargin = 16;
    std::int64_t below = 0, above = 0;
    for (std::size_t dimension = 0; dimension < layout.Rank(); ++dimension) {
        const auto reach = layout.Strides()[dimension] * (layout.Extents()[dimension] - 1);
        (reach < 0 ? below : above) += std::abs(reach);
    }
    const auto start = kMargin + misalignment + below;
    return {layout, start, start + above + kMargin};
}

Integers Placement::Places() const {
    Integers places{start};
    for (std::size_t dimension = 0; dimension < layout.Rank(); ++dimension) {
        const auto extent = layout.Extents()[dimension], stride = layout.Strides()[dimension];
        Integers finer(places.size() * extent);
        for (std::size_t index = 0; index < finer.size(); ++index) {
            finer[index] = places[index / extent] + static_cast<std::int64_t>(index % extent) * stride;
        }
        places = std::move(finer);
    }
    return places;
}

Integers RandomExtents(Random& random, std::int64_t max_count) {
    Integers extents(Between(random, 1, ops::kMaxRank));
    for (std::size_t dimension = 0; dimension < extents.size(); ++dimension) {
        const auto share = std::llround(std::pow(max_count, 1.0 / static_cast<double>(extents.size() - dimension)));
        auto extent = std::min(max_count, Between(random, 1, 2 * share));
        if (extent > 16 && Between(random, 0, 1) == 0) extent -= extent % 16;
        extents[dimension] = extent;
        max_count /= extent;
    }
    std::ranges::shuffle(extents, random);
    return extents;
}

Placement RandomPlacement(Random& random, const Integers& extents, bool may_broadcast) {
    const auto sometimes = [&] { return Between(random, 0, 7) == 0; };
    Integers order(extents.size()), strides(extents.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (Between(random, 0, 1) == 0) std::ranges::shuffle(order, random);
    std::int64_t stride = sometimes() ? 2 : 1;
    for (const auto dimension : order) {
        if (may_broadcast && sometimes()) continue;
        strides[dimension] = sometimes() ? -stride : stride;
        stride = stride * extents[dimension] + (sometimes() ? Between(random, 1, 16) : 0);
    }
    return Placement::Of({extents, strides}, sometimes() ? Between(random, 1, 7) : 0);
}

std::string Describe(const ops::Layout& layout) {
    return fmt::format("[{}] by [{}]", fmt::join(layout.Extents(), ", "), fmt::join(layout.Strides(), ", "));
}

}  // namespace olc::test

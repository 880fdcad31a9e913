#include "src/runtime/grid.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include <olc/error.hpp>

namespace olc {

Dim3::Dim3(const std::vector<std::size_t>& sizes) : Dim3(1) {
    if (sizes.empty() || sizes.size() > 3) {
        throw LaunchError(fmt::format("a block or a grid has 1 to 3 sizes, not {}", sizes.size()));
    }
    x = sizes[0];
    if (sizes.size() > 1) y = sizes[1];
    if (sizes.size() > 2) z = sizes[2];
}

std::size_t BlocksFor(std::size_t length, std::size_t block) {
    if (block == 0) throw LaunchError("a block needs at least one thread");
    return length / block + (length % block != 0);
}

Dim3 RoundUp(Dim3 work_items, Dim3 block) {
    const auto round = [&](int axis) {
        const std::size_t rounded = BlocksFor(work_items[axis], block[axis]) * block[axis];
        if (rounded < work_items[axis]) throw LaunchError(fmt::format("{} is too large to round up", work_items[axis]));
        return rounded;
    };
    return {round(0), round(1), round(2)};
}

GridPolicy::GridPolicy(double fraction, int offset, bool only_if_saturated)
    : fraction_(fraction), offset_(offset), only_if_saturated_(only_if_saturated) {
    constexpr double kLargest = 1 << 20;
    if (std::isnan(fraction) || fraction <= 0 || fraction > kLargest) {
        throw Error(fmt::format("a grid policy's fraction must be above 0 and at most {}, not {}", kLargest, fraction));
    }
}

std::size_t GridPolicy::BlocksPerUnit(std::size_t resident_blocks, std::size_t block, std::size_t thread_slots) const {
    if (only_if_saturated_ && resident_blocks * block < thread_slots) return resident_blocks;
    // A double holds most fractions a little short, which must not cost a block: 0.29 of 100 is 29.
    constexpr double kSlack = 1e-9;
    auto blocks = static_cast<std::int64_t>(resident_blocks);
    if (const auto part = static_cast<std::int64_t>(blocks * fraction_ + kSlack); part >= 1) blocks = part;
    return blocks + offset_ >= 1 ? blocks + offset_ : blocks;
}

namespace detail {

Dim3 MaxGrid(const DeviceInfo& device, Dim3 block) {
    if (IsEmpty(block)) throw LaunchError("a block needs at least one thread");
    const auto most = [&](int axis) { return std::min(device.max_grid[axis], device.max_work_items / block[axis]); };
    return {most(0), most(1), most(2)};
}

std::size_t FillingGrid(const DeviceInfo& device, std::size_t compute_units, std::size_t length, std::size_t block,
                        std::size_t resident_blocks, GridPolicy policy) {
    // A driver may report no resident block for a launch that it would still take.
    const auto per_unit =
        policy.BlocksPerUnit(std::max<std::size_t>(resident_blocks, 1), block, device.threads_per_compute_unit);
    std::size_t filling = 0;
    if (__builtin_mul_overflow(per_unit, compute_units, &filling)) filling = std::numeric_limits<std::size_t>::max();
    return std::min({BlocksFor(length, block), filling, device.max_grid.x, device.max_work_items / block});
}

std::size_t BlockForGrid(std::size_t length, std::size_t grid, std::size_t wavefront, std::size_t max_block) {
    if (grid == 0) throw LaunchError("a grid needs at least one block to cover anything");
    const std::size_t threads = std::max<std::size_t>(BlocksFor(length, grid), 1);
    return threads > max_block ? 0 : std::min(BlocksFor(threads, wavefront) * wavefront, max_block);
}

}  // namespace detail
}  // namespace olc

#pragma once

#include <cstddef>
#include <vector>

#include <olc/export.hpp>

namespace olc {

/// The size of a block or a grid, written `256`, `{16, 16}` or as a vector.
struct OLC_API Dim3 {
    constexpr Dim3(std::size_t width, std::size_t height = 1, std::size_t depth = 1) : x(width), y(height), z(depth) {}
    /// Throws LaunchError unless there are 1 to 3 sizes.
    Dim3(const std::vector<std::size_t>& sizes);

    constexpr std::size_t Volume() const { return x * y * z; }
    constexpr std::size_t operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    friend constexpr bool operator==(const Dim3& a, const Dim3& b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
    friend constexpr bool operator!=(const Dim3& a, const Dim3& b) { return !(a == b); }

    std::size_t x, y, z;
};

/// How many blocks give each of `length` elements a thread.
OLC_API std::size_t BlocksFor(std::size_t length, std::size_t block);
/// The smallest number of work-items, no less than `work_items`, that `block` divides.
OLC_API Dim3 RoundUp(Dim3 work_items, Dim3 block);

}  // namespace olc

#pragma once

#include <olc/device.hpp>
#include <olc/occupancy.hpp>

/// Grid arithmetic that needs no device, only its figures.
namespace olc::detail {

constexpr bool IsEmpty(Dim3 size) { return size.x == 0 || size.y == 0 || size.z == 0; }
constexpr bool Fits(Dim3 size, Dim3 most) { return size.x <= most.x && size.y <= most.y && size.z <= most.z; }
constexpr Dim3 WorkItems(Dim3 block, Dim3 grid) { return {grid.x * block.x, grid.y * block.y, grid.z * block.z}; }

Dim3 MaxGrid(const DeviceInfo& device, Dim3 block);
/// `resident_blocks` of that size fit on each of `compute_units`.
std::size_t FillingGrid(const DeviceInfo& device, std::size_t compute_units, std::size_t length, std::size_t block,
                        std::size_t resident_blocks, GridPolicy policy);
/// 0 if even `max_block` is too small.
std::size_t BlockForGrid(std::size_t length, std::size_t grid, std::size_t wavefront, std::size_t max_block);

}  // namespace olc::detail

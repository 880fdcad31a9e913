#include <algorithm>

#include "src/runtime/function.hpp"
#include "src/runtime/grid.hpp"

namespace olc {

std::size_t Occupancy::BestBlockSize() const { return function_->BestBlockSize(shared_bytes_); }

std::size_t Occupancy::ResidentBlocks(std::size_t block) const {
    return function_->ResidentBlocks(block, shared_bytes_);
}

std::size_t Occupancy::FillingGrid(std::size_t length, std::size_t block, GridPolicy policy) const {
    return detail::FillingGrid(function_->GetDevice().Info(), compute_units_, length, block, ResidentBlocks(block),
                               policy);
}

std::size_t Occupancy::BlockForGrid(std::size_t length, std::size_t grid) const {
    const auto& resources = function_->Info().resources;
    if (resources.required_block[0] != 0) return detail::BlockForGrid(length, grid, BestBlockSize(), BestBlockSize());
    const auto wavefront =
        resources.wavefront_size > 0 ? resources.wavefront_size : function_->GetDevice().Info().wavefront_width;
    return detail::BlockForGrid(length, grid, wavefront, function_->MaxBlockSize());
}

Dim3 Occupancy::MaxGrid(Dim3 block) const { return detail::MaxGrid(function_->GetDevice().Info(), block); }

Dim3 Occupancy::ClipGrid(Dim3 grid, Dim3 block) const {
    const Dim3 most = MaxGrid(block);
    return {std::min(grid.x, most.x), std::min(grid.y, most.y), std::min(grid.z, most.z)};
}

}  // namespace olc

#pragma once

#include <algorithm>
#include <bit>

#include "src/ops/programs.hpp"
#include "src/ops/walk.hpp"

namespace olc::ops {

/// How a kernel built on sweep<> goes over a shape.
class Sweep {
public:
    /// What to do with rows that do not start on a packet's boundary.
    enum class Unaligned {
        Narrow,     ///< take single elements, so that stores stay coalesced
        KeepOrder,  ///< take the same packets with single loads, so that a sum has the same bits
    };

    Sweep(const Shape& shape, Unaligned unaligned);

    const SweepClass& Class() const { return class_; }
    /// One for each `unroll` packets a thread, which is a power of two, but at least one and at most `limit`.
    std::size_t Blocks(unsigned unroll, std::size_t limit = kMaxBlocks) const {
        const unsigned tile = kernels::block_size * unroll;
        return std::clamp<std::size_t>((walk_.Count() + tile - 1) >> std::countr_zero(tile), 1, limit);
    }

    template <class... More>
    void Launch(const KernelInvoke& kernel, const More&... more) const {
        walk_.WithRank([&](const auto& walk) { kernel(operands_, walk, more...); });
    }

private:
    SweepClass class_;
    Walk walk_;
    kernels::operands operands_{};
};

}  // namespace olc::ops

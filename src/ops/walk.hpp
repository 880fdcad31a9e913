#pragma once

#include <cstring>

#include <olc/argument.hpp>

#include "src/ops/shape.hpp"

namespace olc::ops {

/// 32 if each point's number and each offset fits, with room for a grid's stride beyond the end. Else 64.
std::uint8_t IndexBits(const Shape& shape);

kernels::divisor MakeDivisor(std::uint64_t value, int index_bits);

/// A kernel's walk<Rank> argument, for a rank that is known only at run time.
class Walk {
public:
    /// Its points are packets of `width` elements along the first axis, which is a power of two.
    Walk(const Axes& axes, int index_bits, unsigned width = 1);

    std::uint64_t Count() const { return walk_.count; }
    OpKernelArg AsArgument() const;

    /// Calls `use` with a walk<Rank>. Unlike AsArgument, it does not allocate.
    template <std::size_t Rank = 1, class Use>
    void WithRank(const Use& use) const {
        if (rank_ == Rank) {
            kernels::walk<Rank> exact;
            std::memcpy(&exact, &walk_, sizeof(exact));
            use(exact);
        } else if constexpr (Rank < kMaxAxes) {
            WithRank<Rank + 1>(use);
        }
    }

private:
    kernels::walk<kMaxAxes> walk_;
    std::size_t rank_;
};

}  // namespace olc::ops

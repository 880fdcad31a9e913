#pragma once

#include <olc/buffer.hpp>

#include "src/ops/sweep.hpp"

namespace olc::ops {

/// Fixed, and not fitted to the device, so that the order of a sum depends on the shape alone. One block adds up this
/// many partial results in one or two rounds of loads.
inline constexpr std::size_t kMaxReductionBlocks = 4096;

/// Calls first_pass(blocks, results) to queue a kernel that leaves one result for each block, then reduces those.
template <class Total, class FirstPass>
void ReduceInTwoPasses(const Handle& handle, const Sweep& sweep, Reduction reduction, Total* result,
                       const FirstPass& first_pass) {
    if (result == nullptr) throw Error("the result is a null pointer");
    const std::size_t blocks = sweep.Blocks(kReductionUnroll, kMaxReductionBlocks);
    if (blocks == 1) return first_pass(blocks, result);

    Buffer<Total> partials(handle, blocks);
    first_pass(blocks, partials.Data());
    const Sweep second(Shape(Shape::Use::Read, {{"the scratch", Vector(partials.Data(), blocks)}}),
                       Sweep::Unaligned::KeepOrder);
    second.Launch(KernelFor(handle, "olc/ops/reduce.hip", ReduceClass{second.Class(), reduction}, 1), result);
}

/// Calls queue(result) with memory that both sides reach, waits, and returns what the device left there.
template <class Total, class Queue>
Total AwaitResult(const Handle& handle, const Queue& queue) {
    Buffer<Total> result(handle, 1, MemoryKind::Pinned);
    queue(result.Data());
    handle.Finish();
    return *result.Data();
}

}  // namespace olc::ops

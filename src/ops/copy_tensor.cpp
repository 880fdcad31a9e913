#include <olc/copy_tensor.hpp>

#include "src/ops/sweep.hpp"
#include "src/ops/tiling.hpp"

namespace olc::ops {
namespace {

kernels::cut Argument(const Cut& cut, int index_bits) {
    return {{MakeDivisor(cut.Pieces(), index_bits), {cut.axis.strides[0], cut.axis.strides[1]}},
            cut.length,
            cut.axis.extent - cut.length};
}

void Launch(const Handle& handle, const Shape& shape, DirectPlan /*plan*/) {
    const Sweep sweep(shape, Sweep::Unaligned::Narrow);
    const auto blocks = sweep.Blocks(StreamingUnroll(sweep.Class()));
    sweep.Launch(KernelFor(handle, "olc/ops/copy.hip", CopyClass{sweep.Class()}, blocks));
}

void Launch(const Handle& handle, const Shape& shape, const TransposePlan& plan) {
    const int bits = plan.kernel_class.index_bits;
    const auto& cuts = plan.tiling.cuts;
    const auto kernel = KernelFor(handle, "olc/ops/transpose.hip", plan.kernel_class, plan.tiling.Count());
    Walk(plan.tiling.batches, bits).WithRank([&](const auto& walk) {
        kernel(shape.Pointer(0), shape.Pointer(1), Argument(cuts[0], bits), Argument(cuts[1], bits), walk);
    });
}

void Launch(const Handle& handle, const Shape& shape, const PermutePlan& plan) {
    const auto kernel = KernelFor(handle, "olc/ops/permute.hip", plan.kernel_class, 1);
    const std::uint64_t boxes = plan.tiling.Count();
    const std::uint64_t resident = kernel.GetOccupancy().FillingGrid(boxes * kernels::block_size, kernels::block_size);
    // Small elements are bound by instructions, so each block sets up once and stays. Large ones are bound by memory,
    // which does better when the blocks keep close together: a few boxes each, in whole waves.
    const std::uint64_t boxes_each = plan.kernel_class.bytes < 4 ? boxes : 4;
    const std::uint64_t waves = std::max<std::uint64_t>(1, boxes / boxes_each / resident);

    const int bits = plan.kernel_class.index_bits;
    const auto& [cuts, batches] = plan.tiling;
    kernel.WithBlocks(kernels::block_size, std::min(waves * resident, kMaxBlocks))(
        std::vector<OpKernelArg>{shape.Pointer(0), shape.Pointer(1), Walk(plan.reading, bits).AsArgument(),
                                 Walk(plan.writing, bits).AsArgument(), Argument(cuts[0], bits),
                                 Argument(cuts[1], bits), Walk(batches, bits).AsArgument(), boxes});
}

}  // namespace

void CopyTensor(const Handle& handle, const ConstView& from, const View& to) {
    const Shape shape(Shape::Use::CopyWords, {{"the destination", to}, {"the source", from}});
    // Views that start at one address and passed the shape's checks are the same view.
    if (shape.Empty() || shape.addresses[0] == shape.addresses[1]) return;
    std::visit([&](const auto& plan) { Launch(handle, shape, plan); }, PlanCopy(shape));
}

}  // namespace olc::ops

#include <fmt/core.h>

#include <olc/kernel.hpp>

#include "src/device/queue.hpp"
#include "src/runtime/grid.hpp"
#include "src/runtime/module.hpp"

namespace olc {
namespace {

using detail::Function;
using detail::Queue;

/// Runs `work`, saying of a device error what it means for that kernel.
template <class Work>
void Blaming(const Function& function, const char* verdict, const Work& work) {
    try {
        work();
    } catch (const DeviceError& error) {
        throw DeviceError(fmt::format("kernel '{}' {}: {}", function.Info().name, verdict, error.what()), error.Call(),
                          error.Code());
    }
}

void Submit(const Function& function, const LaunchShape& shape, Queue& queue, const void* const* values) {
    Blaming(function, "was not launched",
            [&] { function.GetDevice().Launch(function.Native(), shape, queue.Native(), values); });
    queue.NoteWork();
}

float SubmitTimed(const Function& function, const LaunchShape& shape, Queue& queue, const void* const* values) {
    auto& device = function.GetDevice();
    const detail::DeviceEvent start(device, true), stop(device, true);
    device.Record(start.Get(), queue.Native());
    Submit(function, shape, queue, values);
    Blaming(function, "failed, or earlier work did", [&] {
        device.Record(stop.Get(), queue.Native());
        device.Synchronize(stop.Get());
    });
    return device.Milliseconds(start.Get(), stop.Get());
}

}  // namespace

void KernelInvoke::Launch(const void* const* values, const detail::ArgumentType* types, std::size_t count,
                          float* milliseconds) const {
    const Function& function = Loaded();
    function.CheckArguments(types, count);
    if (detail::IsEmpty(shape_.grid)) {
        if (detail::IsEmpty(shape_.block))
            function.Refuse("it has no shape; use ForElements, WithBlocks or WithWorkItems");
        return;
    }
    const bool capturing = queue_->IsCapturing();
    if (capturing && milliseconds) function.Refuse("it cannot be timed during a stream capture");
    function.GetModule().NoteUse(capturing);

    // A fault on any stream fails them all, so only the whole device's state shows whose it is.
    const bool synchronous = synchronous_ && !capturing;
    const auto wait = [&] { function.GetDevice().Synchronize(); };
    if (synchronous) Blaming(function, "was not launched, because earlier work failed", wait);
    if (milliseconds) {
        *milliseconds = SubmitTimed(function, shape_, *queue_, values);
    } else {
        Submit(function, shape_, *queue_, values);
    }
    if (synchronous) Blaming(function, "failed", wait);
}

void KernelInvoke::Launch(const std::vector<OpKernelArg>& args, float* milliseconds) const {
    std::vector<const void*> values;
    std::vector<detail::ArgumentType> types;
    values.reserve(args.size());
    types.reserve(args.size());
    for (const OpKernelArg& argument : args) {
        values.push_back(argument.Data());
        types.push_back(argument.Type());
    }
    Launch(values.data(), types.data(), args.size(), milliseconds);
}

KernelInvoke KernelInvoke::With(Dim3 block, Dim3 grid) const {
    KernelInvoke changed = *this;
    changed.shape_.block = block;
    changed.shape_.grid = grid;
    return changed;
}

KernelInvoke KernelInvoke::WithWorkItems(Dim3 vld, Dim3 vgd) const {
    return With(vld, Loaded().ShapeFor(vld, vgd).grid);
}

KernelInvoke KernelInvoke::WithBlocks(Dim3 block, Dim3 grid) const {
    Loaded().CheckBlock(block);
    function_->CheckGrid(block, grid);
    return With(block, grid);
}

KernelInvoke KernelInvoke::WithSharedMemory(std::size_t bytes) const {
    Loaded().PrepareSharedMemory(bytes);
    KernelInvoke changed = *this;
    changed.shape_.shared_bytes = bytes;
    return changed;
}

KernelInvoke KernelInvoke::ForElements(std::size_t count) const {
    const std::size_t block = Loaded().BestBlockSize(shape_.shared_bytes);
    return WithBlocks(block, BlocksFor(count, block));
}

KernelInvoke KernelInvoke::ForElements(std::size_t count, GridPolicy policy) const {
    const std::size_t block = Loaded().BestBlockSize(shape_.shared_bytes);
    const std::size_t resident = function_->ResidentBlocks(block, shape_.shared_bytes);
    return WithBlocks(
        block, detail::FillingGrid(function_->GetDevice().Info(), compute_units_, count, block, resident, policy));
}

KernelInvoke KernelInvoke::On(Stream stream) const {
    Loaded();
    KernelInvoke changed = *this;
    changed.queue_ = queue_->Siblings().Borrow(stream);
    return changed;
}

Occupancy KernelInvoke::GetOccupancy() const {
    Loaded();
    return {function_, shape_.shared_bytes, compute_units_};
}

}  // namespace olc

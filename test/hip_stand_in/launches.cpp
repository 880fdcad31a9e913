#include <algorithm>
#include <cstdio>
#include <cstring>

#include "test/hip_stand_in/module.hpp"

using namespace stand_in;

namespace {

/// The arguments that the app gave, up to the end of the last.
std::string Pack(const ihipModuleSymbol_t& kernel, void** parameters, void** extra) {
    Require(!extra, "packed arguments leave a captured kernel without its heap");
    std::string packed;
    for (const Argument& argument : kernel.arguments) {
        if (argument.IsHidden()) continue;
        Require(parameters != nullptr, "there are no arguments");
        packed.resize(argument.offset);
        packed.append(static_cast<const char*>(*parameters++), argument.size);
    }
    return packed;
}

/// Those that are not named here are zero.
std::string WithHiddenArguments(const ihipModuleSymbol_t& kernel, const Launch& launch) {
    std::map<std::string, std::uint64_t> hidden{{"hidden_grid_dims", 3},
                                                {"hidden_dynamic_lds_size", launch.shared_bytes}};
    for (int axis = 0; axis < 3; ++axis) {
        hidden[std::string("hidden_block_count_") + "xyz"[axis]] = launch.grid[axis];
        hidden[std::string("hidden_group_size_") + "xyz"[axis]] = launch.block[axis];
    }
    // The compiler widens its loads of arguments, up to a cache line.
    constexpr std::size_t kSlack = 64;
    std::string segment = launch.arguments;
    segment.resize(kernel.segment_bytes + kSlack);
    for (const Argument& argument : kernel.arguments) {
        const auto found = hidden.find(argument.kind);
        if (found != hidden.end()) std::memcpy(&segment[argument.offset], &found->second, argument.size);
    }
    return segment;
}

void Execute(const ihipModuleSymbol_t& kernel, const Launch& launch) {
    State& state = Shared();
    if (state.faulted) return;
    try {
        emulator::Execute(kernel.module->image, {kernel.name, launch.grid, launch.block, launch.shared_bytes,
                                                 WithHiddenArguments(kernel, launch), AllocationNear});
    } catch (const emulator::Fault& fault) {
        state.faulted = true;
        state.kernel_fault = kernel.name + ": " + fault.what();
        if (IsStandalone()) std::fprintf(stderr, "The emulator stopped %s\n", state.kernel_fault.c_str());
    }
}

void RequireValidShape(const ihipModuleSymbol_t& kernel, const Launch& launch) {
    const auto& block = launch.block;
    for (int axis = 0; axis < 3; ++axis) {
        const auto work_items = std::uint64_t{launch.grid.at(axis)} * block.at(axis);
        Require(work_items > 0 && work_items <= UINT32_MAX, "a dimension has no work-items, or 2^32");
    }
    Require(block[0] * block[1] * block[2] <= kernel.max_block, "the block is over the kernel's limit");
    Require(kernel.required_block == Triple{} || kernel.required_block == block, "the block is not the required one");
    Require(kernel.shared_bytes + launch.shared_bytes <= kSharedMemory, "there is not that much shared memory");
}

}  // namespace

hipError_t hipModuleLaunchKernel(hipFunction_t kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                 unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                 hipStream_t stream, void** parameters, void** extra) {
    return Enter(__func__, [&] {
        RequireUsable(*kernel->module);
        const Launch launch{Thread().device,
                            stream,
                            kernel->name,
                            {grid_x, grid_y, grid_z},
                            {block_x, block_y, block_z},
                            shared_bytes,
                            Pack(*kernel, parameters, extra),
                            Resolve(stream).capturing};
        RequireValidShape(*kernel, launch);
        Shared().launches.push_back(launch);
        ++kernel->module->running;  // a captured kernel may run at any time from now on
        return Enqueue(stream, [kernel, launch, executes = Shared().executes] {
            if (executes) Execute(*kernel, launch);
            --kernel->module->running;
            Shared().faulted |= kernel->name == Shared().faulty_kernel;
        });
    });
}

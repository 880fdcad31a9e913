#pragma once

#include <unistd.h>

#include "src/runtime/context.hpp"
#include "src/runtime/kernel_cache.hpp"
#include "src/runtime/program_cache.hpp"
#include "src/runtime/variable_values.hpp"

namespace olc {

struct Handle::Impl {
    explicit Impl(const HandleOptions& options);

    std::shared_ptr<detail::Queue> CurrentQueue() {
        const std::scoped_lock lock(queue_mutex);
        return queue;
    }
    void RequireOwnDevice(const detail::Module& module) const;

    const pid_t process = ::getpid();
    // The settings come first, so that a bad one is reported with or without a GPU.
    const std::optional<std::size_t> compute_units;
    const bool synchronous;
    detail::Context& context;
    const detail::ProgramLoader loader;
    detail::VariableValues variables;
    detail::ProgramCache programs;
    detail::KernelCache kernels;

    /// Kept after SetStream, because the app may have taken it with GetStream.
    const std::shared_ptr<detail::Queue> own_queue;
    std::mutex queue_mutex;
    std::shared_ptr<detail::Queue> queue;
};

}  // namespace olc

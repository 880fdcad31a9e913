#pragma once

#include "src/compile/recipe.hpp"
#include "src/compile/worker_pool.hpp"
#include "support/task_queue.hpp"

namespace olc {

/// Runs a recipe through a worker, with the built-in header precompiled where it can be. Thread-safe.
class Builder {
public:
    /// A header is precompiled on `queue` if that has room, beside the compile that first wants it.
    Builder(const Settings& settings, cache::BinaryCache& cache, WorkerPool& workers, TaskQueue& queue)
        : settings_(settings), cache_(cache), workers_(workers), queue_(queue) {}

    /// Throws CompileError. `renew` keeps the caller's lease alive; `check` throws to cancel.
    CodeObject::Contents Build(Recipe& recipe, cache::Lease& lease, const WorkerProcess::Pulse& check);

    std::uint64_t PchsBuilt() const { return pchs_built_; }
    std::uint64_t CompiledWithPch() const { return compiled_with_pch_; }

private:
    using Pch = std::shared_ptr<const std::string>;

    protocol::Outcome Run(const Recipe& recipe, const WorkerProcess::Pulse& pulse, const WorkerProcess::Pulse& check);
    Pch FindOrBuildPch(const cache::Key& key, protocol::Job job, const std::string& quirks, Toolchain& toolchain,
                       const WorkerProcess::Pulse& pulse, const WorkerProcess::Pulse& check);
    Pch LoadPch(const cache::Key& key);
    Pch Remember(const cache::Key& key, Pch pch);

    const Settings& settings_;
    cache::BinaryCache& cache_;
    WorkerPool& workers_;
    TaskQueue& queue_;
    std::mutex mutex_;
    std::map<cache::Key, Pch> pchs_;  ///< null while it is being built, and where it cannot be
    std::atomic<std::uint64_t> pchs_built_ = 0, compiled_with_pch_ = 0;
};

}  // namespace olc

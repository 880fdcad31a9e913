#pragma once

#include "src/compile/pch_store.hpp"

namespace olc {

/// Runs a recipe through a worker, and notes what it reads. Thread-safe.
class Builder {
public:
    struct Build {
        CodeObject::Contents contents;
        Reads reads;
        /// Empty if the result can be cached.
        std::string why_uncacheable;
    };

    Builder(const Settings& settings, cache::BinaryCache& cache, WorkerPool& workers, TaskQueue& queue,
            SourceReader& reader)
        : settings_(settings), workers_(workers), reader_(reader), pchs_(settings, cache, workers, queue, reader) {}

    /// Keeps `lease` alive meanwhile. `check` throws to cancel. A program that does not compile still gets its call of
    /// `on_reads`, and then throws CompileError.
    Build Run(const Recipe& recipe, cache::Lease& lease, const std::function<void()>& check,
              const std::function<void(const Reads&)>& on_reads);

    std::uint64_t PchsBuilt() const { return pchs_.BuiltCount(); }
    std::uint64_t CompiledWithPch() const { return compiled_with_pch_; }

private:
    class Runs;

    const Settings& settings_;
    WorkerPool& workers_;
    SourceReader& reader_;
    PchStore pchs_;
    std::atomic<std::uint64_t> compiled_with_pch_ = 0;
};

}  // namespace olc

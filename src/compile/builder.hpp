#pragma once

#include "src/compile/pch_store.hpp"

namespace olc {

/// Runs a recipe through a worker, and notes what it reads. Thread-safe.
class Builder {
public:
    struct Build {
        protocol::Outcome outcome;
        Reads reads;
        /// Empty if the result can be cached.
        std::string why_uncacheable{};
    };

    Builder(const Settings& settings, cache::BinaryCache& cache, WorkerPool& workers, TaskQueue& queue, SourceReader& reader)
        : settings_(settings), workers_(workers), reader_(reader), pchs_(settings, cache, workers, queue, reader) {}

    /// Keeps `lease` alive meanwhile. `check` throws to cancel.
    Build Run(const Recipe& recipe, cache::Lease& lease, const std::function<void()>& check);
    /// Throws CompileError for a build that failed.
    CodeObject::Contents Finish(const Recipe& recipe, Build& build) const;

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

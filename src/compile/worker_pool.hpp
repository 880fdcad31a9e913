#pragma once

#include <atomic>

#include "src/compile/worker_process.hpp"

namespace olc {

/// How many compiles this process can run at once, by the CPUs it may use and the memory it has left.
unsigned DefaultJobCount();

/// Keeps idle workers for reuse, and starts one where none is idle. Thread-safe.
class WorkerPool {
public:
    explicit WorkerPool(const Settings& settings) : settings_(settings) {}
    ~WorkerPool() { ShrinkTo(0); }

    /// `quirks` names the options that may leave state behind in a compiler. A worker that has seen some serves only
    /// jobs with the same. `pch` is sent if the worker asks for it.
    protocol::Outcome Run(protocol::Job& job, const std::string& quirks, const std::string* pch,
                          const WorkerProcess::Pulse& pulse);
    /// Ends the workers that have been idle longest, until at most `count` are idle.
    void ShrinkTo(std::size_t count);
    std::uint64_t StartedCount() const { return started_; }

private:
    struct Worker {
        std::unique_ptr<WorkerProcess> process;
        std::string quirks{};
        unsigned jobs_run = 0;
    };

    Worker Take(const std::string& quirks);

    const Settings& settings_;
    std::mutex mutex_;
    std::vector<Worker> idle_;  ///< the warmest last
    std::atomic<std::uint64_t> started_ = 0;
};

}  // namespace olc

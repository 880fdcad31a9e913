#pragma once

#include <atomic>
#include <condition_variable>

#include "src/compile/worker_process.hpp"

namespace olc {

/// How many compiles this process can run at once, by the CPUs it may use and the memory it has left.
unsigned DefaultJobCount();

/// The arguments that may leave state behind in a compiler: LLVM keeps some options in globals.
std::string StickyOptionsOf(const protocol::Command& command);

/// Keeps idle workers for reuse, and starts one where none is idle. Where no more can start, a job waits for one that
/// is at work. Thread-safe.
class WorkerPool {
public:
    explicit WorkerPool(const Settings& settings) : settings_(settings) {}
    ~WorkerPool() { ShrinkTo(0); }

    /// A worker that has seen some `sticky_options` serves only jobs with the same.
    /// `pch` is sent if the worker asks for it.
    protocol::Outcome Run(protocol::Job& job, const std::string& sticky_options, const std::string* pch,
                          const WorkerProcess::Callbacks& callbacks);
    /// Ends the workers that have been idle longest, until at most `count` are idle.
    void ShrinkTo(std::size_t count);
    std::uint64_t StartedCount() const { return started_; }

private:
    struct Worker {
        std::unique_ptr<WorkerProcess> process;
        std::vector<std::string> environment{};
        std::array<std::vector<std::string>, 2> libraries{};  ///< for each vendor, those that it has loaded
        std::string sticky_options{};
        unsigned jobs_run = 0;

        bool Fits(const protocol::Job& job, const std::string& options) const;
    };

    /// Counts a job as at work while it lives.
    class Turn;

    Worker Take(const protocol::Job& job, const std::string& sticky_options);
    protocol::Outcome RunOn(Worker worker, protocol::Job& job, const std::string* pch,
                            const WorkerProcess::Callbacks& callbacks);

    const Settings& settings_;
    std::mutex mutex_;
    std::vector<Worker> idle_;  ///< the warmest last
    std::size_t at_work_ = 0;
    std::uint64_t jobs_ended_ = 0;
    std::condition_variable job_ended_;
    std::atomic<std::uint64_t> started_ = 0;
};

}  // namespace olc

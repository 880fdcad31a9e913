#pragma once

#include <functional>

#include "src/compile/protocol.hpp"
#include "src/config/settings.hpp"

namespace olc {

/// One worker, from the library's side. Not thread-safe.
class WorkerProcess {
public:
    /// Called some ten times a second while a job runs. It may throw to abandon the job, and the worker with it.
    using Pulse = std::function<void()>;

    explicit WorkerProcess(const Settings& settings);
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    /// Returns when the worker and its directory are gone.
    ~WorkerProcess();

    protocol::Outcome Run(const protocol::Job& job, std::chrono::milliseconds time_limit, const Pulse& pulse);
    /// Starts its exit without waiting for it.
    void Dismiss();
    bool IsAlive() const;

private:
    File socket_;
    pid_t pid_ = 0;
};

}  // namespace olc

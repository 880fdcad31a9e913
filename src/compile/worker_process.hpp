#pragma once

#include <functional>
#include <unordered_set>

#include "src/action/protocol.hpp"
#include "src/config/settings.hpp"

namespace olc {

/// One worker, from the library's side. Not thread-safe.
class WorkerProcess {
public:
    /// Either may throw to abandon the job, and the worker with it.
    struct Callbacks {
        std::function<void()> while_waiting;  ///< at least ten times a second
        std::function<protocol::Answer(const std::string& path)> answer;
    };

    WorkerProcess(const Settings& settings, std::vector<std::string> environment);
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    /// Returns when the worker and its directory are gone.
    ~WorkerProcess();

    protocol::Outcome Run(const protocol::Job& job, std::chrono::milliseconds time_limit, const Callbacks& callbacks);
    /// Starts its exit without waiting for it.
    void Dismiss();
    bool IsAlive() const;

private:
    File socket_;
    pid_t pid_ = 0;
    std::unordered_set<std::string> lasting_copies_;
};

}  // namespace olc

#pragma once

#include <functional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "test/support/sandbox.hpp"

namespace olc::test {

struct Finished {
    int status;  ///< the exit code, or minus the signal
    std::string out, err;
};

/// A child process, killed at the end if it still runs.
class Process {
public:
    /// `variables` are NAME=value, on top of this process's own.
    explicit Process(std::vector<std::string> command, const std::vector<std::string>& variables = {});
    /// Runs `work` in a fork, which exits with what that returns.
    explicit Process(const std::function<int()>& work);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    pid_t Pid() const { return pid_; }
    void Signal(int signal) const;
    Finished Wait();

private:
    TempDirectory output_;
    pid_t pid_;
};

Finished Execute(std::vector<std::string> command, const std::vector<std::string>& variables = {});
bool IsInstalled(const std::string& program);
std::vector<pid_t> ChildrenOf(pid_t parent);
/// False for a zombie too.
bool IsRunning(pid_t pid);

}  // namespace olc::test

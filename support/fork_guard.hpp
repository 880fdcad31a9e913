#pragma once

namespace olc {

/// While one lives, fork() waits. It brackets short uses of process-wide state, such as SQLite's, which a child
/// could not use if it were copied half way through.
class ForkGuard {
public:
    ForkGuard();
    ForkGuard(const ForkGuard&) = delete;
    ForkGuard& operator=(const ForkGuard&) = delete;
    ~ForkGuard();
};

}  // namespace olc

#include "support/fork_guard.hpp"

#include <atomic>
#include <thread>

#include <pthread.h>

namespace olc {
namespace {

// Fork handlers take no argument, so this is global. It counts guards, or is kForking.
constexpr int kForking = -1;
std::atomic<int> guards = 0;

void BeforeFork() {
    for (int none = 0; !guards.compare_exchange_weak(none, kForking); none = 0) std::this_thread::yield();
}

void AfterFork() { guards = 0; }

}  // namespace

ForkGuard::ForkGuard() {
    [[maybe_unused]] static const int registered = ::pthread_atfork(BeforeFork, AfterFork, AfterFork);
    for (;;) {
        int seen = guards;
        if (seen != kForking && guards.compare_exchange_weak(seen, seen + 1)) return;
        std::this_thread::yield();
    }
}

ForkGuard::~ForkGuard() { --guards; }

}  // namespace olc

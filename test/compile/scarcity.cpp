#include "test/compile/scarcity.hpp"

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <mutex>

#include <dlfcn.h>
#include <spawn.h>

#include "test/support/process.hpp"

namespace {

std::atomic<long> allocations_left = -1;
thread_local bool is_spared = false;
std::atomic<bool> allows_one_child = false;

}  // namespace

void* operator new(std::size_t size) {
    if (!is_spared && allocations_left >= 0 && allocations_left-- == 0) throw std::bad_alloc();
    return std::malloc(size);
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

extern "C" int posix_spawn(pid_t* pid, const char* path, const posix_spawn_file_actions_t* actions,
                           const posix_spawnattr_t* attributes, char* const* arguments, char* const* environment) {
    static std::mutex mutex;
    static pid_t last_child = 0;
    const std::scoped_lock lock(mutex);
    if (allows_one_child && last_child != 0 && olc::test::IsRunning(last_child)) return EAGAIN;
    const auto real = reinterpret_cast<decltype(&posix_spawn)>(::dlsym(RTLD_NEXT, "posix_spawn"));
    const int error = real(pid, path, actions, attributes, arguments, environment);
    if (error == 0) last_child = *pid;
    return error;
}

namespace olc::test::scarcity {

void FailAllocationAfter(long count) {
    is_spared = true;
    allocations_left = count;
}

bool AllocationHasFailed() { return allocations_left.exchange(-1) < 0; }

void AllowOneChild() { allows_one_child = true; }

}  // namespace olc::test::scarcity

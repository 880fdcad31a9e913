#include "test/compile/scarcity.hpp"

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <mutex>

#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

std::atomic<long> allocations_left = -1;
thread_local bool is_spared = false;
std::atomic<bool> allows_one_connection = false;

}  // namespace

void* operator new(std::size_t size) {
    if (!is_spared && allocations_left >= 0 && allocations_left-- == 0) throw std::bad_alloc();
    return std::malloc(size);
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

extern "C" int socketpair(int domain, int type, int protocol, int* ends) noexcept {
    static std::mutex mutex;
    static int last_end = -1;
    static struct stat last_status {};
    const std::scoped_lock lock(mutex);
    struct stat status {};
    if (allows_one_connection && ::fstat(last_end, &status) == 0 && status.st_ino == last_status.st_ino) {
        errno = EMFILE;
        return -1;
    }
    const auto result = static_cast<int>(::syscall(SYS_socketpair, domain, type, protocol, ends));
    if (result == 0) ::fstat(last_end = ends[0], &last_status);
    return result;
}

// As NVIDIA's debugging tools have one, under which no worker survives.
extern "C" int posix_spawn(pid_t* /*pid*/, const char* /*path*/, const posix_spawn_file_actions_t* /*actions*/,
                           const posix_spawnattr_t* /*attributes*/, char* const* /*arguments*/,
                           char* const* /*environment*/) {
    return EPERM;
}

namespace olc::test::scarcity {

void FailAllocationAfter(long count) {
    is_spared = true;
    allocations_left = count;
}

bool AllocationHasFailed() { return allocations_left.exchange(-1) < 0; }

void AllowOneConnection() { allows_one_connection = true; }

}  // namespace olc::test::scarcity

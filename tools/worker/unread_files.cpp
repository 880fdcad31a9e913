#undef _FORTIFY_SOURCE  // it would make open an inline function of the header's
#include "tools/worker/unread_files.hpp"

#include <algorithm>
#include <cstdarg>
#include <string_view>

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace olc::worker {
namespace {

// open() has no other way to learn of it. It belongs to the thread that compiles.
thread_local const std::string* own_isa_file = nullptr;

int SystemOpen(const char* path, int flags, mode_t mode) {
    return static_cast<int>(::syscall(SYS_openat, AT_FDCWD, path, flags, mode));
}

int Open(const char* path, int flags, mode_t mode) {
    if (!own_isa_file || !(flags & O_CREAT)) return SystemOpen(path, flags, mode);
    const std::string_view name = path;
    const bool is_other_isa = name.find("/bitcode/oclc_isa_version_") != name.npos && !name.ends_with(*own_isa_file);
    if (name.ends_with("/bitcode/opencl.bc")) {
        ::close(SystemOpen(path, flags, mode));  // clang checks that it exists
    } else if (!is_other_isa && !name.ends_with("/include/hiprtc_runtime.h")) {
        return SystemOpen(path, flags, mode);
    }
    return SystemOpen("/dev/null", O_WRONLY | O_CLOEXEC, 0);
}

}  // namespace

UnreadFilesDiscarded::UnreadFilesDiscarded(const std::string& target)
    : own_isa_file_("oclc_isa_version_" + target.substr(3, target.find(':') - 3) + ".bc") {
    std::ranges::replace(own_isa_file_, '-', '_');
    own_isa_file = &own_isa_file_;
}

UnreadFilesDiscarded::~UnreadFilesDiscarded() { own_isa_file = nullptr; }

}  // namespace olc::worker

/// The worker exports this, so the libraries that it loads call it in place of the C library's.
extern "C" __attribute__((visibility("default"))) int open(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return olc::worker::Open(path, flags, mode);
}

// The worker exports these, so the compilers that it loads call them in place of the C library's. They are the calls
// through which hipRTC and NVRTC reach files and the date. Each compile proves that its compiler uses no other.

#undef _FORTIFY_SOURCE  // it would make some of them inline functions of the headers'
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <ctime>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "src/worker/interceptor.hpp"

namespace {

using olc::worker::Interceptor;
using olc::worker::Route;

Route Direct(const char* path, int flags) {
    Interceptor* interceptor = Interceptor::Current();
    return interceptor ? interceptor->Direct(path, flags) : Route{Route::Kind::File, path};
}

int NotFound() {
    errno = ENOENT;
    return -1;
}

int Open(const char* path, int flags, va_list rest) {
    const mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    const auto route = Direct(path, flags);
    if (route.kind != Route::Kind::File) return NotFound();
    return static_cast<int>(::syscall(SYS_openat, AT_FDCWD, route.path.c_str(), flags, mode));
}

int Stat(const char* path, void* result) {
    auto* status = static_cast<struct stat*>(result);
    const auto route = Direct(path, O_PATH);
    if (route.kind == Route::Kind::File) return ::fstatat(AT_FDCWD, route.path.c_str(), status, 0);
    if (route.kind == Route::Kind::Nothing) return NotFound();
    *status = {};
    status->st_mode = S_IFDIR | 0555;
    status->st_ino = std::hash<std::string_view>()(path);
    return 0;
}

template <class Function>
Function* Original(const char* name) {
    return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

FILE* OpenStream(const char* path, const char* mode) {
    static auto* const original = Original<FILE*(const char*, const char*)>("fopen");
    const auto route = Direct(path, mode[0] == 'r' && !std::strchr(mode, '+') ? O_RDONLY : O_RDWR);
    if (route.kind == Route::Kind::File) return original(route.path.c_str(), mode);
    NotFound();
    return nullptr;
}

void NoteClock() {
    if (Interceptor* interceptor = Interceptor::Current()) interceptor->NoteClock();
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int open(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int descriptor = Open(path, flags, rest);
    va_end(rest);
    return descriptor;
}
int open64(const char* path, int flags, ...) __attribute__((alias("open")));

FILE* fopen(const char* path, const char* mode) { return OpenStream(path, mode); }
FILE* fopen64(const char* path, const char* mode) { return OpenStream(path, mode); }

int stat(const char* path, struct stat* status) noexcept { return Stat(path, status); }
int stat64(const char* path, struct stat64* status) noexcept { return Stat(path, status); }
// Libraries that were built before glibc 2.33 call these.
int __xstat(int /*version*/, const char* path, struct stat* status) noexcept { return Stat(path, status); }
int __xstat64(int /*version*/, const char* path, struct stat64* status) noexcept { return Stat(path, status); }

int access(const char* path, int mode) noexcept {
    const auto route = Direct(path, O_PATH);
    return route.kind == Route::Kind::File ? ::faccessat(AT_FDCWD, route.path.c_str(), mode, 0) : NotFound();
}

char* getcwd(char* buffer, std::size_t size) noexcept {
    static auto* const original = Original<char*(char*, std::size_t)>("getcwd");
    const Interceptor* interceptor = Interceptor::Current();
    if (!interceptor || !buffer || size <= interceptor->ShownDirectory().size()) return original(buffer, size);
    const auto& directory = interceptor->ShownDirectory();
    return static_cast<char*>(std::memcpy(buffer, directory.c_str(), directory.size() + 1));
}

std::tm* localtime(const std::time_t* time) noexcept {
    static auto* const original = Original<std::tm*(const std::time_t*)>("localtime");
    NoteClock();
    return original(time);
}

char* ctime(const std::time_t* time) noexcept {
    static auto* const original = Original<char*(const std::time_t*)>("ctime");
    char* text = original(time);
    if (Interceptor* interceptor = Interceptor::Current(); interceptor && text) interceptor->NoteTimeText(text);
    return text;
}

}  // extern "C"
#pragma GCC visibility pop

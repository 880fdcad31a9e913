// An exception that crosses threads in a future is freed by its last holder. libstdc++ counts the holders with atomics
// that the thread sanitizer cannot see, so it takes that free for a race.
extern "C" __attribute__((weak, visibility("default"))) const char* __tsan_default_suppressions() {
    return "race:std::__exception_ptr::exception_ptr::_M_release\n";
}

#pragma once

#include <mutex>

#include <pthread.h>

namespace olc::drop_in {

/// The one object of a class with a `mutex`, which fork() finds unlocked. It is never destroyed, since apps compile
/// from static destructors too.
template <class Object>
Object& Lasting() {
    // An app's thread sanitizer sees call_once, but not the guard of a static.
    static std::once_flag once;
    static Object* object = nullptr;
    std::call_once(once, [] {
        object = new Object;
        ::pthread_atfork([] { object->mutex.lock(); }, [] { object->mutex.unlock(); }, [] { object->mutex.unlock(); });
    });
    return *object;
}

}  // namespace olc::drop_in

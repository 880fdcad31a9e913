#pragma once

#include "src/device/device.hpp"
#include "support/shared_library.hpp"

namespace olc::detail {

/// A vendor's back end, before its library is loaded.
struct Backend {
    std::string library;  ///< the soname
    std::vector<std::string> roots;
    /// The sonames of the versions that this build cannot use.
    std::vector<std::string> other_versions;
    /// Throws if the runtime does not start or has no device.
    std::unique_ptr<Driver> (*start)(const SharedLibrary& library);
};

/// Each is defined only in a build with that vendor's headers.
Backend HipBackend();
Backend CudaBackend();

const char* NameOf(Vendor vendor);

/// The driver of `vendor`, else of one whose library the app has loaded, else the first that has a GPU. It lives as
/// long as the process. Throws, saying why each that was tried failed.
std::pair<Vendor, Driver&> FindDriver(std::optional<Vendor> vendor);

/// False once the process is exiting, and in a child of fork(): a vendor's runtime must not be called then.
bool DriversAreAlive();

/// For destructors: runs `release` if the drivers are alive, and says whether that succeeded.
template <class Release>
bool TryRelease(const Release& release) noexcept {
    try {
        if (!DriversAreAlive()) return false;
        release();
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

/// `call` names the function, and may go on with its arguments.
[[noreturn]] void ThrowDeviceError(std::string_view call, int code, const char* name, const char* description);
[[noreturn]] void ThrowWithAdvice(const DeviceError& error, const std::string& advice);

}  // namespace olc::detail

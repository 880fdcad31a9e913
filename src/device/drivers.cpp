#include "src/device/drivers.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>

#include <fmt/core.h>
#include <unistd.h>

#include "support/file.hpp"
#include "support/text.hpp"

namespace olc {
namespace detail {
namespace {

constexpr std::array kVendors{Vendor::Amd, Vendor::Nvidia};

/// The process that started a driver; 0 before that and during exit.
std::atomic<pid_t> driver_owner = 0;

std::optional<Backend> BackendOf([[maybe_unused]] Vendor vendor) {
#ifdef OLC_WITH_HIP
    if (vendor == Vendor::Amd) return HipBackend();
#endif
#ifdef OLC_WITH_CUDA
    if (vendor == Vendor::Nvidia) return CudaBackend();
#endif
    return std::nullopt;
}

bool IsLoaded(Vendor vendor) {
    const auto backend = BackendOf(vendor);
    return backend && ::dlopen(backend->library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
}

/// By soname first, which finds the app's own copy: two copies of a runtime would not share streams or memory.
SharedLibrary OpenLibrary(const Backend& backend) {
    try {
        return SharedLibrary(backend.library);
    } catch (const Error&) {
        for (const auto& root : backend.roots) {
            if (const auto path = root + "/lib/" + backend.library; FileStamp::Of(path)) return SharedLibrary(path);
        }
        throw;
    }
}

Driver& DriverOf(Vendor vendor) {
    // Never destroyed, like the libraries that they stand for.
    static std::mutex mutex;
    static auto& drivers = *new std::map<Vendor, std::unique_ptr<Driver>>;
    if (const pid_t owner = driver_owner; owner != 0 && owner != ::getpid()) {
        throw Error("the parent of this process used a GPU before fork(), which leaves its runtime unusable here");
    }
    const std::scoped_lock lock(mutex);
    auto& driver = drivers[vendor];
    if (!driver) {
        const auto backend = BackendOf(vendor);
        if (!backend) throw Error("olc was built without this vendor's headers");
        driver = backend->start(OpenLibrary(*backend));
        driver_owner = ::getpid();
        // Registered after the vendor's own exit handlers, so it runs before them.
        std::atexit([] { driver_owner = 0; });
    }
    return *driver;
}

}  // namespace

const char* NameOf(Vendor vendor) { return vendor == Vendor::Amd ? "AMD" : "NVIDIA"; }

std::pair<Vendor, Driver&> FindDriver(std::optional<Vendor> vendor) {
    std::vector candidates(kVendors.begin(), kVendors.end());
    if (vendor) {
        candidates = {*vendor};
    } else {
        std::stable_partition(candidates.begin(), candidates.end(), IsLoaded);
    }
    std::string reasons;
    for (const Vendor candidate : candidates) {
        try {
            return {candidate, DriverOf(candidate)};
        } catch (const Error& error) {
            reasons += fmt::format("\n  {}: {}", NameOf(candidate), error.what());
        }
    }
    throw Error("no usable GPU:" + reasons);
}

bool DriversAreAlive() { return driver_owner == ::getpid(); }

void ThrowDeviceError(std::string_view call, int code, const char* name, const char* description) {
    const std::string function(call.substr(0, call.find('(')));
    const std::string_view known = name ? name : "an unknown error";
    const auto detail = description && description != known ? fmt::format(": {}", description) : "";
    throw DeviceError(fmt::format("{} failed with {} ({}){}", function, known, code, detail), function, code);
}

}  // namespace detail

std::vector<DeviceInfo> ListDevices() {
    std::vector<DeviceInfo> devices;
    for (const Vendor vendor : detail::kVendors) {
        try {
            auto& driver = detail::DriverOf(vendor);
            for (int ordinal = 0; ordinal < driver.DeviceCount(); ++ordinal)
                devices.push_back(driver.Describe(ordinal));
        } catch (const Error&) {
            continue;  // Handle() gives the reason
        }
    }
    return devices;
}

}  // namespace olc

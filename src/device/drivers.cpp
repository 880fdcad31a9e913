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

bool HasLoaded(const std::string& library) { return ::dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr; }

bool IsLoaded(Vendor vendor) {
    const auto backend = BackendOf(vendor);
    return backend && HasLoaded(backend->library);
}

std::optional<std::string> FindUnder(const std::vector<std::string>& roots, const std::string& library) {
    for (const auto& root : roots) {
        if (auto path = root + "/lib/" + library; FileStamp::Of(path)) return path;
    }
    return std::nullopt;
}

/// By soname first, which finds the app's own copy: two copies of a runtime would not share streams or memory.
SharedLibrary OpenLibrary(const Backend& backend) {
    try {
        return SharedLibrary(backend.library);
    } catch (const Error&) {
        if (const auto path = FindUnder(backend.roots, backend.library)) return SharedLibrary(*path);
        throw;
    }
}

std::unique_ptr<Driver> Start(const Backend& backend) {
    const auto mismatch = [&](const std::string& finding) {
        return fmt::format("olc was built for {}, but {}: build olc against that version's headers", backend.library,
                           finding);
    };
    for (const auto& other : backend.other_versions) {
        if (HasLoaded(other) && !HasLoaded(backend.library)) throw Error(mismatch("the app uses " + other));
    }
    try {
        return backend.start(OpenLibrary(backend));
    } catch (const Error& error) {
        for (const auto& other : backend.other_versions) {
            const auto path = FindUnder(backend.roots, other);
            if (path) throw Error(fmt::format("{}; {}", error.what(), mismatch("this machine has " + *path)));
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
        driver = Start(*backend);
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

void ThrowWithAdvice(const DeviceError& error, const std::string& advice) {
    throw DeviceError(fmt::format("{}. {}", error.what(), advice), error.Call(), error.Code());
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

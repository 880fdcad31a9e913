#include "src/runtime/context.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "src/config/settings.hpp"

namespace olc {
namespace detail {
namespace {

int ChooseDevice(const HandleOptions& options, Vendor vendor, Driver& driver) {
    const int count = driver.DeviceCount();
    if (options.spread_over_devices) return static_cast<int>(LocalRank().value_or(::getpid()) % count);
    if (!options.device) return driver.CurrentDevice();
    if (*options.device < 0 || *options.device >= count) {
        throw Error(fmt::format("there is no {} device {}; they are numbered 0 to {}", NameOf(vendor), *options.device,
                                count - 1));
    }
    return *options.device;
}

}  // namespace

Context& Context::For(const HandleOptions& options) {
    if (options.spread_over_devices && options.device)
        throw Error("a handle takes a device or spread_over_devices, not both");
    if (options.own_stream && options.stream.Get()) throw Error("a handle takes a stream or own_stream, not both");
    const auto [vendor, driver] = FindDriver(options.vendor ? options.vendor : options.stream.GetVendor());
    const int ordinal = ChooseDevice(options, vendor, driver);

    static std::mutex mutex;
    static auto& contexts = *new std::map<std::pair<Vendor, int>, std::unique_ptr<Context>>;
    const std::scoped_lock lock(mutex);
    auto& context = contexts[{vendor, ordinal}];
    if (!context) context = std::make_unique<Context>(driver.Open(ordinal));
    return *context;
}

Context::Context(std::unique_ptr<Device> device) : device_(std::move(device)), queues_(*device_), modules_(*device_) {
    const auto trim_all = [this] {
        for (const auto& pool : pools_) pool->Trim(0);
    };
    for (const auto kind : {MemoryKind::Device, MemoryKind::Zeroed, MemoryKind::Pinned, MemoryKind::HostVisible}) {
        pools_.push_back(std::make_unique<Pool>(*device_, kind, SeparateAllocations(), trim_all));
    }
}

}  // namespace detail

std::size_t GetAvailableMemory() { return detail::Context::For({}).GetDevice().AvailableMemory(); }

}  // namespace olc

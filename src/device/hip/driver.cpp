#include <limits>

#include "src/config/settings.hpp"
#include "src/device/hip/api.hpp"

namespace olc::detail {
namespace {

Dim3 Sizes(const int (&sizes)[3]) {
    // Some versions report a limit of 2^32 - 1 in an int.
    return {static_cast<unsigned>(sizes[0]), static_cast<unsigned>(sizes[1]), static_cast<unsigned>(sizes[2])};
}

class HipDriver final : public Driver {
public:
    explicit HipDriver(const SharedLibrary& library) : api_{library} {
        OLC_HIP(hipGetDeviceCount(&count_));
        if (count_ == 0) throw Error("the HIP runtime sees no device");
    }

    int DeviceCount() override { return count_; }

    int CurrentDevice() override {
        int ordinal = 0;
        OLC_HIP(hipGetDevice(&ordinal));
        return ordinal;
    }

    DeviceInfo Describe(int ordinal) override {
        hipDeviceProp_t properties{};
        OLC_HIP(hipGetDeviceProperties(&properties, ordinal));
        // Only with XGMI or HSA_FORCE_FINE_GRAIN_PCIE. Without it, such an allocation fails or is silently coarse.
        int fine_grained = 0;
        api_.Forget(api_.hipDeviceGetAttribute(&fine_grained, hipDeviceAttributeFineGrainSupport, ordinal));
        return {
            .target = TargetProperties(properties.gcnArchName),
            .name = properties.name,
            .ordinal = ordinal,
            .compute_units = static_cast<std::size_t>(properties.multiProcessorCount),
            .threads_per_compute_unit = static_cast<std::size_t>(properties.maxThreadsPerMultiProcessor),
            .wavefront_width = static_cast<std::size_t>(properties.warpSize),
            .global_memory = properties.totalGlobalMem,
            .shared_memory = properties.sharedMemPerBlock,
            .max_shared_memory = properties.sharedMemPerBlock,
            .max_block_size = static_cast<std::size_t>(properties.maxThreadsPerBlock),
            .max_block = Sizes(properties.maxThreadsDim),
            .max_grid = Sizes(properties.maxGridSize),
            .max_work_items = std::numeric_limits<std::uint32_t>::max(),
            .host_reaches_memory = properties.isLargeBar != 0 && fine_grained != 0,
            .texture_alignment = properties.textureAlignment,
            .driver_version = HIP_VERSION_MAJOR,
        };
    }

    std::unique_ptr<Device> Open(int ordinal) override { return OpenHipDevice(api_, Describe(ordinal)); }

private:
    const HipApi api_;
    int count_ = 0;
};

}  // namespace

Backend HipBackend() {
    // Only the major version of the headers will do: hipDeviceProp_t differs between them.
    const auto soname = [](int major) { return "libamdhip64.so." + std::to_string(major); };
    std::vector<std::string> others;
    for (const int major : {7, 6, 5}) {
        if (major != HIP_VERSION_MAJOR) others.push_back(soname(major));
    }
    return {
        soname(HIP_VERSION_MAJOR), LibrarySearch::FromEnvironment().rocm_roots, others,
        [](const SharedLibrary& library) -> std::unique_ptr<Driver> { return std::make_unique<HipDriver>(library); }};
}

}  // namespace olc::detail

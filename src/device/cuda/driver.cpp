#include <limits>

#include <fmt/core.h>

#include "src/device/cuda/api.hpp"

namespace olc::detail {
namespace {

class CudaDriver final : public Driver {
public:
    explicit CudaDriver(const SharedLibrary& library) : api_{library} {
        OLC_CUDA(cuInit(0));
        OLC_CUDA(cuDeviceGetCount(&count_));
        if (count_ == 0) throw Error("the CUDA driver sees no device");
    }

    int DeviceCount() override { return count_; }

    int CurrentDevice() override {
        CUcontext context = nullptr;
        OLC_CUDA(cuCtxGetCurrent(&context));
        if (!context) return 0;  // as the CUDA runtime has it
        CUdevice device = 0;
        OLC_CUDA(cuCtxGetDevice(&device));
        int ordinal = 0;
        while (DeviceAt(ordinal) != device) ++ordinal;
        return ordinal;
    }

    DeviceInfo Describe(int ordinal) override {
        const CUdevice device = DeviceAt(ordinal);
        const auto get = [&](CUdevice_attribute attribute) -> std::size_t {
            int value = 0;
            OLC_CUDA(cuDeviceGetAttribute(&value, attribute, device));
            return value;
        };
        std::array<char, 256> name{};
        OLC_CUDA(cuDeviceGetName(name.data(), name.size() - 1, device));
        std::size_t memory = 0;
        OLC_CUDA(cuDeviceTotalMem(&memory, device));
        int version = 0;
        OLC_CUDA(cuDriverGetVersion(&version));
        return {
            .target = TargetProperties(fmt::format("sm_{}{}", get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                                                   get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR))),
            .name = name.data(),
            .ordinal = ordinal,
            .compute_units = get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            .threads_per_compute_unit = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
            .wavefront_width = get(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
            .global_memory = memory,
            .shared_memory = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
            .max_shared_memory = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
            .max_block_size = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
            .max_block = {get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X), get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                          get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
            .max_grid = {get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X), get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                         get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
            .max_work_items = std::numeric_limits<std::size_t>::max(),
            // Without this, the host faults on managed memory while any kernel runs.
            .host_reaches_memory = get(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) != 0,
            .texture_alignment = get(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT),
            .driver_version = version / 1000,
        };
    }

    std::unique_ptr<Device> Open(int ordinal) override {
        return OpenCudaDevice(api_, DeviceAt(ordinal), Describe(ordinal));
    }

private:
    CUdevice DeviceAt(int ordinal) const {
        CUdevice device = 0;
        OLC_CUDA(cuDeviceGet(&device, ordinal));
        return device;
    }

    const CudaApi api_;
    int count_ = 0;
};

}  // namespace

Backend CudaBackend() {
    return {"libcuda.so.1", {}, {}, [](const SharedLibrary& library) -> std::unique_ptr<Driver> {
                return std::make_unique<CudaDriver>(library);
            }};
}

}  // namespace olc::detail

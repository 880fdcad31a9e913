#pragma once

// Leaves out the templates that overload hipMalloc and its like, so that each name has one type.
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>

#include "src/device/drivers.hpp"

/// Calls the runtime through the HipApi named `api_`, and throws if it fails.
#define OLC_HIP(call) api_.Check(api_.call, #call)

namespace olc::detail {

struct HipApi {
    void Check(hipError_t result, const char* call) const {
        if (result == hipSuccess) return;
        Forget(result);
        ThrowDeviceError(call, result, hipGetErrorName(result), hipGetErrorString(result));
    }
    /// A result that olc has dealt with must not turn up in the app's next hipGetLastError. An error of the app's own
    /// must: HIP 7 keeps it, and records no hipErrorNotReady over it.
    void Forget(hipError_t result) const {
        if (hipPeekAtLastError() == result) static_cast<void>(hipGetLastError());
    }

    SharedLibrary library;
    OLC_IMPORT(hipGetErrorName);
    OLC_IMPORT(hipGetErrorString);
    OLC_IMPORT(hipGetLastError);
    OLC_IMPORT(hipPeekAtLastError);
    OLC_IMPORT(hipGetDeviceCount);
    OLC_IMPORT(hipGetDeviceProperties);
    OLC_IMPORT(hipDeviceGetAttribute);
    OLC_IMPORT(hipGetDevice);
    OLC_IMPORT(hipSetDevice);
    OLC_IMPORT(hipDeviceSynchronize);
    OLC_IMPORT(hipThreadExchangeStreamCaptureMode);
    OLC_IMPORT(hipModuleLoadData);
    OLC_IMPORT(hipModuleUnload);
    OLC_IMPORT(hipModuleGetFunction);
    OLC_IMPORT(hipModuleGetGlobal);
    OLC_IMPORT(hipModuleOccupancyMaxPotentialBlockSize);
    OLC_IMPORT(hipModuleLaunchKernel);
    OLC_IMPORT(hipStreamCreate);
    OLC_IMPORT(hipStreamDestroy);
    OLC_IMPORT(hipStreamSynchronize);
    OLC_IMPORT(hipStreamQuery);
    OLC_IMPORT(hipStreamIsCapturing);
    OLC_IMPORT(hipStreamWaitEvent);
    OLC_IMPORT(hipEventCreateWithFlags);
    OLC_IMPORT(hipEventDestroy);
    OLC_IMPORT(hipEventRecord);
    OLC_IMPORT(hipEventSynchronize);
    OLC_IMPORT(hipEventQuery);
    OLC_IMPORT(hipEventElapsedTime);
    OLC_IMPORT(hipMalloc);
    OLC_IMPORT(hipExtMallocWithFlags);
    OLC_IMPORT(hipHostMalloc);
    OLC_IMPORT(hipFree);
    OLC_IMPORT(hipHostFree);
    OLC_IMPORT(hipMemGetInfo);
    OLC_IMPORT(hipMemcpyAsync);
    OLC_IMPORT(hipMemsetD8Async);
    OLC_IMPORT(hipMemsetD16Async);
    OLC_IMPORT(hipMemsetD32Async);
};

/// `api` must outlive it.
std::unique_ptr<Device> OpenHipDevice(const HipApi& api, DeviceInfo info);

}  // namespace olc::detail

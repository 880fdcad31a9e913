#pragma once

#include <cuda.h>

#include "src/device/drivers.hpp"

/// Calls the driver through the CudaApi named `api_`, and throws if it fails.
#define OLC_CUDA(call) api_.Check(api_.call, #call)

namespace olc::detail {

struct CudaApi {
    void Check(CUresult result, const char* call) const {
        if (result == CUDA_SUCCESS) return;
        const char *name = nullptr, *description = nullptr;
        cuGetErrorName(result, &name);
        cuGetErrorString(result, &description);
        ThrowDeviceError(call, result, name, description);
    }

    SharedLibrary library;
    OLC_IMPORT(cuGetErrorName);
    OLC_IMPORT(cuGetErrorString);
    OLC_IMPORT(cuInit);
    OLC_IMPORT(cuDriverGetVersion);
    OLC_IMPORT(cuDeviceGet);
    OLC_IMPORT(cuDeviceGetCount);
    OLC_IMPORT(cuDeviceGetName);
    OLC_IMPORT(cuDeviceGetAttribute);
    OLC_IMPORT(cuDeviceTotalMem);
    OLC_IMPORT(cuDevicePrimaryCtxRetain);
    OLC_IMPORT(cuCtxGetCurrent);
    OLC_IMPORT(cuCtxGetDevice);
    OLC_IMPORT(cuCtxPushCurrent);
    OLC_IMPORT(cuCtxPopCurrent);
    OLC_IMPORT(cuCtxSynchronize);
    OLC_IMPORT(cuThreadExchangeStreamCaptureMode);
    OLC_IMPORT(cuModuleLoadData);
    OLC_IMPORT(cuModuleUnload);
    OLC_IMPORT(cuModuleGetFunction);
    OLC_IMPORT(cuModuleGetGlobal);
    OLC_IMPORT(cuLinkCreate);
    OLC_IMPORT(cuLinkAddData);
    OLC_IMPORT(cuLinkComplete);
    OLC_IMPORT(cuLinkDestroy);
    OLC_IMPORT(cuFuncGetAttribute);
    OLC_IMPORT(cuFuncSetAttribute);
    OLC_IMPORT(cuOccupancyMaxActiveBlocksPerMultiprocessor);
    OLC_IMPORT(cuOccupancyMaxPotentialBlockSize);
    OLC_IMPORT(cuLaunchKernel);
    OLC_IMPORT(cuStreamCreate);
    OLC_IMPORT(cuStreamDestroy);
    OLC_IMPORT(cuStreamSynchronize);
    OLC_IMPORT(cuStreamQuery);
    OLC_IMPORT(cuStreamIsCapturing);
    OLC_IMPORT(cuStreamWaitEvent);
    OLC_IMPORT(cuEventCreate);
    OLC_IMPORT(cuEventDestroy);
    OLC_IMPORT(cuEventRecord);
    OLC_IMPORT(cuEventSynchronize);
    OLC_IMPORT(cuEventQuery);
    /// By its first name: CUDA 13's header redirects it to one that drivers before 12.8 lack.
    decltype(&::cuEventElapsedTime) cuEventElapsedTime =
        library.Require<decltype(::cuEventElapsedTime)>("cuEventElapsedTime");
    OLC_IMPORT(cuMemAlloc);
    OLC_IMPORT(cuMemAllocManaged);
    OLC_IMPORT(cuMemHostAlloc);
    OLC_IMPORT(cuMemFree);
    OLC_IMPORT(cuMemFreeHost);
    OLC_IMPORT(cuMemGetInfo);
    OLC_IMPORT(cuMemcpyAsync);
    OLC_IMPORT(cuMemsetD8Async);
    OLC_IMPORT(cuMemsetD16Async);
    OLC_IMPORT(cuMemsetD32Async);
};

/// Works in the primary context of `device`, which the CUDA runtime uses too. `api` must outlive it.
std::unique_ptr<Device> OpenCudaDevice(const CudaApi& api, CUdevice device, DeviceInfo info);

}  // namespace olc::detail

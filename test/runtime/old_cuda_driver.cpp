// A stand-in for the driver of CUDA 12.0, as far as opening a device. Of the names that olc may ask for, it exports
// only those which that driver has. It loads no cubin, as that driver loads none of CUDA 13's.
#include <cuda.h>

namespace {

template <class Value>
CUresult Answer(Value* place, Value value) {
    *place = value;
    return CUDA_SUCCESS;
}

}  // namespace

CUresult cuInit(unsigned /*flags*/) { return CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int* version) { return Answer(version, 12000); }
CUresult cuGetErrorName(CUresult /*error*/, const char** name) { return Answer(name, "an error"); }
CUresult cuGetErrorString(CUresult error, const char** text) { return cuGetErrorName(error, text); }
CUresult cuDeviceGetCount(int* count) { return Answer(count, 1); }
CUresult cuDeviceGet(CUdevice* device, int ordinal) { return Answer(device, ordinal); }
CUresult cuDeviceGetName(char* name, int /*size*/, CUdevice /*device*/) { return Answer(name, '\0'); }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice /*device*/) { return Answer(bytes, size_t{1} << 30); }
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice /*device*/) {
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) return Answer(value, 9);
    return Answer(value, attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 0 : 512);
}
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice /*device*/) { return cuCtxGetCurrent(context); }
CUresult cuCtxGetCurrent(CUcontext* context) { return Answer(context, CUcontext{}); }
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* /*mode*/) { return CUDA_SUCCESS; }
CUresult cuModuleLoadData(CUmodule* /*module*/, const void* /*image*/) { return CUDA_ERROR_INVALID_IMAGE; }

// By their exported names, which the header's macros must not change.
#define OLC_UNUSED_ENTRY(name)               \
    CUresult Unused_##name() __asm__(#name); \
    CUresult Unused_##name() { return CUDA_ERROR_NOT_SUPPORTED; }

OLC_UNUSED_ENTRY(cuCtxGetDevice)
OLC_UNUSED_ENTRY(cuCtxPushCurrent_v2)
OLC_UNUSED_ENTRY(cuCtxPopCurrent_v2)
OLC_UNUSED_ENTRY(cuCtxSynchronize)
OLC_UNUSED_ENTRY(cuModuleUnload)
OLC_UNUSED_ENTRY(cuModuleGetFunction)
OLC_UNUSED_ENTRY(cuModuleGetGlobal_v2)
OLC_UNUSED_ENTRY(cuLinkCreate_v2)
OLC_UNUSED_ENTRY(cuLinkAddData_v2)
OLC_UNUSED_ENTRY(cuLinkComplete)
OLC_UNUSED_ENTRY(cuLinkDestroy)
OLC_UNUSED_ENTRY(cuFuncGetAttribute)
OLC_UNUSED_ENTRY(cuFuncSetAttribute)
OLC_UNUSED_ENTRY(cuOccupancyMaxActiveBlocksPerMultiprocessor)
OLC_UNUSED_ENTRY(cuOccupancyMaxPotentialBlockSize)
OLC_UNUSED_ENTRY(cuLaunchKernel)
OLC_UNUSED_ENTRY(cuStreamCreate)
OLC_UNUSED_ENTRY(cuStreamDestroy_v2)
OLC_UNUSED_ENTRY(cuStreamSynchronize)
OLC_UNUSED_ENTRY(cuStreamQuery)
OLC_UNUSED_ENTRY(cuStreamIsCapturing)
OLC_UNUSED_ENTRY(cuStreamWaitEvent)
OLC_UNUSED_ENTRY(cuEventCreate)
OLC_UNUSED_ENTRY(cuEventDestroy_v2)
OLC_UNUSED_ENTRY(cuEventRecord)
OLC_UNUSED_ENTRY(cuEventSynchronize)
OLC_UNUSED_ENTRY(cuEventQuery)
OLC_UNUSED_ENTRY(cuEventElapsedTime)
OLC_UNUSED_ENTRY(cuMemAlloc_v2)
OLC_UNUSED_ENTRY(cuMemAllocManaged)
OLC_UNUSED_ENTRY(cuMemHostAlloc)
OLC_UNUSED_ENTRY(cuMemFree_v2)
OLC_UNUSED_ENTRY(cuMemFreeHost)
OLC_UNUSED_ENTRY(cuMemGetInfo_v2)
OLC_UNUSED_ENTRY(cuMemcpyAsync)
OLC_UNUSED_ENTRY(cuMemsetD8Async)
OLC_UNUSED_ENTRY(cuMemsetD16Async)
OLC_UNUSED_ENTRY(cuMemsetD32Async)

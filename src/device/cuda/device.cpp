#include <fmt/core.h>

#include "src/config/settings.hpp"
#include "src/device/cuda/api.hpp"
#include "support/text.hpp"

namespace olc::detail {
namespace {

CUstream Cuda(NativeStream stream) { return reinterpret_cast<CUstream>(stream); }
CUevent Cuda(NativeEvent event) { return reinterpret_cast<CUevent>(event); }
CUmodule Cuda(NativeModule module) { return reinterpret_cast<CUmodule>(module); }
CUfunction Cuda(NativeFunction function) { return reinterpret_cast<CUfunction>(function); }
CUdeviceptr Address(const void* memory) { return reinterpret_cast<CUdeviceptr>(memory); }
bool IsDefault(NativeStream stream) { return !stream || Cuda(stream) == CU_STREAM_LEGACY; }

bool RejectsImage(int code) {
    return code == CUDA_ERROR_INVALID_IMAGE || code == CUDA_ERROR_NO_BINARY_FOR_GPU ||
           code == CUDA_ERROR_INVALID_SOURCE;
}

class CudaDevice final : public Device {
public:
    CudaDevice(const CudaApi& api, CUdevice device, DeviceInfo info) : Device(std::move(info)), api_(api) {
        OLC_CUDA(cuDevicePrimaryCtxRetain(&context_, device));
    }

    void Synchronize() override {
        const Current current(*this);
        OLC_CUDA(cuCtxSynchronize());
    }

    NativeModule LoadModule(const std::string& image) override {
        const BesideCapture current(*this);
        CUmodule module = nullptr;
        try {
            OLC_CUDA(cuModuleLoadData(&module, image.data()));
        } catch (const DeviceError& error) {
            if (!RejectsImage(error.Code())) throw;
            ThrowWithAdvice(error, fmt::format("This driver supports CUDA {0}, and loads no code from a later major "
                                               "version: update it, or set OLC_NVRTC_LIBRARY to a libnvrtc.so.{0}",
                                               Info().driver_version));
        }
        return reinterpret_cast<NativeModule>(module);
    }
    void UnloadModule(NativeModule module) override {
        // That tool would wait for the device, and so break each capture in progress.
        if (UnderComputeSanitizer()) return;
        const BesideCapture current(*this);
        OLC_CUDA(cuModuleUnload(Cuda(module)));
    }
    std::string Assemble(const std::string& ptx) override {
        const BesideCapture current(*this);
        std::array<char, 8192> log{};
        std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
        std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
        CUlinkState state = nullptr;
        OLC_CUDA(cuLinkCreate(options.size(), options.data(), values.data(), &state));
        const std::unique_ptr<CUlinkState_st, decltype(api_.cuLinkDestroy)> owner(state, api_.cuLinkDestroy);
        try {
            void* cubin = nullptr;
            std::size_t size = 0;
            auto* text = const_cast<char*>(ptx.c_str());
            OLC_CUDA(cuLinkAddData(state, CU_JIT_INPUT_PTX, text, ptx.size() + 1, "ptx", 0, nullptr, nullptr));
            OLC_CUDA(cuLinkComplete(state, &cubin, &size));
            return {static_cast<const char*>(cubin), size};
        } catch (const DeviceError& error) {
            throw CompileError(error.what(), Trim(log.data()));
        }
    }
    DeviceVariable FindVariable(NativeModule module, const std::string& symbol) override {
        const BesideCapture current(*this);
        CUdeviceptr address = 0;
        std::size_t size = 0;
        OLC_CUDA(cuModuleGetGlobal(&address, &size, Cuda(module), symbol.c_str()));
        return {reinterpret_cast<void*>(address), size};
    }
    NativeFunction FindFunction(NativeModule module, const std::string& symbol) override {
        const BesideCapture current(*this);
        CUfunction function = nullptr;
        OLC_CUDA(cuModuleGetFunction(&function, Cuda(module), symbol.c_str()));
        return reinterpret_cast<NativeFunction>(function);
    }

    FunctionLimits Limits(NativeFunction function, const KernelInfo& /*kernel*/) override {
        // The driver's limit also counts the registers, which the cubin's does not.
        const Current current(*this);
        int threads = 0, shared = 0;
        OLC_CUDA(cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, Cuda(function)));
        OLC_CUDA(cuFuncGetAttribute(&shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, Cuda(function)));
        return {static_cast<std::size_t>(threads), static_cast<std::size_t>(shared)};
    }
    void AllowSharedMemory(NativeFunction function, std::size_t bytes) override {
        const Current current(*this);
        OLC_CUDA(cuFuncSetAttribute(Cuda(function), CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes));
    }
    std::size_t ResidentBlocks(NativeFunction function, std::size_t block, std::size_t shared_bytes) override {
        const Current current(*this);
        int blocks = 0;
        OLC_CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, Cuda(function), block, shared_bytes));
        return blocks;
    }
    std::size_t BestBlockSize(NativeFunction function, std::size_t shared_bytes, std::size_t max_block) override {
        const Current current(*this);
        int grid = 0, block = 0;
        OLC_CUDA(cuOccupancyMaxPotentialBlockSize(&grid, &block, Cuda(function), nullptr, shared_bytes, max_block));
        return block;
    }
    void Launch(NativeFunction function, const LaunchShape& shape, NativeStream stream,
                const void* const* values) override {
        const Current current(*this);
        const auto& [block, grid, shared_bytes] = shape;
        OLC_CUDA(cuLaunchKernel(Cuda(function), grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes,
                                Cuda(stream), const_cast<void**>(values), nullptr));
    }

    NativeStream CreateStream() override {
        const Current current(*this);
        CUstream stream = nullptr;
        OLC_CUDA(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
        return reinterpret_cast<NativeStream>(stream);
    }
    void DestroyStream(NativeStream stream) override {
        const Current current(*this);
        OLC_CUDA(cuStreamDestroy(Cuda(stream)));
    }
    void Synchronize(NativeStream stream) override {
        const BesideCapture current(*this);
        OLC_CUDA(cuStreamSynchronize(Cuda(stream)));
    }
    bool IsIdle(NativeStream stream) override {
        const BesideCapture current(*this);
        return IsReady(api_.cuStreamQuery(Cuda(stream)), "cuStreamQuery");
    }
    bool IsCapturing(NativeStream stream) override {
        if (IsDefault(stream)) return false;
        // Any other stream but the per-thread one knows its own context.
        std::optional<Current> current;
        if (IsPerThread(stream)) current.emplace(*this);
        CUstreamCaptureStatus status{};
        OLC_CUDA(cuStreamIsCapturing(Cuda(stream), &status));
        return status != CU_STREAM_CAPTURE_STATUS_NONE;
    }
    bool IsTiedToCapture(NativeStream stream) override {
        if (!IsDefault(stream)) return false;
        const Current current(*this);
        CUstreamCaptureStatus status{};
        return api_.cuStreamIsCapturing(Cuda(stream), &status) == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    }
    bool IsPerThread(NativeStream stream) const override { return Cuda(stream) == CU_STREAM_PER_THREAD; }

    NativeEvent CreateEvent(bool timing) override {
        const Current current(*this);
        CUevent event = nullptr;
        OLC_CUDA(cuEventCreate(&event, timing ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING));
        return reinterpret_cast<NativeEvent>(event);
    }
    void DestroyEvent(NativeEvent event) override {
        const Current current(*this);
        OLC_CUDA(cuEventDestroy(Cuda(event)));
    }
    void Record(NativeEvent event, NativeStream stream) override {
        const Current current(*this);
        OLC_CUDA(cuEventRecord(Cuda(event), Cuda(stream)));
    }
    void MakeWait(NativeStream stream, NativeEvent event) override {
        const Current current(*this);
        OLC_CUDA(cuStreamWaitEvent(Cuda(stream), Cuda(event), 0));
    }
    void Synchronize(NativeEvent event) override {
        const Current current(*this);
        OLC_CUDA(cuEventSynchronize(Cuda(event)));
    }
    bool IsComplete(NativeEvent event) override {
        const BesideCapture current(*this);
        return IsReady(api_.cuEventQuery(Cuda(event)), "cuEventQuery");
    }
    bool HasPassed(NativeEvent event) override { return IsComplete(event); }
    float Milliseconds(NativeEvent start, NativeEvent stop) override {
        const Current current(*this);
        float milliseconds = 0;
        OLC_CUDA(cuEventElapsedTime(&milliseconds, Cuda(start), Cuda(stop)));
        return milliseconds;
    }

    void* Allocate(MemoryKind kind, std::size_t bytes) override {
        const BesideCapture current(*this);
        void* host = nullptr;
        CUdeviceptr address = 0;
        try {
            if (kind == MemoryKind::Pinned) {
                OLC_CUDA(cuMemHostAlloc(&host, bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP));
                return host;
            }
            // Managed memory beyond what is free would be granted, and then page.
            if (kind == MemoryKind::Device) {
                OLC_CUDA(cuMemAlloc(&address, bytes));
            } else if (bytes <= AvailableMemory()) {
                OLC_CUDA(cuMemAllocManaged(&address, bytes, CU_MEM_ATTACH_GLOBAL));
            }
        } catch (const DeviceError& error) {
            if (error.Code() != CUDA_ERROR_OUT_OF_MEMORY) throw;
        }
        return reinterpret_cast<void*>(address);
    }
    void Free(MemoryKind kind, void* memory) override {
        const BesideCapture current(*this);
        kind == MemoryKind::Pinned ? OLC_CUDA(cuMemFreeHost(memory)) : OLC_CUDA(cuMemFree(Address(memory)));
    }
    std::size_t AvailableMemory() override {
        const BesideCapture current(*this);
        std::size_t available = 0, total = 0;
        OLC_CUDA(cuMemGetInfo(&available, &total));
        return available;
    }
    void Copy(void* to, const void* from, std::size_t bytes, NativeStream stream) override {
        const Current current(*this);
        OLC_CUDA(cuMemcpyAsync(Address(to), Address(from), bytes, Cuda(stream)));
    }
    void Fill(void* to, std::uint32_t word, std::size_t width, std::size_t count, NativeStream stream) override {
        const Current current(*this);
        if (width == 1) return OLC_CUDA(cuMemsetD8Async(Address(to), word, count, Cuda(stream)));
        if (width == 2) return OLC_CUDA(cuMemsetD16Async(Address(to), word, count, Cuda(stream)));
        OLC_CUDA(cuMemsetD32Async(Address(to), word, count, Cuda(stream)));
    }

private:
    /// Makes the device's context current for a scope.
    class Current {
    public:
        explicit Current(const CudaDevice& device) : api_(device.api_) {
            CUcontext before = nullptr;
            OLC_CUDA(cuCtxGetCurrent(&before));
            pushed_ = before != device.context_;
            if (pushed_) OLC_CUDA(cuCtxPushCurrent(device.context_));
        }
        Current(const Current&) = delete;
        Current& operator=(const Current&) = delete;
        ~Current() {
            CUcontext popped = nullptr;
            if (pushed_) api_.cuCtxPopCurrent(&popped);
        }

    protected:
        const CudaApi& api_;

    private:
        bool pushed_;
    };

    /// Also permits the calls that a stream capture forbids by default, though they do not touch its stream.
    class BesideCapture : Current {
    public:
        explicit BesideCapture(const CudaDevice& device) : Current(device) {
            OLC_CUDA(cuThreadExchangeStreamCaptureMode(&mode_));
        }
        ~BesideCapture() { api_.cuThreadExchangeStreamCaptureMode(&mode_); }

    private:
        CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
    };

    bool IsReady(CUresult result, const char* call) const {
        if (result != CUDA_ERROR_NOT_READY) api_.Check(result, call);
        return result == CUDA_SUCCESS;
    }

    const CudaApi& api_;
    CUcontext context_ = nullptr;
};

}  // namespace

std::unique_ptr<Device> OpenCudaDevice(const CudaApi& api, CUdevice device, DeviceInfo info) {
    return std::make_unique<CudaDevice>(api, device, std::move(info));
}

}  // namespace olc::detail

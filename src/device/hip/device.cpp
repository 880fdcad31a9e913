#include <fmt/core.h>

#include "src/device/hip/api.hpp"

namespace olc::detail {
namespace {

hipStream_t Hip(NativeStream stream) { return reinterpret_cast<hipStream_t>(stream); }
hipEvent_t Hip(NativeEvent event) { return reinterpret_cast<hipEvent_t>(event); }
hipModule_t Hip(NativeModule module) { return reinterpret_cast<hipModule_t>(module); }
hipFunction_t Hip(NativeFunction function) { return reinterpret_cast<hipFunction_t>(function); }

bool RejectsImage(int code) {
    return code == hipErrorInvalidImage || code == hipErrorNoBinaryForGpu || code == hipErrorInvalidKernelFile ||
           code == hipErrorSharedObjectInitFailed;
}

class HipDevice final : public Device {
public:
    HipDevice(const HipApi& api, DeviceInfo info) : Device(std::move(info)), api_(api) {}

    void Synchronize() override {
        const Current current(*this);
        OLC_HIP(hipDeviceSynchronize());
    }

    NativeModule LoadModule(const std::string& image) override {
        const BesideCapture current(*this);
        hipModule_t module = nullptr;
        try {
            OLC_HIP(hipModuleLoadData(&module, image.data()));
        } catch (const DeviceError& error) {
            if (!RejectsImage(error.Code())) throw;
            ThrowWithAdvice(error, fmt::format("This is HIP {0}, which may not read code from a later compiler: set "
                                               "OLC_HIPRTC_LIBRARY to ROCm {0}'s, or build olc against the later ROCm",
                                               Info().driver_version));
        }
        return reinterpret_cast<NativeModule>(module);
    }
    void UnloadModule(NativeModule module) override {
        const BesideCapture current(*this);
        OLC_HIP(hipModuleUnload(Hip(module)));
    }
    std::string Assemble(const std::string& /*ptx*/) override { throw Error("PTX does not run on an AMD device"); }
    DeviceVariable FindVariable(NativeModule module, const std::string& symbol) override {
        const BesideCapture current(*this);
        DeviceVariable variable;
        OLC_HIP(hipModuleGetGlobal(&variable.address, &variable.size, Hip(module), symbol.c_str()));
        return variable;
    }
    NativeFunction FindFunction(NativeModule module, const std::string& symbol) override {
        const BesideCapture current(*this);
        hipFunction_t function = nullptr;
        OLC_HIP(hipModuleGetFunction(&function, Hip(module), symbol.c_str()));
        return reinterpret_cast<NativeFunction>(function);
    }

    FunctionLimits Limits(NativeFunction /*function*/, const KernelInfo& kernel) override {
        const std::size_t declared = kernel.resources.max_block_size;
        return {declared > 0 ? declared : Info().max_block_size, kernel.resources.shared_bytes};
    }
    void AllowSharedMemory(NativeFunction /*function*/, std::size_t /*bytes*/) override {}  // AMD needs no opt-in
    std::size_t ResidentBlocks(NativeFunction function, std::size_t block, std::size_t shared_bytes) override {
        // On RDNA the runtime's own count is for one CU or for a pair, as the kernel was compiled, whichever of the two
        // the device counts. Its grid for the whole device allows for that.
        const Current current(*this);
        int grid = 0, fitting = 0;
        OLC_HIP(hipModuleOccupancyMaxPotentialBlockSize(&grid, &fitting, Hip(function), shared_bytes, block));
        return static_cast<std::size_t>(fitting) < block ? 0 : BlocksFor(grid, Info().compute_units);
    }
    std::size_t BestBlockSize(NativeFunction function, std::size_t shared_bytes, std::size_t max_block) override {
        // The runtime's suggestion is only the largest block that fits, though two smaller ones may hold more threads.
        const std::size_t wave = Info().wavefront_width;
        std::size_t best = 0, most_threads = 0;
        for (std::size_t block = max_block; block > 0; block = (block - 1) / wave * wave) {
            const std::size_t threads = block * ResidentBlocks(function, block, shared_bytes);
            if (threads > most_threads) std::tie(best, most_threads) = std::pair(block, threads);
        }
        return best;
    }
    void Launch(NativeFunction function, const LaunchShape& shape, NativeStream stream,
                const void* const* values) override {
        // Not as one packed buffer, with which ROCm 6.2 to 6.4 give a captured kernel no heap.
        const Current current(*this);
        const auto& [block, grid, shared_bytes] = shape;
        OLC_HIP(hipModuleLaunchKernel(Hip(function), grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes,
                                      Hip(stream), const_cast<void**>(values), nullptr));
    }

    NativeStream CreateStream() override {
        const Current current(*this);
        hipStream_t stream = nullptr;
        OLC_HIP(hipStreamCreate(&stream));
        return reinterpret_cast<NativeStream>(stream);
    }
    void DestroyStream(NativeStream stream) override {
        const Current current(*this);
        OLC_HIP(hipStreamDestroy(Hip(stream)));
    }
    void Synchronize(NativeStream stream) override {
        const BesideCapture current(*this);
        OLC_HIP(hipStreamSynchronize(Hip(stream)));
    }
    bool IsIdle(NativeStream stream) override {
        const BesideCapture current(*this);
        // ROCm 5.7 and 6.0 refuse, harmlessly, while another stream is captured, whatever the thread's mode.
        const hipError_t result = api_.hipStreamQuery(Hip(stream));
        return !Gave(result, hipErrorStreamCaptureUnsupported) && IsReady(result, "hipStreamQuery");
    }
    bool IsCapturing(NativeStream stream) override {
        if (!stream) return false;
        const Current current(*this);
        hipStreamCaptureStatus status{};
        OLC_HIP(hipStreamIsCapturing(Hip(stream), &status));
        return status != hipStreamCaptureStatusNone;
    }
    bool IsTiedToCapture(NativeStream stream) override {
        // From ROCm 6.2, hipStreamLegacy is a second name for the default stream.
        constexpr std::uintptr_t kLegacy = 1;
        if (reinterpret_cast<std::uintptr_t>(stream) > kLegacy) return false;
        const Current current(*this);
        hipStreamCaptureStatus status{};
        return Gave(api_.hipStreamIsCapturing(nullptr, &status), hipErrorStreamCaptureImplicit);
    }
    bool IsPerThread(NativeStream stream) const override { return Hip(stream) == hipStreamPerThread; }

    NativeEvent CreateEvent(bool timing) override {
        const Current current(*this);
        hipEvent_t event = nullptr;
        OLC_HIP(hipEventCreateWithFlags(&event, timing ? hipEventDefault : hipEventDisableTiming));
        return reinterpret_cast<NativeEvent>(event);
    }
    void DestroyEvent(NativeEvent event) override {
        const Current current(*this);
        OLC_HIP(hipEventDestroy(Hip(event)));
    }
    void Record(NativeEvent event, NativeStream stream) override {
        const Current current(*this);
        OLC_HIP(hipEventRecord(Hip(event), Hip(stream)));
    }
    void MakeWait(NativeStream stream, NativeEvent event) override {
        const Current current(*this);
        OLC_HIP(hipStreamWaitEvent(Hip(stream), Hip(event), 0));
    }
    void Synchronize(NativeEvent event) override {
        const Current current(*this);
        OLC_HIP(hipEventSynchronize(Hip(event)));
    }
    bool IsComplete(NativeEvent event) override {
        const BesideCapture current(*this);
        return IsReady(api_.hipEventQuery(Hip(event)), "hipEventQuery");
    }
    bool HasPassed(NativeEvent event) override {
        // From ROCm 6.2 hipEventQuery follows the event's stream unchecked, and breaks its capture. This does neither.
        const BesideCapture current(*this);
        float milliseconds = 0;
        return IsReady(api_.hipEventElapsedTime(&milliseconds, Hip(event), Hip(event)), "hipEventElapsedTime");
    }
    float Milliseconds(NativeEvent start, NativeEvent stop) override {
        const Current current(*this);
        float milliseconds = 0;
        OLC_HIP(hipEventElapsedTime(&milliseconds, Hip(start), Hip(stop)));
        return milliseconds;
    }

    void* Allocate(MemoryKind kind, std::size_t bytes) override {
        const BesideCapture current(*this);
        void* memory = nullptr;
        try {
            if (kind == MemoryKind::Pinned) {
                OLC_HIP(hipHostMalloc(&memory, bytes, hipHostMallocPortable | hipHostMallocMapped));
            } else if (kind == MemoryKind::HostVisible) {
                OLC_HIP(hipExtMallocWithFlags(&memory, bytes, hipDeviceMallocFinegrained));
            } else {
                OLC_HIP(hipMalloc(&memory, bytes));
            }
            return memory;
        } catch (const DeviceError& error) {
            if (error.Code() != hipErrorOutOfMemory) throw;
            return nullptr;
        }
    }
    void Free(MemoryKind kind, void* memory) override {
        const BesideCapture current(*this);
        kind == MemoryKind::Pinned ? OLC_HIP(hipHostFree(memory)) : OLC_HIP(hipFree(memory));
    }
    std::size_t AvailableMemory() override {
        const BesideCapture current(*this);
        std::size_t available = 0, total = 0;
        OLC_HIP(hipMemGetInfo(&available, &total));
        return available;
    }
    void Copy(void* to, const void* from, std::size_t bytes, NativeStream stream) override {
        const Current current(*this);
        OLC_HIP(hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, Hip(stream)));
    }
    void Fill(void* to, std::uint32_t word, std::size_t width, std::size_t count, NativeStream stream) override {
        const Current current(*this);
        if (width == 1) return OLC_HIP(hipMemsetD8Async(to, word, count, Hip(stream)));
        if (width == 2) return OLC_HIP(hipMemsetD16Async(to, word, count, Hip(stream)));
        OLC_HIP(hipMemsetD32Async(to, word, count, Hip(stream)));
    }

private:
    /// Makes the device current for a scope.
    class Current {
    public:
        explicit Current(const HipDevice& device) : api_(device.api_), wanted_(device.Info().ordinal) {
            OLC_HIP(hipGetDevice(&before_));
            if (before_ != wanted_) OLC_HIP(hipSetDevice(wanted_));
        }
        Current(const Current&) = delete;
        Current& operator=(const Current&) = delete;
        ~Current() {
            if (before_ != wanted_) static_cast<void>(api_.hipSetDevice(before_));
        }

    protected:
        const HipApi& api_;

    private:
        int wanted_, before_ = 0;
    };

    /// Also lifts a stream capture's ban on allocations and queries.
    class BesideCapture : Current {
    public:
        explicit BesideCapture(const HipDevice& device) : Current(device) {
            OLC_HIP(hipThreadExchangeStreamCaptureMode(&mode_));
        }
        ~BesideCapture() { static_cast<void>(api_.hipThreadExchangeStreamCaptureMode(&mode_)); }

    private:
        hipStreamCaptureMode mode_ = hipStreamCaptureModeRelaxed;
    };

    /// Whether `result` is that error, which is an answer here rather than a failure.
    bool Gave(hipError_t result, hipError_t answer) const {
        if (result == answer) api_.Forget(result);
        return result == answer;
    }
    bool IsReady(hipError_t result, const char* call) const {
        if (!Gave(result, hipErrorNotReady)) api_.Check(result, call);
        return result == hipSuccess;
    }

    const HipApi& api_;
};

}  // namespace

std::unique_ptr<Device> OpenHipDevice(const HipApi& api, DeviceInfo info) {
    return std::make_unique<HipDevice>(api, std::move(info));
}

}  // namespace olc::detail

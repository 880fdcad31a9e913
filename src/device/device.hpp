#pragma once

#include <memory>
#include <optional>

#include <olc/device.hpp>
#include <olc/kernel.hpp>
#include <olc/memory.hpp>

namespace olc::detail {

// The vendors' handles, told apart by type. Only a back end knows what they point to.
using NativeStream = struct OpaqueStream*;
using NativeEvent = struct OpaqueEvent*;
using NativeModule = struct OpaqueModule*;
using NativeFunction = struct OpaqueFunction*;

struct FunctionLimits {
    std::size_t max_block_size, static_shared_bytes;
};

/// One GPU. Thread-safe. Each call leaves the thread's current device as it found it, and throws DeviceError.
class Device {
public:
    explicit Device(DeviceInfo info) : info_(std::move(info)) {}
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    const DeviceInfo& Info() const { return info_; }
    /// Breaks each stream capture that is in progress, so it is only for a wait that the app asked for.
    virtual void Synchronize() = 0;
    /// Waits for the same work, and leaves captures alone.
    void Drain();

    /// `image` must outlive the module.
    virtual NativeModule LoadModule(const std::string& image) = 0;
    virtual void UnloadModule(NativeModule module) = 0;
    /// Turns PTX into a cubin.
    virtual std::string Assemble(const std::string& ptx) = 0;
    virtual DeviceVariable FindVariable(NativeModule module, const std::string& symbol) = 0;
    virtual NativeFunction FindFunction(NativeModule module, const std::string& symbol) = 0;

    virtual FunctionLimits Limits(NativeFunction function, const KernelInfo& kernel) = 0;
    /// Opts in to more dynamic shared memory than the default.
    virtual void AllowSharedMemory(NativeFunction function, std::size_t bytes) = 0;
    virtual std::size_t ResidentBlocks(NativeFunction function, std::size_t block, std::size_t shared_bytes) = 0;
    virtual std::size_t BestBlockSize(NativeFunction function, std::size_t shared_bytes, std::size_t max_block) = 0;
    /// `values` points to each of the kernel's arguments. The shape has been checked.
    virtual void Launch(NativeFunction function, const LaunchShape& shape, NativeStream stream,
                        const void* const* values) = 0;

    /// Ordered with the default stream, as the vendors' plain streams are.
    virtual NativeStream CreateStream() = 0;
    virtual void DestroyStream(NativeStream stream) = 0;
    virtual void Synchronize(NativeStream stream) = 0;
    /// False too where the runtime will not say.
    virtual bool IsIdle(NativeStream stream) = 0;
    virtual bool IsCapturing(NativeStream stream) = 0;
    /// Whether it is the default stream while one that is ordered with it is captured. Any use would break that.
    virtual bool IsTiedToCapture(NativeStream stream) = 0;
    /// Whether the handle means another stream on each thread.
    virtual bool IsPerThread(NativeStream stream) const = 0;

    virtual NativeEvent CreateEvent(bool timing) = 0;
    virtual void DestroyEvent(NativeEvent event) = 0;
    virtual void Record(NativeEvent event, NativeStream stream) = 0;
    virtual void MakeWait(NativeStream stream, NativeEvent event) = 0;
    virtual void Synchronize(NativeEvent event) = 0;
    virtual bool IsComplete(NativeEvent event) = 0;
    /// IsComplete, for an event with timing whose stream may since have been destroyed or have begun a capture.
    virtual bool HasPassed(NativeEvent event) = 0;
    virtual float Milliseconds(NativeEvent start, NativeEvent stop) = 0;

    /// Null if there is no room. `kind` is Device, Pinned, or HostVisible where the host reaches device memory.
    virtual void* Allocate(MemoryKind kind, std::size_t bytes) = 0;
    virtual void Free(MemoryKind kind, void* memory) = 0;
    virtual std::size_t AvailableMemory() = 0;
    virtual void Copy(void* to, const void* from, std::size_t bytes, NativeStream stream) = 0;
    /// Writes `count` words of `width` 1, 2 or 4 bytes. `to` is aligned to the width.
    virtual void Fill(void* to, std::uint32_t word, std::size_t width, std::size_t count, NativeStream stream) = 0;

private:
    const DeviceInfo info_;
};

/// A vendor's runtime, loaded and with at least one device. Thread-safe.
class Driver {
public:
    virtual ~Driver() = default;

    virtual int DeviceCount() = 0;
    virtual int CurrentDevice() = 0;
    /// Takes nothing of the GPU, unlike Open.
    virtual DeviceInfo Describe(int ordinal) = 0;
    virtual std::unique_ptr<Device> Open(int ordinal) = 0;
};

}  // namespace olc::detail

#pragma once

#include <future>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <olc/compiler.hpp>
#include <olc/device.hpp>
#include <olc/kernel.hpp>
#include <olc/memory.hpp>

namespace olc {

struct HandleOptions {
    /// Unset: the stream's vendor, else one whose runtime the app has loaded, else the first with a GPU.
    std::optional<Vendor> vendor;
    /// Unset: the calling thread's current device.
    std::optional<int> device;
    /// Chooses the device by the launcher's local rank, else by process id.
    bool spread_over_devices = false;

    /// Borrowed: it must be alive whenever the handle, or an invoker or buffer made on it, is used.
    Stream stream;
    /// Creates a stream instead.
    bool own_stream = false;

    std::optional<std::size_t> compute_units;  ///< OLC_DEVICE_CU
    std::optional<bool> synchronous_launches;  ///< OLC_SYNC_LAUNCHES
    /// Handles that leave all of these unset share one Compiler.
    CompilerOptions compiler;
};

/// A device, a stream, and the kernels that an app has filed. Thread-safe. No call changes the thread's current device.
class OLC_API Handle {
public:
    /// Throws, saying what it tried, if there is no usable GPU.
    Handle();
    Handle(Stream stream);
    explicit Handle(const HandleOptions& options);
    Handle(Handle&&) noexcept;
    Handle& operator=(Handle&&) noexcept;
    ~Handle();

    Stream GetStream() const;
    /// Invokers, pools and buffers that exist already keep the stream that they have.
    void SetStream(Stream stream) const;
    /// Waits for the handle's stream.
    void Finish() const;
    /// Waits for each stream of this device that olc has used, through any handle.
    void FinishAll() const;

    /// Compiles or finds the program and files the kernel in slot `cache_index` under (algorithm, network_config),
    /// unless either is empty. `vld` is the block and `vgd` the total work-items. Repeating a call is cheap.
    KernelInvoke AddKernel(std::string_view algorithm, std::string_view network_config, std::string_view program_name,
                           std::string_view kernel_name, Dim3 vld, Dim3 vgd, std::string_view params,
                           std::size_t cache_index = 0) const;
    /// Files nothing and sets no shape: give it one with ForElements, WithBlocks or WithWorkItems.
    KernelInvoke LoadKernel(std::string_view program_name, std::string_view kernel_name,
                            std::string_view params = {}) const;

    bool HasKernel(std::string_view algorithm, std::string_view network_config) const;
    /// Slot 0. Throws if it is empty.
    KernelInvoke GetKernel(std::string_view algorithm, std::string_view network_config) const;
    /// The filled slots, in order.
    std::vector<KernelInvoke> GetKernels(std::string_view algorithm, std::string_view network_config) const;
    void ClearKernels(std::string_view algorithm, std::string_view network_config) const;
    KernelInvoke Run(const Kernel& kernel) const;

    Program LoadProgram(std::string_view program_name, std::string_view params = {}) const;
    /// Loads code that the app has compiled or read itself.
    Program LoadProgram(const CodeObject& code) const;
    /// Whether this handle has it loaded.
    bool HasProgram(std::string_view program_name, std::string_view params) const;
    /// Makes `program` the answer to that name and those params on this handle.
    void AddProgram(const Program& program, std::string_view program_name, std::string_view params) const;
    /// Compiles in parallel and loads in the background. Each error arrives through its own future.
    std::vector<std::future<Program>> Prefetch(const std::vector<ProgramRequest>& requests) const;

    /// Sets a `__device__` or `__constant__` variable in each template instance of the program, those that this handle
    /// loads later too. Name the variable's type, whose size is checked: `SetVariable<float>("k.hip", "gain", 10)`.
    /// It waits for the handle's stream first.
    template <class Value>
    void SetVariable(std::string_view program_name, std::string_view variable, const std::remove_cv_t<Value>& value,
                     std::string_view params = {}) const {
        static_assert(std::is_trivially_copyable_v<Value>);
        SetVariableBytes(program_name, params, variable,
                         {reinterpret_cast<const char*>(std::addressof(value)), sizeof(Value)});
    }

    /// The device's pool of that kind, on the handle's stream.
    MemoryPool GetPool(MemoryKind kind = MemoryKind::Device) const;
    /// Queues a copy between any two of device, pinned and ordinary host memory.
    void Copy(void* to, const void* from, std::size_t bytes) const { GetPool().Copy(to, from, bytes); }
    /// Queues the writing of `count` copies of `value`.
    template <class Value>
    void Fill(Value* to, const std::remove_cv_t<Value>& value, std::size_t count) const {
        static_assert(std::is_trivially_copyable_v<Value>);
        GetPool().Fill(to, &value, sizeof(Value), count);
    }

    const DeviceInfo& GetDeviceInfo() const;
    const TargetProperties& GetTargetProperties() const { return GetDeviceInfo().target; }
    /// The processor: `gfx90a`, `sm_90`.
    std::string GetDeviceName() const { return GetTargetProperties().Name(); }
    /// OLC_DEVICE_CU, else the device's count.
    std::size_t GetMaxComputeUnits() const;
    /// Twice that on RDNA, whose driver counts pairs.
    std::size_t GetMaxHardwareComputeUnits() const;
    std::size_t GetWavefrontWidth() const { return GetDeviceInfo().wavefront_width; }
    /// Shared memory for a block, without opting in to more.
    std::size_t GetLocalMemorySize() const { return GetDeviceInfo().shared_memory; }
    std::size_t GetGlobalMemorySize() const { return GetDeviceInfo().global_memory; }
    std::size_t GetAvailableMemory() const;
    /// The name that olCompile gives the tuning database of such a device.
    static std::string GetDbBasename(const TargetProperties& target, std::size_t compute_units);
    std::string GetDbBasename() const { return GetDbBasename(GetTargetProperties(), GetMaxComputeUnits()); }
    const Compiler& GetCompiler() const;
    std::ostream& Print(std::ostream& out) const;

private:
    friend class Event;
    struct Impl;
    KernelInvoke Invoker(std::shared_ptr<detail::Function> function, const LaunchShape& shape) const;
    void SetVariableBytes(std::string_view program_name, std::string_view params, std::string_view variable,
                          std::string_view bytes) const;

    std::unique_ptr<Impl> impl_;
};

inline std::ostream& operator<<(std::ostream& out, const Handle& handle) { return handle.Print(out); }

}  // namespace olc

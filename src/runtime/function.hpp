#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "src/device/device.hpp"

namespace olc::detail {

class Module;

/// One kernel of a loaded module, with its limits and what is known of its occupancy. Thread-safe.
class Function {
public:
    /// `info` is part of the module's code object.
    Function(Module& module, NativeFunction native, const KernelInfo& info);

    Module& GetModule() const { return module_; }
    Device& GetDevice() const { return device_; }
    NativeFunction Native() const { return native_; }
    const KernelInfo& Info() const { return info_; }
    std::size_t MaxBlockSize() const { return max_block_size_; }
    std::size_t MaxSharedMemory() const { return max_shared_; }

    /// The checks throw LaunchError, naming the kernel.
    void CheckArguments(const ArgumentType* types, std::size_t count) const;
    void CheckBlock(Dim3 block) const;
    void CheckGrid(Dim3 block, Dim3 grid) const;
    /// The checked shape for a block and a total of work-items.
    LaunchShape ShapeFor(Dim3 vld, Dim3 vgd) const;
    /// Checks the amount, and opts in to it if it is above the default.
    void PrepareSharedMemory(std::size_t bytes);
    [[noreturn]] void Refuse(const std::string& reason) const;

    std::size_t BestBlockSize(std::size_t shared_bytes);
    std::size_t ResidentBlocks(std::size_t block, std::size_t shared_bytes);

private:
    template <class Ask>
    std::size_t Remembered(std::size_t block, std::size_t shared_bytes, const Ask& ask);

    Module& module_;
    Device& device_;
    NativeFunction native_;
    const KernelInfo& info_;
    std::size_t max_block_size_, max_shared_;
    std::atomic<std::size_t> allowed_shared_;

    std::mutex mutex_;
    /// By block size and shared bytes. Block size 0 holds the best block size.
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> occupancy_;
};

}  // namespace olc::detail

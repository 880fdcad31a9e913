#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <olc/argument.hpp>
#include <olc/error.hpp>
#include <olc/occupancy.hpp>
#include <olc/program.hpp>
#include <olc/stream.hpp>

namespace olc {

namespace detail {
class Queue;
}

struct LaunchShape {
    Dim3 block{0};                 ///< in threads; zero until a shape is given
    Dim3 grid{0};                  ///< in blocks
    std::size_t shared_bytes = 0;  ///< dynamic
};

/// A function of a program, with a launch shape that has been checked against it and the device.
class OLC_API Kernel {
public:
    /// Holds nothing until it is assigned to.
    Kernel() = default;
    /// `vld` is the block and `vgd` the total work-items, which it must divide.
    Kernel(const Program& program, std::string_view name, Dim3 vld, Dim3 vgd);

    const std::string& GetName() const { return GetInfo().name; }
    const KernelInfo& GetInfo() const;
    const LaunchShape& GetShape() const { return shape_; }
    Program GetProgram() const;
    /// The most threads that a block of this kernel may have.
    std::size_t MaxBlockSize() const;
    /// The most dynamic shared memory that it may be given.
    std::size_t MaxSharedMemory() const;

private:
    friend class Handle;
    friend class KernelInvoke;
    detail::Function& Loaded() const;

    std::shared_ptr<detail::Function> function_;
    LaunchShape shape_;
};

/// A kernel and a stream: call it to launch. It is immutable, cheap to copy and thread-safe, and it stays valid after
/// its handle is cleared or gone. All that it refuses, it refuses with a LaunchError before anything is launched.
class OLC_API KernelInvoke : public Kernel {
public:
    /// Holds nothing until it is assigned to.
    KernelInvoke() = default;

    /// Arguments are not converted: each must have the type of its parameter. A Buffer stands for its pointer.
    template <class... Args>
    void operator()(const Args&... args) const {
        Pass(nullptr, detail::Passed(args)...);
    }
    void operator()(const std::vector<OpKernelArg>& args) const { Launch(args, nullptr); }

    /// Launches between two events, waits, and returns the milliseconds between them.
    template <class... Args>
    float Timed(const Args&... args) const {
        float milliseconds = 0;
        Pass(&milliseconds, detail::Passed(args)...);
        return milliseconds;
    }

    /// Each of these returns a changed copy, without allocating.
    [[nodiscard]] KernelInvoke WithWorkItems(Dim3 vld, Dim3 vgd) const;
    [[nodiscard]] KernelInvoke WithBlocks(Dim3 block, Dim3 grid) const;
    [[nodiscard]] KernelInvoke WithSharedMemory(std::size_t bytes) const;
    /// At least one thread for each element, in blocks of the best size. The kernel must ignore those beyond `count`.
    [[nodiscard]] KernelInvoke ForElements(std::size_t count) const;
    /// No more blocks than fill the device. The kernel must loop over the elements with the grid's stride.
    [[nodiscard]] KernelInvoke ForElements(std::size_t count, GridPolicy policy) const;

    /// A copy that launches on another stream of the same device.
    [[nodiscard]] KernelInvoke On(Stream stream) const;
    /// For this invoker's shared memory and its handle's count of compute units.
    Occupancy GetOccupancy() const;

private:
    friend class Handle;

    template <class... Args>
    void Pass(float* milliseconds, const Args&... args) const {
        static constexpr std::array<detail::ArgumentType, sizeof...(Args)> kTypes{detail::TypeOf<Args>()...};
        const std::array<const void*, sizeof...(Args)> values{std::addressof(args)...};
        Launch(values.data(), kTypes.data(), sizeof...(Args), milliseconds);
    }
    void Pass(float* milliseconds, const std::vector<OpKernelArg>& args) const { Launch(args, milliseconds); }
    void Launch(const std::vector<OpKernelArg>& args, float* milliseconds) const;
    void Launch(const void* const* values, const detail::ArgumentType* types, std::size_t count,
                float* milliseconds) const;
    KernelInvoke With(Dim3 block, Dim3 grid) const;

    std::shared_ptr<detail::Queue> queue_;
    std::size_t compute_units_ = 0;
    bool synchronous_ = false;
};

}  // namespace olc

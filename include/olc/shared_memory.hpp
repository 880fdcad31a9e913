#pragma once

#include <cstddef>

#include <olc/export.hpp>

namespace olc {

/// `count` values that start `offset` bytes into a kernel's `extern __shared__` array. A kernel can take it by value.
template <class Value>
struct SharedRegion {
    unsigned offset, count;
};

/// Lays out dynamic shared memory. Pass Bytes() to KernelInvoke::WithSharedMemory, and declare the kernel's array with
/// Alignment() or more.
class OLC_API SharedMemoryPlan {
public:
    /// `limit` is Kernel::MaxSharedMemory(), or less to keep more blocks resident.
    explicit SharedMemoryPlan(std::size_t limit);

    /// How many values still fit.
    template <class Value>
    std::size_t Room() const {
        return Room(sizeof(Value), alignof(Value));
    }
    /// Throws LaunchError, and changes nothing, if they do not fit.
    template <class Value>
    SharedRegion<Value> Add(std::size_t count) {
        return {Reserve(count, sizeof(Value), alignof(Value)), static_cast<unsigned>(count)};
    }
    /// Adds `choose(Room<Value>())` values. A choice of 0 means that nothing useful fits, and throws LaunchError.
    template <class Value, class Choose>
    SharedRegion<Value> AddFitting(Choose&& choose) {
        const std::size_t count = choose(Room<Value>());
        if (count == 0) NothingFits(sizeof(Value), alignof(Value));
        return Add<Value>(count);
    }

    std::size_t Bytes() const { return used_; }
    std::size_t Alignment() const { return alignment_; }

private:
    std::size_t Room(std::size_t size, std::size_t alignment) const;
    unsigned Reserve(std::size_t count, std::size_t size, std::size_t alignment);
    [[noreturn]] void NothingFits(std::size_t size, std::size_t alignment) const;

    std::size_t limit_, used_ = 0, alignment_ = 1;
};

}  // namespace olc

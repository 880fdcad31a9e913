#pragma once

// Optional, and not part of <olc/olc.hpp>: it needs Thrust, and nvcc or hipcc.

#include <thrust/device_malloc_allocator.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>

#include <olc/handle.hpp>

namespace olc {

/// The execution policy for Thrust algorithms on `stream`.
inline auto ThrustPolicy(Stream stream) {
#ifdef __HIP_PLATFORM_AMD__
    return thrust::hip::par.on(stream);
#else
    return thrust::cuda::par.on(stream);
#endif
}

/// Makes a thrust::device_vector take its memory from the handle's pool and construct its elements on that stream.
template <class Value>
class ThrustAllocator : public thrust::device_malloc_allocator<Value> {
public:
    using pointer = thrust::device_ptr<Value>;
    using system_type = decltype(ThrustPolicy({}));
    // A vector's memory must stay with the stream that it was allocated on.
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;
    using is_always_equal = std::false_type;
    template <class Other>
    struct rebind {
        using other = ThrustAllocator<Other>;
    };

    explicit ThrustAllocator(MemoryPool pool) : pool_(std::move(pool)), system_(ThrustPolicy(pool_.GetStream())) {}
    explicit ThrustAllocator(const Handle& handle) : ThrustAllocator(handle.GetPool()) {}
    template <class Other>
    ThrustAllocator(const ThrustAllocator<Other>& other) : ThrustAllocator(other.GetPool()) {}
    // Written out so that they are host functions, and so that a vector that was moved from can still allocate.
    ThrustAllocator(const ThrustAllocator& other) : ThrustAllocator(other.pool_) {}
    ThrustAllocator& operator=(const ThrustAllocator& other) {
        pool_ = other.pool_;
        system_ = other.system_;
        return *this;
    }
    ~ThrustAllocator() {}

    pointer allocate(std::size_t count) {
        return pointer(static_cast<Value*>(pool_.Allocate(detail::ByteSize(count, sizeof(Value)))));
    }
    void deallocate(pointer memory, std::size_t /*count*/) noexcept { detail::FreeQuietly(pool_, memory.get()); }
    system_type& system() { return system_; }

    const MemoryPool& GetPool() const { return pool_; }
    bool operator==(const ThrustAllocator& other) const { return pool_ == other.pool_; }
    bool operator!=(const ThrustAllocator& other) const { return pool_ != other.pool_; }

private:
    MemoryPool pool_;
    system_type system_;
};

template <class Value>
using ThrustVector = thrust::device_vector<Value, ThrustAllocator<Value>>;

}  // namespace olc

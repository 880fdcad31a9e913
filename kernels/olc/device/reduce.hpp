#pragma once

#include <olc/device/bits.hpp>
#include <olc/device/math.hpp>

/// Reductions over a wave and over a block. Values are of any trivially copyable type. They are combined in the order
/// of their threads, so an operator must be associative but need not be commutative, and needs no identity.
namespace olc::device {

/// The hardware's.
#if defined(__AMDGCN_WAVEFRONT_SIZE)
inline constexpr int wave_width = __AMDGCN_WAVEFRONT_SIZE;
#elif defined(__GFX9__)
inline constexpr int wave_width = 64;
#else
inline constexpr int wave_width = 32;
#endif

inline constexpr int max_block_size = 1024;

struct plus {
    template <class T>
    __device__ T operator()(T x, T y) const {
        return T(widen(x) + widen(y));
    }
};

struct minimum {
    template <class T>
    __device__ T operator()(T x, T y) const {
        return device::min(x, y);
    }
};

struct maximum {
    template <class T>
    __device__ T operator()(T x, T y) const {
        return device::max(x, y);
    }
};

/// This thread's place in its block, with x running fastest, which is how threads are dealt into waves.
__device__ __forceinline__ unsigned thread_rank() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
__device__ __forceinline__ unsigned thread_count() { return blockDim.x * blockDim.y * blockDim.z; }

namespace detail {

/// The value of lane `source` in this thread's wave, whose first `lanes` lanes all make the call.
template <int Width, class T>
__device__ __forceinline__ T read_lane(T value, unsigned source, [[maybe_unused]] unsigned lanes) {
    int words[(sizeof(T) + 3) / 4] = {};
    copy_bytes(words, &value, sizeof(T));
#pragma unroll
    for (int& word : words) {
#ifdef __CUDACC_RTC__
        const unsigned first_lane = thread_rank() % wave_width / Width * Width;
        word = __shfl_sync(~0u >> (wave_width - lanes) << first_lane, word, source, Width);
#else
        word = __shfl(word, source, Width);
#endif
    }
    copy_bytes(&value, words, sizeof(T));
    return value;
}

/// Leaves the result in lane 0.
template <int Width, class T, class Operator>
__device__ __forceinline__ T reduce_lanes(T value, Operator op, unsigned lanes) {
    static_assert(Width > 0 && Width <= wave_width && (Width & (Width - 1)) == 0,
                  "the width must be a power of two, and no more than the hardware's wave_width");
    const unsigned lane = thread_rank() % Width;
#pragma unroll
    for (unsigned distance = 1; distance < Width; distance *= 2) {
        const bool has_partner = lane + distance < lanes;
        const T other = read_lane<Width>(value, has_partner ? lane + distance : lane, lanes);
        if (has_partner) value = op(value, other);
    }
    return value;
}

/// Width, but for the last wave of a block that Width does not divide.
template <int Width>
__device__ __forceinline__ unsigned lanes_in_wave() {
    return min(unsigned(Width), thread_count() - thread_rank() / Width * Width);
}

}  // namespace detail

/// Reduces each run of Width threads by itself. All threads of the run must call it, and all get the result.
template <int Width = wave_width, class T, class Operator>
__device__ __forceinline__ T wave_reduce(T value, Operator op) {
    const unsigned lanes = detail::lanes_in_wave<Width>();
    return detail::read_lane<Width>(detail::reduce_lanes<Width>(value, op, lanes), 0, lanes);
}

/// Reduces a block of any shape. All its threads must call it, and all get the result. Calls may follow each other
/// with no barrier between them.
template <int Width = wave_width, class T, class Operator>
__device__ __forceinline__ T block_reduce(T value, Operator op) {
    // Raw bytes, because a shared variable may not have a constructor.
    struct alignas(T) slot {
        unsigned char bytes[sizeof(T)];
    };
    __shared__ slot wave_slots[max_block_size / Width], result_slot;
    T* const of_wave = reinterpret_cast<T*>(wave_slots);
    T& result = reinterpret_cast<T&>(result_slot);

    const unsigned rank = thread_rank();
    value = detail::reduce_lanes<Width>(value, op, detail::lanes_in_wave<Width>());
    if (rank % Width == 0) of_wave[rank / Width] = value;
    __syncthreads();

    // With narrow waves there can be more of them than the first one has lanes.
    const unsigned waves = (thread_count() + Width - 1) / Width;
    const unsigned each = Width * Width >= max_block_size ? 1 : (waves + Width - 1) / Width;
    const unsigned lanes = (waves + each - 1) / each;
    if (rank < lanes) {
        value = of_wave[rank * each];
        for (unsigned wave = rank * each + 1; wave < min(waves, (rank + 1) * each); ++wave) {
            value = op(value, of_wave[wave]);
        }
        value = detail::reduce_lanes<Width>(value, op, lanes);
        if (rank == 0) result = value;
    }
    __syncthreads();
    return result;
}

/// Half is summed in float and rounded once.
template <int Width = wave_width, class T>
__device__ __forceinline__ T wave_sum(T value) {
    return T(wave_reduce<Width>(widen(value), plus()));
}
template <int Width = wave_width, class T>
__device__ __forceinline__ T block_sum(T value) {
    return T(block_reduce<Width>(widen(value), plus()));
}

}  // namespace olc::device

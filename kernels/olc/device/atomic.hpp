#pragma once

#include <hip/hip_fp16.h>

#include <olc/device/bits.hpp>

namespace olc::device {
namespace detail {

/// Swaps the aligned 32-bit word that holds the half, and leaves the word's other half as it finds it.
__device__ inline __half atomic_add_by_swap(__half* address, __half value) {
    const unsigned offset = reinterpret_cast<unsigned long long>(address) & 2, shift = 8 * offset;
    auto* const word = reinterpret_cast<unsigned*>(reinterpret_cast<char*>(address) - offset);
    for (unsigned expected = *word;;) {
        const auto before = bit_cast<__half>(static_cast<unsigned short>(expected >> shift));
        const unsigned sum = bit_cast<unsigned short>(__float2half(__half2float(before) + __half2float(value)));
        const unsigned found = atomicCAS(word, expected, (expected & ~(0xffffu << shift)) | (sum << shift));
        if (found == expected) return before;
        expected = found;
    }
}

}  // namespace detail

/// Adds to a value in global or shared memory, and returns what was there before.
__device__ __forceinline__ float atomic_add(float* address, float value) { return atomicAdd(address, value); }
__device__ __forceinline__ double atomic_add(double* address, double value) { return atomicAdd(address, value); }
__device__ __forceinline__ __half atomic_add(__half* address, __half value) {
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 700
    return atomicAdd(address, value);
#else
    return detail::atomic_add_by_swap(address, value);
#endif
}

}  // namespace olc::device

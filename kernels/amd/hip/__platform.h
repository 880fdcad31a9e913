#pragma once
// The part of <hip/hip_runtime.h> that is particular to AMD.
#include <cstdint>

#include <hip/hip_version.h>
#include <stddef.h>

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif
// The older name, which kernels from before ROCm 6 test.
#ifndef __HIP_PLATFORM_HCC__
#define __HIP_PLATFORM_HCC__
#endif

typedef float float_t;
typedef double double_t;
typedef long clock_t;

// The _sync forms. A wavefront runs in step, so a mask only selects the lanes that vote. Because it is converted, the
// built-in header's own forms win where they are enabled, and so do a program's. The parentheses fend off its macros.
struct __olc_lanes {
    template <class _Mask>
    __device__ __olc_lanes(_Mask __mask) : __bits(__mask) {
        if (sizeof(_Mask) < 8) __bits = unsigned(__mask) == ~0u ? ~0ull : unsigned(__mask);
    }

    unsigned long long __bits;  ///< CUDA's mask of all 32 lanes means all of a wavefront
};

// Word by word, because the built-in forms lack the 16-bit types and their pairs.
#define __OLC_SHUFFLE(name, offset)                                                                    \
    template <class _Type>                                                                             \
    __device__ _Type(name##_sync)(__olc_lanes, _Type __value, offset __lane, int __width = warpSize) { \
        int __words[(sizeof(_Type) + 3) / 4] = {};                                                     \
        __builtin_memcpy(__words, &__value, sizeof(_Type));                                            \
        for (int& __word : __words) __word = name(__word, __lane, __width);                            \
        __builtin_memcpy(static_cast<void*>(&__value), __words, sizeof(_Type));                        \
        return __value;                                                                                \
    }
__OLC_SHUFFLE(__shfl, int)
__OLC_SHUFFLE(__shfl_up, unsigned)
__OLC_SHUFFLE(__shfl_down, unsigned)
__OLC_SHUFFLE(__shfl_xor, int)
#undef __OLC_SHUFFLE

template <int = 0>
__device__ unsigned long long(__activemask)() {
    return __ballot(1);
}
template <int = 0>
__device__ unsigned long long(__ballot_sync)(__olc_lanes __mask, int __vote) {
    return __ballot(__vote) & __mask.__bits;
}
template <int = 0>
__device__ int(__any_sync)(__olc_lanes __mask, int __vote) {
    return (__ballot(__vote) & __mask.__bits) != 0;
}
template <int = 0>
__device__ int(__all_sync)(__olc_lanes __mask, int __vote) {
    return (__ballot(!__vote) & __mask.__bits) == 0;
}
template <int = 0>
__device__ void(__syncwarp)(__olc_lanes = ~0ull) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

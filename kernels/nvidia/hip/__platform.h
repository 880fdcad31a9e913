#pragma once
// The part of <hip/hip_runtime.h> that is particular to NVIDIA.

#ifndef __HIP_PLATFORM_NVIDIA__
#define __HIP_PLATFORM_NVIDIA__
#endif
#define __HIP_DEVICE_COMPILE__ 1

// As libcu++ has them. Its <cstdint> would add a quarter to a small compile.
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t, intptr_t;
typedef unsigned long long uint64_t, uintptr_t;
typedef unsigned uint;
typedef unsigned short ushort;
typedef unsigned long ulong;
typedef float float_t;
typedef double double_t;

// The forms without a mask, which CUDA has dropped from sm_70 on.
#if __CUDA_ARCH__ >= 700
// As under hipcc, a shuffle needs all lanes of the warp. The parentheses fend off a program's macros.
#define __OLC_SHUFFLE(name, offset)                                                                                    \
    template <class _Type>                                                                                             \
    __device__ auto(name)(_Type __value, offset __lane, int __width = 32)->decltype(name##_sync(0, __value, __lane)) { \
        return name##_sync(0xffffffff, __value, __lane, __width);                                                      \
    }
__OLC_SHUFFLE(__shfl, int)
__OLC_SHUFFLE(__shfl_up, unsigned)
__OLC_SHUFFLE(__shfl_down, unsigned)
__OLC_SHUFFLE(__shfl_xor, int)
#undef __OLC_SHUFFLE

// A vote is among the lanes that reach it, as on AMD. The built-in header still declares these, so they are macros,
// each of the form that does not disturb libcu++'s own uses of its name.
__device__ inline int __olc_any(int __vote) { return __any_sync(__activemask(), __vote); }
#define __any __olc_any
#define __all(...) __all_sync(__activemask(), __VA_ARGS__)
#define __ballot(...) __ballot_sync(__activemask(), __VA_ARGS__)
#endif

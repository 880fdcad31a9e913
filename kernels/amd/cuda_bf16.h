#pragma once
#include <cuda_runtime.h>
#include <hip/hip_bf16.h>

typedef __hip_bfloat16 __nv_bfloat16, nv_bfloat16;
typedef __hip_bfloat162 __nv_bfloat162, nv_bfloat162;

// Templates, so that HIP's own win where it has them.
template <int = 0>
__device__ __nv_bfloat16 __float2bfloat16_rn(float __x) {
    return __float2bfloat16(__x);
}
template <int = 0>
__device__ __nv_bfloat162 __floats2bfloat162_rn(float __x, float __y) {
    return __float22bfloat162_rn(make_float2(__x, __y));
}
template <int = 0>
__device__ __nv_bfloat162 __float2bfloat162_rn(float __x) {
    return __floats2bfloat162_rn(__x, __x);
}

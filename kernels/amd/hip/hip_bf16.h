#pragma once
#include <hip/hip_runtime.h>

#if HIP_VERSION >= 60200000 && __has_include(<hip/amd_detail/amd_hip_bf16.h>)
// The toolkit's header includes others that the built-in header holds already, without their guards. Two have only a
// #pragma once, so they are read where they do no harm.
#define HIP_INCLUDE_HIP_AMD_DETAIL_HOST_DEFINES_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_DEVICE_LIBRARY_DECLS_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_DEVICE_FUNCTIONS_H
namespace __olc_repeated {
#include <hip/amd_detail/amd_hip_atomic.h>
#include <hip/amd_detail/math_fwd.h>
}  // namespace __olc_repeated
#include <hip/amd_detail/amd_hip_bf16.h>
#else
// The types, their conversions and their arithmetic, for an installation without the toolkit's header.
#include <hip/__bfloat16_bits.h>

struct __hip_bfloat16_raw {
    unsigned short x;
};

struct __hip_bfloat16 {
    __hip_bfloat16() = default;
    __device__ constexpr __hip_bfloat16(__hip_bfloat16_raw __raw) : __x(__raw.x) {}
    template <class _Number, class = char[__is_arithmetic(_Number) ? 1 : -1]>
    __device__ __hip_bfloat16(_Number __value) : __x(__olc::round_to_bfloat16(float(__value))) {}
    __device__ operator __hip_bfloat16_raw() const { return {__x}; }
    __device__ operator float() const { return __olc::widen_bfloat16(__x); }

private:
    unsigned short __x;
};

struct alignas(4) __hip_bfloat162 {
    __hip_bfloat16 x, y;
};

__OLC_BFLOAT16_OPERATORS(__hip_bfloat16)

__device__ inline __hip_bfloat16 __float2bfloat16(float __x) { return __x; }
__device__ inline float __bfloat162float(__hip_bfloat16 __x) { return __x; }
__device__ inline __hip_bfloat16 __ushort_as_bfloat16(unsigned short __bits) { return __hip_bfloat16_raw{__bits}; }
__device__ inline unsigned short __bfloat16_as_ushort(__hip_bfloat16 __x) {
    return __x.operator __hip_bfloat16_raw().x;
}
__device__ inline __hip_bfloat162 __float22bfloat162_rn(float2 __x) { return {float(__x.x), float(__x.y)}; }
__device__ inline float2 __bfloat1622float2(__hip_bfloat162 __x) { return make_float2(__x.x, __x.y); }
__device__ inline __hip_bfloat162 __bfloat162bfloat162(__hip_bfloat16 __x) { return {__x, __x}; }
__device__ inline __hip_bfloat162 __halves2bfloat162(__hip_bfloat16 __x, __hip_bfloat16 __y) { return {__x, __y}; }
__device__ inline float __low2float(__hip_bfloat162 __x) { return __x.x; }
__device__ inline float __high2float(__hip_bfloat162 __x) { return __x.y; }
__device__ inline __hip_bfloat16 __low2bfloat16(__hip_bfloat162 __x) { return __x.x; }
__device__ inline __hip_bfloat16 __high2bfloat16(__hip_bfloat162 __x) { return __x.y; }

#define __OLC_UNARY(name)                                                                 \
    __device__ inline __hip_bfloat16 h##name(__hip_bfloat16 __x) { return name##f(__x); } \
    __device__ inline __hip_bfloat162 h2##name(__hip_bfloat162 __x) { return {h##name(__x.x), h##name(__x.y)}; }
__OLC_UNARY(ceil)
__OLC_UNARY(cos)
__OLC_UNARY(exp)
__OLC_UNARY(exp2)
__OLC_UNARY(exp10)
__OLC_UNARY(floor)
__OLC_UNARY(log)
__OLC_UNARY(log2)
__OLC_UNARY(log10)
__OLC_UNARY(rint)
__OLC_UNARY(rsqrt)
__OLC_UNARY(sin)
__OLC_UNARY(sqrt)
__OLC_UNARY(trunc)
#undef __OLC_UNARY

#define __OLC_BINARY(name, result)                                                                   \
    __device__ inline __hip_bfloat16 name(__hip_bfloat16 __x, __hip_bfloat16 __y) { return result; } \
    __device__ inline __hip_bfloat162 name##2(__hip_bfloat162 __x, __hip_bfloat162 __y) {            \
        return {name(__x.x, __y.x), name(__x.y, __y.y)};                                             \
    }
__OLC_BINARY(__hadd, __x + __y)
__OLC_BINARY(__hsub, __x - __y)
__OLC_BINARY(__hmul, __x* __y)
__OLC_BINARY(__hmin, fminf(__x, __y))
__OLC_BINARY(__hmax, fmaxf(__x, __y))
#undef __OLC_BINARY

#define __OLC_RELATION(name, op) \
    __device__ inline bool name(__hip_bfloat16 __x, __hip_bfloat16 __y) { return float(__x) op float(__y); }
__OLC_RELATION(__heq, ==)
__OLC_RELATION(__hlt, <)
__OLC_RELATION(__hle, <=)
__OLC_RELATION(__hgt, >)
__OLC_RELATION(__hge, >=)
#undef __OLC_RELATION

__device__ inline bool __hne(__hip_bfloat16 __x, __hip_bfloat16 __y) { return __hlt(__x, __y) || __hgt(__x, __y); }
__device__ inline bool __hisnan(__hip_bfloat16 __x) { return isnan(float(__x)); }
__device__ inline __hip_bfloat16 __hdiv(__hip_bfloat16 __x, __hip_bfloat16 __y) { return __x / __y; }
__device__ inline __hip_bfloat16 __hneg(__hip_bfloat16 __x) { return -__x; }
__device__ inline __hip_bfloat16 __habs(__hip_bfloat16 __x) { return fabsf(__x); }
__device__ inline __hip_bfloat16 __hfma(__hip_bfloat16 __x, __hip_bfloat16 __y, __hip_bfloat16 __z) {
    return fmaf(__x, __y, __z);
}
__device__ inline __hip_bfloat162 __hfma2(__hip_bfloat162 __x, __hip_bfloat162 __y, __hip_bfloat162 __z) {
    return {__hfma(__x.x, __y.x, __z.x), __hfma(__x.y, __y.y, __z.y)};
}
#endif

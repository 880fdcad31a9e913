#pragma once
// What the two bfloat16 types share where the vendor has no header for them. Both compute in float and round once.

namespace __olc {

__device__ inline float widen_bfloat16(unsigned short __bits) { return __uint_as_float(unsigned(__bits) << 16); }

/// A NaN must keep a bit of its fraction.
__device__ inline unsigned short truncate_to_bfloat16(float __value) {
    const unsigned __bits = __float_as_uint(__value);
    return __bits >> 16 | ((__bits & 0x7fffffff) > 0x7f800000 ? 0x40 : 0);
}

/// To the nearest, and ties to even.
__device__ inline unsigned short round_to_bfloat16(float __value) {
    const unsigned __bits = __float_as_uint(__value);
    if ((__bits & 0x7fffffff) > 0x7f800000) return truncate_to_bfloat16(__value);
    return (__bits + 0x7fff + (__bits >> 16 & 1)) >> 16;
}

}  // namespace __olc

// clang-format off
#define __OLC_BFLOAT16_ARITHMETIC(type, op)                                                         \
    __device__ inline type operator op(type __x, type __y) { return type(float(__x) op float(__y)); } \
    __device__ inline type& operator op##=(type& __x, type __y) { return __x = __x op __y; }

#define __OLC_BFLOAT16_OPERATORS(type)                                            \
    __OLC_BFLOAT16_ARITHMETIC(type, +)                                            \
    __OLC_BFLOAT16_ARITHMETIC(type, -)                                            \
    __OLC_BFLOAT16_ARITHMETIC(type, *)                                            \
    __OLC_BFLOAT16_ARITHMETIC(type, /)                                            \
    __device__ inline type operator+(type __x) { return __x; }                    \
    __device__ inline type operator-(type __x) { return type(-float(__x)); }
// clang-format on

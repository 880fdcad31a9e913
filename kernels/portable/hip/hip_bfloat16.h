#pragma once
// HIP's older bfloat16, for storage. A hipRTC that has it built in defines this macro.
#ifndef _HIP_BFLOAT16_H_
#include <hip/__bfloat16_bits.h>

struct hip_bfloat16 {
    enum truncate_t { truncate };

    unsigned short data;

    hip_bfloat16() = default;
    explicit __device__ hip_bfloat16(float __value) : data(__olc::round_to_bfloat16(__value)) {}
    __device__ hip_bfloat16(float __value, truncate_t) : data(__olc::truncate_to_bfloat16(__value)) {}
    __device__ operator float() const { return __olc::widen_bfloat16(data); }
    __device__ hip_bfloat16& operator=(const float& __value) { return *this = hip_bfloat16(__value); }
    static __device__ hip_bfloat16 round_to_bfloat16(float __value) { return hip_bfloat16(__value); }
};

__OLC_BFLOAT16_OPERATORS(hip_bfloat16)
#endif

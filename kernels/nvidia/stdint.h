#pragma once
#include <cuda/std/cstdint>

// libcu++ has declared these narrower than an x86-64 host has them, and a struct must mean the same on both sides.
typedef long __olc_int_fast_t;
typedef unsigned long __olc_uint_fast_t;
namespace cuda {
namespace std {
using ::__olc_int_fast_t;
using ::__olc_uint_fast_t;
}  // namespace std
}  // namespace cuda
#define int_fast16_t __olc_int_fast_t
#define int_fast32_t __olc_int_fast_t
#define uint_fast16_t __olc_uint_fast_t
#define uint_fast32_t __olc_uint_fast_t

#undef INT_FAST16_MIN
#define INT_FAST16_MIN INT64_MIN
#undef INT_FAST16_MAX
#define INT_FAST16_MAX INT64_MAX
#undef UINT_FAST16_MAX
#define UINT_FAST16_MAX UINT64_MAX
#undef INT_FAST32_MIN
#define INT_FAST32_MIN INT64_MIN
#undef INT_FAST32_MAX
#define INT_FAST32_MAX INT64_MAX
#undef UINT_FAST32_MAX
#define UINT_FAST32_MAX UINT64_MAX

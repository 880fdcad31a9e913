#pragma once
// Both built-in headers have the functions.

typedef float float_t;
typedef double double_t;

#ifndef __CUDACC_RTC__
#define __OLC_INFINITY __builtin_huge_valf()
#define __OLC_NAN __builtin_nanf("")
#elif __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1208
#ifdef __OLC_STANDARD_LIBRARY
#include <cuda/std/cmath>
#endif
#define __OLC_INFINITY __int_as_float(0x7f800000)
#define __OLC_NAN __int_as_float(0x7fc00000)
#else
#define __OLC_INFINITY __builtin_bit_cast(float, 0x7f800000)
#define __OLC_NAN __builtin_bit_cast(float, 0x7fc00000)
// These are no macros here, because libcu++ defines its own whether they exist or not.
#define __OLC_HAS_CONSTANTS
#if !defined(INFINITY) && !defined(NAN)
constexpr float INFINITY = __OLC_INFINITY, NAN = __OLC_NAN;
#endif
#endif

#if !defined(INFINITY) && !defined(__OLC_HAS_CONSTANTS)
#define INFINITY __OLC_INFINITY
#endif
#if !defined(NAN) && !defined(__OLC_HAS_CONSTANTS)
#define NAN __OLC_NAN
#endif
#ifndef HUGE_VAL
#define HUGE_VAL double(__OLC_INFINITY)
#define HUGE_VALF __OLC_INFINITY
#endif

#ifndef FP_NAN
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#endif

#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif
#ifndef M_E
#define M_E 2.7182818284590452354
#endif
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

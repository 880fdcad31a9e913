#pragma once

#include <hip/hip_fp16.h>

#include <olc/device/limits.hpp>

/// One name for each function, for half, float and double. Half is computed in float and rounded once.
namespace olc::device {

/// A value in the type that it is computed in: float for half, else its own.
template <class T>
__device__ __forceinline__ T widen(T x) {
    return x;
}
__device__ __forceinline__ float widen(__half x) { return __half2float(x); }

template <class T>
using wide_t = decltype(widen(T()));

#define OLC_UNARY_FUNCTION(name, c_name)                                      \
    __device__ __forceinline__ float name(float x) { return ::c_name##f(x); } \
    __device__ __forceinline__ double name(double x) { return ::c_name(x); }  \
    __device__ __forceinline__ __half name(__half x) { return __float2half(name(widen(x))); }

OLC_UNARY_FUNCTION(abs, fabs)
OLC_UNARY_FUNCTION(round, round)
OLC_UNARY_FUNCTION(ceil, ceil)
OLC_UNARY_FUNCTION(floor, floor)
OLC_UNARY_FUNCTION(sqrt, sqrt)
OLC_UNARY_FUNCTION(rsqrt, rsqrt)
OLC_UNARY_FUNCTION(exp, exp)
OLC_UNARY_FUNCTION(expm1, expm1)
OLC_UNARY_FUNCTION(log, log)
OLC_UNARY_FUNCTION(log1p, log1p)
OLC_UNARY_FUNCTION(cos, cos)
OLC_UNARY_FUNCTION(sin, sin)
OLC_UNARY_FUNCTION(tan, tan)
OLC_UNARY_FUNCTION(acos, acos)
OLC_UNARY_FUNCTION(asin, asin)
OLC_UNARY_FUNCTION(atan, atan)
OLC_UNARY_FUNCTION(cosh, cosh)
OLC_UNARY_FUNCTION(sinh, sinh)
OLC_UNARY_FUNCTION(tanh, tanh)
OLC_UNARY_FUNCTION(acosh, acosh)
OLC_UNARY_FUNCTION(asinh, asinh)
OLC_UNARY_FUNCTION(atanh, atanh)
OLC_UNARY_FUNCTION(erf, erf)
OLC_UNARY_FUNCTION(erfinv, erfinv)

#undef OLC_UNARY_FUNCTION

template <class T>
__device__ __forceinline__ bool isnan(T x) {
    return widen(x) != widen(x);
}
template <class T>
__device__ __forceinline__ bool isinf(T x) {
    return abs(widen(x)) == limits<wide_t<T>>::infinity();
}
template <class T>
__device__ __forceinline__ bool isfinite(T x) {
    return abs(widen(x)) < limits<wide_t<T>>::infinity();
}

namespace detail {

template <class X, class Y>
struct common {
    using type = decltype(wide_t<X>() + wide_t<Y>());
};
template <class T>
struct common<T, T> {
    using type = T;
};

__device__ __forceinline__ float mod(float x, float y) { return ::fmodf(x, y); }
__device__ __forceinline__ double mod(double x, double y) { return ::fmod(x, y); }
__device__ __forceinline__ float pow(float x, float y) { return ::powf(x, y); }
__device__ __forceinline__ double pow(double x, double y) { return ::pow(x, y); }

}  // namespace detail

/// The type of a binary function's result. Mixed arguments convert as in arithmetic, so that max(x, 0) works.
template <class X, class Y>
using common_t = typename detail::common<X, Y>::type;

namespace detail {

/// NaN if either is NaN, unlike fmin and fmax, which would hide it.
struct min_function {
    template <class X, class Y, class T = common_t<X, Y>>
    __device__ __forceinline__ T operator()(X x, Y y) const {
        return widen(x) < widen(y) || isnan(widen(x)) ? T(x) : T(y);
    }
};
struct max_function {
    template <class X, class Y, class T = common_t<X, Y>>
    __device__ __forceinline__ T operator()(X x, Y y) const {
        return widen(x) > widen(y) || isnan(widen(x)) ? T(x) : T(y);
    }
};

/// The remainder with the sign of x, as fmod.
struct mod_function {
    template <class X, class Y, class T = common_t<X, Y>>
    __device__ __forceinline__ T operator()(X x, Y y) const {
        return T(mod(wide_t<T>(widen(x)), wide_t<T>(widen(y))));
    }
};
struct pow_function {
    template <class X, class Y, class T = common_t<X, Y>>
    __device__ __forceinline__ T operator()(X x, Y y) const {
        return T(pow(wide_t<T>(widen(x)), wide_t<T>(widen(y))));
    }
};

}  // namespace detail

// Objects, so that a call does not also search its arguments' namespaces. That of __half is the global one, where HIP
// has templates of these names that do not compile for it.
inline constexpr detail::min_function min{};
inline constexpr detail::max_function max{};
inline constexpr detail::mod_function mod{};
inline constexpr detail::pow_function pow{};

}  // namespace olc::device

#pragma once

#include <cmath>

#include "test/emulator/numbers.hpp"

/// Floating-point operations that several families share.
namespace emulator {

/// The type in which T's arithmetic gives the right result after one more rounding.
template <class T>
using Computed = std::conditional_t<std::is_same_v<T, f16>, f64, T>;

template <class T>
T Fma(T a, T b, T c) {
    return std::fma(Computed<T>(a), Computed<T>(b), Computed<T>(c));
}

/// These ignore a NaN, and put -0 below +0.
template <class T>
T Least(T a, T b) {
    return std::isnan(f64{b}) || a < b || (a == b && std::signbit(f64{a})) ? a : b;
}
template <class T>
T Greatest(T a, T b) {
    return std::isnan(f64{b}) || a > b || (a == b && !std::signbit(f64{a})) ? a : b;
}

}  // namespace emulator

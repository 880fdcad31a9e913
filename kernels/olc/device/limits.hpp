#pragma once

#include <hip/hip_fp16.h>

#include <olc/device/bits.hpp>

namespace olc::device {

/// As std::numeric_limits: min() is the smallest positive normal number, and lowest() is -max().
template <class T>
struct limits;

namespace detail {

/// The limits of an IEEE 754 format follow from the width of its fraction.
template <class T, class Bits, int FractionBits>
class ieee_limits {
    static constexpr Bits sign = Bits(1) << (8 * sizeof(Bits) - 1);
    static constexpr Bits exponent_step = Bits(1) << FractionBits;
    static constexpr Bits exponent_mask = sign - exponent_step;
    static constexpr Bits one = sign / 2 - exponent_step;

    __device__ static T from(Bits bits) { return bit_cast<T>(bits); }

public:
    __device__ static T min() { return from(exponent_step); }
    __device__ static T max() { return from(exponent_mask - 1); }
    __device__ static T lowest() { return from(sign | (exponent_mask - 1)); }
    __device__ static T epsilon() { return from(one - FractionBits * exponent_step); }
    __device__ static T infinity() { return from(exponent_mask); }
};

}  // namespace detail

template <>
struct limits<__half> : detail::ieee_limits<__half, unsigned short, 10> {};
template <>
struct limits<float> : detail::ieee_limits<float, unsigned, 23> {};
template <>
struct limits<double> : detail::ieee_limits<double, unsigned long long, 52> {};

}  // namespace olc::device

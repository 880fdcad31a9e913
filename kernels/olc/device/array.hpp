#pragma once

#include <hip/hip_runtime.h>

namespace olc::device {

/// N values in a row. An aggregate with the layout of the host's std::array, so it can be a kernel's argument.
template <class T, int N>
struct array {
    static_assert(N > 0, "an array needs at least one element");
    T values[N];

    __device__ static constexpr int size() { return N; }
    __device__ constexpr T& operator[](int index) { return values[index]; }
    __device__ constexpr const T& operator[](int index) const { return values[index]; }
    __device__ constexpr T* data() { return values; }
    __device__ constexpr const T* data() const { return values; }
    __device__ constexpr T* begin() { return values; }
    __device__ constexpr const T* begin() const { return values; }
    __device__ constexpr T* end() { return values + N; }
    __device__ constexpr const T* end() const { return values + N; }
};

}  // namespace olc::device

#pragma once

#include <olc/device/array.hpp>
#include <olc/ops/arguments.hpp>

namespace olc::kernels {

using device::array;

/// Indices and offsets are 32 bits wide where they fit, since 64-bit products cost several instructions.
template <int Bits>
struct indexing;

template <>
struct indexing<32> {
    using index = unsigned;
    using offset = int;
    __device__ static index high_half(index x, index y) { return __umulhi(x, y); }
};

template <>
struct indexing<64> {
    using index = unsigned long long;
    using offset = long long;
    __device__ static index high_half(index x, index y) { return __umul64hi(x, y); }
};

/// Divides `number` in place, and returns the remainder.
template <class Indexing, class Index>
__device__ __forceinline__ Index divide(Index& number, const divisor& by) {
    const Index quotient = (Indexing::high_half(number, Index(by.multiplier)) + number) >> by.shift;
    const Index remainder = number - quotient * Index(by.value);
    number = quotient;
    return remainder;
}

/// Where each operand has the point of that number. Offsets that the caller does not use cost nothing.
template <class Indexing, int Rank>
__device__ __forceinline__ auto locate(const walk<Rank>& shape, typename Indexing::index point) {
    using offset = typename Indexing::offset;
    array<offset, max_operands> offsets = {};
#pragma unroll
    for (int dimension = 0; dimension < Rank; ++dimension) {
        const axis& along = shape.axes[dimension];
        const offset position = dimension + 1 < Rank ? divide<Indexing>(point, along.extent) : point;
#pragma unroll
        for (int operand = 0; operand < max_operands; ++operand) {
            offsets[operand] += position * offset(along.stride[operand]);
        }
    }
    return offsets;
}

}  // namespace olc::kernels

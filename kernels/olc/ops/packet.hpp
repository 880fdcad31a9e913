#pragma once

#include <olc/device/bits.hpp>

namespace olc::kernels {

/// A type that the hardware loads and stores with one instruction.
template <int Bytes>
struct word_of;
template <>
struct word_of<1> {
    using type = unsigned char;
};
template <>
struct word_of<2> {
    using type = unsigned short;
};
template <>
struct word_of<4> {
    using type = unsigned;
};
template <>
struct word_of<8> {
    using type = unsigned long long;
};
template <>
struct word_of<16> {
#ifdef __CUDACC_RTC__
    using type = uint4;
#else
    // With a structure or a vector type here, clang leaves some packets in scratch memory.
    using type = unsigned __int128;
#endif
};

template <int Bytes>
using word = typename word_of<Bytes>::type;

/// Width neighbouring elements. If their address is Aligned to the whole packet, they move as one word.
template <class T, int Width>
struct packet {
    T values[Width];

    template <bool Aligned = true>
    __device__ __forceinline__ void load(const T* from) {
        if constexpr (Aligned && Width > 1) {
            const auto bits = *reinterpret_cast<const word<sizeof(values)>*>(from);
            device::copy_bytes(values, &bits, sizeof(values));
        } else {
#pragma unroll
            for (int lane = 0; lane < Width; ++lane) values[lane] = from[lane];
        }
    }

    template <bool Aligned = true>
    __device__ __forceinline__ void store(T* to) const {
        if constexpr (Aligned && Width > 1) {
            *reinterpret_cast<word<sizeof(values)>*>(to) = device::bit_cast<word<sizeof(values)>>(values);
        } else {
#pragma unroll
            for (int lane = 0; lane < Width; ++lane) to[lane] = values[lane];
        }
    }
};

}  // namespace olc::kernels

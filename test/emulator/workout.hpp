// Plain C++ that both the host's compiler and hipRTC build, and that reaches instructions which the kernel library
// does not. It has no `#pragma once`, because for hipRTC it is the start of a main file.
#ifndef __HIP_DEVICE_COMPILE__
#define OLC_WORKOUT inline
#else
#define OLC_WORKOUT __device__ __attribute__((noinline))
#endif

namespace workout {

using Word = unsigned long long;

struct Results {
    Word values[65];
};

template <class Unsigned, class Signed>
OLC_WORKOUT Word* Integers(Word* out, Unsigned a, Unsigned b) {
    constexpr unsigned kBits = 8 * sizeof(Unsigned);
    const auto x = static_cast<Signed>(a), y = static_cast<Signed>(b);
    const unsigned by = b % kBits;
    const Unsigned sum = a + b;
    *out++ = static_cast<Unsigned>(Word{a} * b + a);
    *out++ = a / (b | 1);
    *out++ = a % (b >> by | 1);
    *out++ = x / (y | 1) % (y >> by | 1);
    *out++ = static_cast<Unsigned>(a << by | a >> (kBits - by) % kBits);
    *out++ = x >> by;
    *out++ = static_cast<Unsigned>(x < y ? x : y);
    *out++ = a > b ? a - b : 0;
    *out++ = sum < a ? static_cast<Unsigned>(~Unsigned{0}) : sum;
    *out++ = x < -5 ? -5 : (x > 99 ? 99 : x);
    *out++ = (a & 0x5a) | (b & ~Unsigned{0x5a});
    *out++ = __builtin_popcountll(a) + __builtin_clzll(a | 1) + 64 * __builtin_ctzll(b | Word{1} << (kBits - 1));
    *out++ = __builtin_bswap64(a);
    *out++ = static_cast<long long>(Word{a} << 53) >> 56;
    *out++ = static_cast<long long>(static_cast<double>(x) / 8);
    *out++ = static_cast<Word>(static_cast<float>(a) / 4);
    return out;
}

/// Indexing by a run-time value puts the array in scratch.
OLC_WORKOUT Word Shuffled(Word seed) {
    unsigned short cells[40];
    for (unsigned index = 0; index < 40; ++index) cells[index] = seed >> index;
    for (unsigned step = 0; step < 9; ++step) cells[(seed >> step) % 40] += cells[(seed >> 2 * step) % 37];
    Word digest = 0;
    for (const unsigned short cell : cells) digest = digest * 31 + cell;
    return digest;
}

OLC_WORKOUT void Run(Results& results, Word a, Word b) {
    Word* out = Integers<unsigned char, signed char>(results.values, a, b);
    out = Integers<unsigned short, short>(out, a, b);
    out = Integers<unsigned, int>(out, a, b);
    out = Integers<Word, long long>(out, a, b);
    *out = Shuffled(a);
}

}  // namespace workout

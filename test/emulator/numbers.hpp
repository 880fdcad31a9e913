#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <type_traits>

/// The types that instructions work on, named as the mnemonics name them.
namespace emulator {

using u8 = std::uint8_t;
using i8 = std::int8_t;
using u16 = std::uint16_t;
using i16 = std::int16_t;
using u32 = std::uint32_t;
using i32 = std::int32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;
using f32 = float;
using f64 = double;

/// IEEE half. Arithmetic happens in double, and converting back rounds once, to nearest even.
struct f16 {
    f16() = default;
    f16(f64 value);
    operator f64() const;

    u16 bits;
};

template <class T>
inline constexpr bool kIsReal = !std::is_integral_v<T>;
template <class T>
inline constexpr unsigned kWidth = 8 * sizeof(T);
template <class T>
inline constexpr int kMantissaBits = sizeof(T) == 2 ? 10 : (sizeof(T) == 4 ? 23 : 52);

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 8, u64, std::conditional_t<sizeof(T) == 4, u32, u16>>;

template <class T>
BitsOf<T> ToBits(T value) {
    return std::bit_cast<BitsOf<T>>(value);
}
template <class T>
T FromBits(u64 bits) {
    return std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
}

/// `_f32`, `_u16` and so on.
template <class T>
std::string Suffix() {
    return (kIsReal<T> ? "_f" : (std::is_signed_v<T> ? "_i" : "_u")) + std::to_string(kWidth<T>);
}
/// `_b32` and so on, for instructions that care only for the width.
template <class T>
std::string BitsSuffix() {
    return "_b" + std::to_string(kWidth<T>);
}

constexpr u64 LowBits(unsigned count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }

/// `width` bits from `offset`, extended with their sign if T has one.
template <class T>
T BitField(T value, unsigned offset, unsigned width) {
    if (width == 0) return 0;
    const u64 field = static_cast<u64>(value >> offset) & LowBits(width);
    const bool negative = std::is_signed_v<T> && width < 64 && (field >> (width - 1)) != 0;
    return static_cast<T>(negative ? field | ~LowBits(width) : field);
}

template <class T>
T Reversed(T value) {
    T result = 0;
    for (unsigned bit = 0; bit < kWidth<T>; ++bit) result = result << 1 | (value >> bit & 1);
    return result;
}

/// These give -1 where no bit qualifies. For a signed value, the first is the highest bit that differs from the sign.
template <class T>
i32 FirstBitFromTop(T value) {
    const BitsOf<T> bits = std::is_signed_v<T> && ToBits(value) >> (kWidth<T> - 1) ? ~value : value;
    return bits ? std::countl_zero(bits) : -1;
}
template <class T>
i32 FirstBitFromBottom(T value) {
    return value ? std::countr_zero(value) : -1;
}

}  // namespace emulator

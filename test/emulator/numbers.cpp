#include "test/emulator/numbers.hpp"

#include <algorithm>
#include <cmath>

namespace emulator {
namespace {

constexpr u16 kSign = 0x8000, kInfinity = 0x7c00, kQuietNan = 0x7e00;
constexpr int kLowestExponent = -14, kFractionBits = kMantissaBits<f16>;

u16 MagnitudeBits(f64 magnitude) {
    if (std::isnan(magnitude)) return kQuietNan;
    if (magnitude >= 0x1p16) return kInfinity;
    const int exponent = magnitude < 0x1p-14 ? kLowestExponent : std::ilogb(magnitude);
    // The leading one, and a carry from rounding, add themselves to the exponent's field.
    const auto units = static_cast<int>(std::nearbyint(std::ldexp(magnitude, kFractionBits - exponent)));
    return ((exponent - kLowestExponent) << kFractionBits) + units;
}

}  // namespace

f16::f16(f64 value) : bits(MagnitudeBits(std::abs(value)) | (std::signbit(value) ? kSign : 0)) {}

f16::operator f64() const {
    const u32 magnitude = bits & ~kSign;
    // In a float's fields the same bits differ only by the exponent's bias, denormals included.
    const f64 finite = f64{FromBits<f32>(magnitude << (kMantissaBits<f32> - kFractionBits))} * 0x1p112;
    const f64 value = magnitude < kInfinity ? finite : (magnitude == kInfinity ? INFINITY : NAN);
    return bits & kSign ? -value : value;
}

}  // namespace emulator

#include "test/ops/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace olc::test {
namespace {

constexpr int kHalfSign = 0x8000, kHalfInfinity = 0x7c00, kHalfNan = 0x7e00, kHalfStep = 0x400;

Exact FromHalf(std::uint16_t bits) {
    const int magnitude = bits & ~kHalfSign, exponent = std::max(1, magnitude / kHalfStep);
    const Exact finite = std::ldexp(Exact(magnitude - (exponent - 1) * kHalfStep), exponent - 25);
    const Exact value = magnitude > kHalfInfinity ? NAN : magnitude == kHalfInfinity ? INFINITY : finite;
    return (bits & kHalfSign) != 0 ? -value : value;
}

std::uint16_t ToHalf(Exact value) {
    if (std::isnan(value)) return kHalfNan;
    const int sign = std::signbit(value) ? kHalfSign : 0;
    if (std::isinf(value)) return sign | kHalfInfinity;
    const int exponent = std::max(-14, std::ilogb(value));
    return sign | ((exponent + 14) * kHalfStep + static_cast<int>(std::ldexp(std::abs(value), 10 - exponent)));
}

template <class Stored>
Stored Load(const char* bytes) {
    Stored value;
    std::memcpy(&value, bytes, sizeof(value));
    return value;
}

std::vector<char> Encode(const Format& format, const Exacts& values) {
    std::vector<char> bytes(values.size() * format.element.size);
    char* next = bytes.data();
    const auto store = [&](auto value) { next = std::copy_n(reinterpret_cast<char*>(&value), sizeof(value), next); };
    for (const Exact value : values) {
        switch (format.element.type) {
            case ops::Type::Half: store(ToHalf(value)); break;
            case ops::Type::Float: store(static_cast<float>(value)); break;
            default: store(static_cast<double>(value));
        }
    }
    return bytes;
}

}  // namespace

Exact Format::Epsilon() const { return std::ldexp(Exact(1), 1 - digits); }
Exact Format::Smallest() const { return std::ldexp(Exact(1), min_exponent); }
Exact Format::Largest() const { return std::ldexp(2 - Epsilon(), max_exponent); }
Format Format::Wide() const { return element.type == ops::Type::Half ? FloatFormat() : *this; }

Exact Format::Round(Exact value) const {
    if (!std::isfinite(value)) return value;
    const int last_place = std::max(min_exponent, std::ilogb(value)) + 1 - digits;
    const Exact rounded = std::ldexp(std::nearbyint(std::ldexp(value, -last_place)), last_place);
    return std::abs(rounded) > Largest() ? rounded * INFINITY : rounded;
}

bool Format::Near(Exact actual, Exact expected, Exact epsilons, Exact scale) const {
    if (std::isnan(expected)) return std::isnan(actual);
    if (std::isinf(Round(expected))) return actual == Round(expected);
    return std::abs(actual - expected) <= epsilons * Epsilon() * std::max(scale, Smallest());
}

Format HalfFormat() { return {"__half", ops::Element::Of<ops::Half>(), 11, -14, 15}; }
Format FloatFormat() { return {"float", ops::Element::Of<float>(), 24, -126, 127}; }
Format DoubleFormat() { return {"double", ops::Element::Of<double>(), 53, -1022, 1023}; }
std::vector<Format> AllFormats() { return {HalfFormat(), FloatFormat(), DoubleFormat()}; }

std::string FormatName(const testing::TestParamInfo<Format>& info) {
    return info.param.name.substr(info.param.name.find_first_not_of('_'));
}

Exacts RandomNumbers(Random& random, const Format& format, std::size_t count, Exact low, Exact high) {
    std::uniform_real_distribution<double> uniform(low, high);
    Exacts values(count);
    for (Exact& value : values) value = format.Round(uniform(random));
    return values;
}

DeviceNumbers::DeviceNumbers(const Handle& handle, const Format& format, const Exacts& values)
    : format_(format), initial_(values), bytes_(handle, Encode(format, values)) {}

Exacts DeviceNumbers::Read() const {
    const auto bytes = bytes_.ToVector();
    Exacts values(initial_.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        const char* const at = &bytes[index * format_.element.size];
        switch (format_.element.type) {
            case ops::Type::Half: values[index] = FromHalf(Load<std::uint16_t>(at)); break;
            case ops::Type::Float: values[index] = Load<float>(at); break;
            default: values[index] = Load<double>(at);
        }
    }
    return values;
}

testing::AssertionResult AllNear(const Format& format, const Exacts& actual, const Exacts& expected, Exact epsilons,
                                 Exact floor) {
    if (actual.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
    for (std::size_t index = 0; index < actual.size(); ++index) {
        if (actual[index] == expected[index]) continue;
        if (format.Near(actual[index], expected[index], epsilons, std::max(floor, std::abs(expected[index])))) continue;
        return testing::AssertionFailure()
               << "element " << index << " is " << actual[index] << ", not " << expected[index];
    }
    return testing::AssertionSuccess();
}

}  // namespace olc::test

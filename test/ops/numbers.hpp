#pragma once

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <olc/buffer.hpp>

#include "test/ops/layouts.hpp"

namespace olc::test {

/// References are computed in this, which is wider than any type under test.
using Exact = long double;
using Exacts = std::vector<Exact>;

/// Half, float or double, as a value, so that one test serves all three.
struct Format {
    std::string name;  ///< in device code
    ops::Element element;
    int digits, min_exponent, max_exponent;

    Exact Epsilon() const;
    Exact Smallest() const;
    Exact Largest() const;
    /// To nearest, ties to even.
    Exact Round(Exact value) const;
    /// What it is computed and accumulated in.
    Format Wide() const;
    /// Whether `actual` is within `epsilons` of `expected`, relative to `scale`, or is the same NaN or infinity.
    bool Near(Exact actual, Exact expected, Exact epsilons, Exact scale) const;

    friend std::ostream& operator<<(std::ostream& stream, const Format& format) { return stream << format.name; }
};

Format HalfFormat();
Format FloatFormat();
Format DoubleFormat();
std::vector<Format> AllFormats();
std::string FormatName(const testing::TestParamInfo<Format>& info);

/// Uniform, and exactly representable.
Exacts RandomNumbers(Random& random, const Format& format, std::size_t count, Exact low = -1, Exact high = 1);

/// Numbers of one format on the device, with a copy of what they were at first.
class DeviceNumbers {
public:
    DeviceNumbers(const Handle& handle, const Format& format, const Exacts& values);

    Exacts Read() const;
    const Exacts& Initial() const { return initial_; }
    void* At(std::int64_t index = 0) { return bytes_.Data() + index * format_.element.size; }
    ops::View View(const Placement& placement) { return {At(placement.start), format_.element, placement.layout}; }
    ops::View Whole() { return {At(), format_.element, ops::Layout({static_cast<std::int64_t>(initial_.size())})}; }

private:
    Format format_;
    Exacts initial_;
    Buffer<char> bytes_;
};

/// Compares with Format::Near, relative to the larger of `floor` and each expected value, and names the first miss.
testing::AssertionResult AllNear(const Format& format, const Exacts& actual, const Exacts& expected, Exact epsilons,
                                 Exact floor = 0);

}  // namespace olc::test

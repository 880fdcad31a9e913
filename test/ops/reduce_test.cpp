#include <cmath>

#include <olc/reduce.hpp>

#include "test/ops/fixture.hpp"

namespace olc::test {
namespace {

using ops::Layout;
using ops::Reduction;

class Reduce : public ForEachFormat {
protected:
    void Check(const Placement& x, const Placement& y) {
        SCOPED_TRACE(Describe(x.layout) + ", " + Describe(y.layout));
        auto xs = Randoms(x.size), ys = Randoms(y.size);
        Exact sum = 0, dot = 0, lowest = INFINITY, highest = -INFINITY;
        const auto x_places = x.Places(), y_places = y.Places();
        for (std::size_t index = 0; index < x_places.size(); ++index) {
            const Exact value = xs.Initial()[x_places[index]];
            sum += value;
            dot += value * ys.Initial()[y_places[index]];
            lowest = std::min(lowest, value);
            highest = std::max(highest, value);
        }
        // Tight enough that one element lost or counted twice shows.
        const Exacts sums{ops::Reduce(Gpu(), Reduction::Sum, xs.View(x)), ops::Dot(Gpu(), xs.View(x), ys.View(y))};
        EXPECT_TRUE(AllNear(format_.Wide(), sums, {sum, dot}, 16, std::sqrt(Exact(x_places.size()))));
        EXPECT_EQ(ops::Reduce(Gpu(), Reduction::Min, xs.View(x)), lowest);
        EXPECT_EQ(ops::Reduce(Gpu(), Reduction::Max, xs.View(x)), highest);
    }
};

TEST_P(Reduce, VectorsOfAnyLengthAndAlignment) {
    for (const std::int64_t size : {0, 1, 5, 8, 1000, 4097, 8193, 70001, 1000003}) {
        const auto aligned = Placement::Of(Layout({size}));
        Check(aligned, aligned);
        Check(Placement::Of(Layout({size}), 1), aligned);
    }
}

TEST_P(Reduce, MatricesAndRandomStrides) {
    for (const int leading : {136, 131}) {
        Check(Placement::Of(Layout::ColumnMajor(128, 301, leading)), Placement::Of(Layout::ColumnMajor(128, 301, 128)));
    }
    for (int round = 0; round < 12; ++round) {
        const auto extents = RandomExtents(random_, 30000);
        Check(RandomPlacement(random_, extents, true), RandomPlacement(random_, extents, true));
    }
}

TEST_P(Reduce, NanAndInfinityAreNotLost) {
    constexpr std::size_t kSize = 50003;
    for (const std::size_t place : {std::size_t{0}, kSize / 2, kSize - 1}) {
        for (const Exact special : {Exact(NAN), Exact(INFINITY), -Exact(INFINITY)}) {
            Exacts values(kSize, 1);
            values[place] = special;
            auto x = Upload(values);
            const Exacts results{ops::Reduce(Gpu(), Reduction::Sum, x.Whole()),
                                 ops::Reduce(Gpu(), Reduction::Min, x.Whole()),
                                 ops::Reduce(Gpu(), Reduction::Max, x.Whole()), ops::Dot(Gpu(), x.Whole(), x.Whole())};
            EXPECT_TRUE(AllNear(format_, results,
                                {special, special > 1 ? 1 : special, special < 1 ? 1 : special, special * special}, 0));
        }
    }
}

TEST_P(Reduce, GivesTheSameBitsEachTimeAndAtAnyAddress) {
    const auto values = RandomNumbers(random_, format_, 700001);
    const double first = ops::Reduce(Gpu(), Reduction::Sum, Upload(values).Whole());
    for (const std::int64_t shift : {0, 1, 2, 5}) {
        Exacts shifted(shift);
        shifted.insert(shifted.end(), values.begin(), values.end());
        auto x = Upload(shifted);
        const auto view = x.View({Layout({700001}), shift, 0});
        for (int run = 0; run < 10; ++run) EXPECT_EQ(ops::Reduce(Gpu(), Reduction::Sum, view), first);
    }
}

INSTANTIATE_TEST_SUITE_P(Gpu, Reduce, testing::ValuesIn(AllFormats()), FormatName);

TEST_F(Operations, HalfSumsReachADeviceFloatBeyondHalfsRange) {
    format_ = HalfFormat();
    auto x = Upload(Exacts(100001, 3));
    Buffer<float> results(Gpu(), 2);
    ops::Reduce(Gpu(), Reduction::Sum, x.Whole(), results.Data());
    ops::Dot(Gpu(), x.Whole(), x.Whole(), results.Data() + 1);
    EXPECT_EQ(results.ToVector(), (std::vector<float>{300003, 900009}));

    Buffer<double> wrong(Gpu(), 1);
    const auto error = [&](ops::Result result) {
        return ErrorOf([&] { ops::Reduce(Gpu(), Reduction::Sum, x.Whole(), result); });
    };
    EXPECT_THAT(error(wrong.Data()), testing::HasSubstr("a float for float and half inputs"));
    EXPECT_EQ(error(static_cast<float*>(nullptr)), "the result is a null pointer");
}

}  // namespace
}  // namespace olc::test

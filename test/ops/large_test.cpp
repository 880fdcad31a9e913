#include <olc/copy_tensor.hpp>
#include <olc/entrywise.hpp>
#include <olc/fused_cg.hpp>
#include <olc/reduce.hpp>

#include "test/ops/fixture.hpp"

namespace olc::test {
namespace {

using ops::Reduction;

// Element i holds i % kPeriod. That is prime, so an index that wraps at a power of two reads the wrong value.
constexpr std::int64_t kPeriod = 251, kRows = 46349, kColumns = 46351, kCount = kRows * kColumns;
static_assert(kCount > std::int64_t{1} << 31);
// Each thread adds up 2,048 terms in float, and whole numbers do not round evenly up and down.
constexpr double kTolerance = 2048 * 0x1p-24 / 4;

class Large : public Operations {
protected:
    void SetUp() override {
        Operations::SetUp();
        if (IsSkipped() || HasFatalFailure()) return;
        if (Gpu().GetAvailableMemory() < 3 * kCount * sizeof(float)) GTEST_SKIP() << "needs 24 GiB of free GPU memory";
        x_ = Buffer<float>(Gpu(), kCount);
        y_ = Buffer<float>(Gpu(), kCount);
        std::vector<float> period(kPeriod);
        for (std::int64_t index = 0; index < kPeriod; ++index) period[index] = static_cast<float>(index);
        x_.CopyFrom(period.data(), kPeriod);
        for (std::int64_t done = kPeriod; done < kCount; done *= 2)
            x_.CopyFrom(x_.Data(), std::min(done, kCount - done), done);
        y_.Fill(-1);
    }

    void TearDown() override {
        if (x_.Size() == 0) return;
        x_ = {};
        y_ = {};
        Gpu().GetPool().Trim();
    }

    static ops::View Whole(Buffer<float>& buffer) { return ops::Vector(buffer.Data(), kCount); }

    /// The sum of term(value) over all elements.
    static double Total(double (*term)(double)) {
        Exact total = 0;
        for (std::int64_t value = 0; value < kPeriod; ++value) {
            const std::int64_t occurrences = (kCount - value + kPeriod - 1) / kPeriod;
            total += term(static_cast<double>(value)) * Exact(occurrences);
        }
        return static_cast<double>(total);
    }

    /// Compares windows at both ends, across 2^31 and at random places.
    void ExpectElements(const Buffer<float>& buffer, const std::function<std::int64_t(std::int64_t)>& expected) {
        constexpr std::int64_t kWindow = 5000;
        Integers starts{0, (std::int64_t{1} << 31) - kWindow / 2, kCount - kWindow};
        while (starts.size() < 50) starts.push_back(Between(random_, 0, kCount - kWindow));
        std::vector<float> window(kWindow);
        for (const auto start : starts) {
            buffer.CopyTo(window.data(), kWindow, start);
            Gpu().Finish();
            for (std::int64_t at = 0; at < kWindow; ++at) ASSERT_EQ(window[at], expected(start + at)) << start + at;
        }
    }

    Buffer<float> x_, y_;
};

TEST_F(Large, Entrywise) {
    ops::Apply(Gpu(), "scale", Whole(x_), Whole(y_), {2});
    ExpectElements(y_, [](std::int64_t at) { return 2 * (at % kPeriod); });
    const auto all_but_a_row = ops::Matrix(y_.Data(), kRows - 1, kColumns, kRows);
    ops::Apply(Gpu(), "negate", all_but_a_row, all_but_a_row);
    ExpectElements(y_, [](std::int64_t at) { return (at % kRows == kRows - 1 ? 2 : -2) * (at % kPeriod); });
}

TEST_F(Large, Reductions) {
    EXPECT_NEAR(ops::Reduce(Gpu(), Reduction::Sum, Whole(x_)) / Total([](double x) { return x; }), 1, kTolerance);
    EXPECT_NEAR(ops::Dot(Gpu(), Whole(x_), Whole(x_)) / Total([](double x) { return x * x; }), 1, kTolerance);
    // The tolerance would hide a few lost elements, which an exact sum does not.
    y_.Fill(0);
    for (const auto place : {std::int64_t{5}, kCount - 1000, kCount - 1}) Gpu().Fill(y_.Data() + place, 1, 1);
    EXPECT_EQ(ops::Reduce(Gpu(), Reduction::Sum, Whole(y_)), 3);
    Gpu().Fill(x_.Data() + kCount - 1, 999, 1);
    Gpu().Fill(x_.Data() + kCount - 1000, -999, 1);
    EXPECT_EQ(ops::Reduce(Gpu(), Reduction::Max, Whole(x_)), 999);
    EXPECT_EQ(ops::Reduce(Gpu(), Reduction::Min, ops::Matrix(x_.Data(), kRows - 1, kColumns, kRows)), -999);
}

TEST_F(Large, Copies) {
    ops::CopyTensor(Gpu(), ops::Tensor(x_.Data(), {kRows, kColumns}).Permuted({1, 0}),
                    ops::Tensor(y_.Data(), {kColumns, kRows}));
    ExpectElements(y_, [](std::int64_t at) { return (at % kRows * kColumns + at / kRows) % kPeriod; });
    // Three colours, and a remainder that is left alone.
    constexpr std::int64_t kPixels = kRows * (kColumns / 3);
    y_.CopyFrom(x_);
    ops::CopyTensor(Gpu(), ops::Tensor(x_.Data(), {kPixels, 3}).Permuted({1, 0}), ops::Tensor(y_.Data(), {3, kPixels}));
    ExpectElements(y_,
                   [](std::int64_t at) { return (at < 3 * kPixels ? at % kPixels * 3 + at / kPixels : at) % kPeriod; });
    ops::CopyTensor(Gpu(), ops::Vector(x_.Data() + kCount - 1, kCount, -1), Whole(y_));
    ExpectElements(y_, [](std::int64_t at) { return (kCount - 1 - at) % kPeriod; });
}

TEST_F(Large, FusedCg) {
    ops::cg::UpdateP(Gpu(), y_.Data(), x_.Data(), x_.Data(), 2, kCount);
    ExpectElements(y_, [](std::int64_t at) { return 3 * (at % kPeriod); });
    Buffer<float> alpha(Gpu(), 1);
    const float sum = ops::cg::Part2(Gpu(), y_.Data(), x_.Data(), x_.Data(), 1, alpha.Data(), 0, kCount);
    EXPECT_NEAR(sum / Total([](double x) { return 4 * x * x * x; }), 1, kTolerance);
    const Buffer<const float*> directions(Gpu(), std::vector<const float*>{x_.Data()});
    ops::cg::UpdateX(Gpu(), y_.Data(), directions.Data(), alpha.Data(), 1, kCount);
    ExpectElements(y_, [](std::int64_t at) { return 3 * (at % kPeriod); });
}

}  // namespace
}  // namespace olc::test

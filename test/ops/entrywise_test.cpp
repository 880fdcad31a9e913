#include <cmath>

#include <olc/entrywise.hpp>

#include "test/ops/fixture.hpp"

namespace olc::test {
namespace {

using ops::Layout;
using ops::Operator;
using testing::HasSubstr;

class Entrywise : public ForEachFormat {
protected:
    /// out = 0.75 * x + y, with all else in the output's allocation left alone. With no `out`, it replaces y.
    void CheckAxpy(const Placement& x, const Placement& y, const Placement* out) {
        const Placement& target = out ? *out : y;
        SCOPED_TRACE(Describe(x.layout) + ", " + Describe(y.layout) + " to " + Describe(target.layout));
        auto xs = Randoms(x.size), ys = Randoms(y.size), outs = Randoms(target.size);
        auto& results = out ? outs : ys;
        ops::Apply(Gpu(), "axpy", xs.View(x), ys.View(y), results.View(target), {0.75});

        Exacts expected = results.Initial();
        const auto x_places = x.Places(), y_places = y.Places(), places = target.Places();
        for (std::size_t index = 0; index < places.size(); ++index) {
            expected[places[index]] = 0.75 * xs.Initial()[x_places[index]] + ys.Initial()[y_places[index]];
        }
        EXPECT_TRUE(AllNear(format_, results.Read(), expected, 1, 1));
    }
};

TEST_P(Entrywise, VectorsOfAnyLengthAndAlignment) {
    for (const std::int64_t size : {0, 1, 3, 7, 8, 9, 255, 1000, 1023, 2049, 100003}) {
        for (const int misalignment : {0, 1, 3}) {
            const auto aligned = Placement::Of(Layout({size})), shifted = Placement::Of(Layout({size}), misalignment);
            CheckAxpy(shifted, aligned, &aligned);
            CheckAxpy(aligned, shifted, nullptr);
        }
    }
}

TEST_P(Entrywise, MatricesWithALeadingDimension) {
    for (const auto [rows, leading] : {std::array{128, 136}, {127, 136}, {128, 131}, {1, 5}, {37, 37}}) {
        const auto padded = Placement::Of(Layout::ColumnMajor(rows, 53, leading));
        const auto dense = Placement::Of(Layout::ColumnMajor(rows, 53, rows));
        CheckAxpy(padded, dense, &padded);
        CheckAxpy(dense, padded, nullptr);
    }
}

TEST_P(Entrywise, RandomStrides) {
    for (int round = 0; round < 40; ++round) {
        const auto extents = RandomExtents(random_, 6000);
        const auto out = RandomPlacement(random_, extents, false);
        CheckAxpy(RandomPlacement(random_, extents, true), RandomPlacement(random_, extents, round % 2 == 0),
                  round % 2 == 0 ? &out : nullptr);
    }
}

TEST_P(Entrywise, AnExpressionTakesNewScalarsWithoutANewCompile) {
    const auto chain = Operator::Expression("max(a * x + b * y,\n c) / d");
    auto x = Randoms(1001), y = Randoms(1001), out = Randoms(1001);
    ops::Apply(Gpu(), chain, x.Whole(), y.Whole(), out.Whole(), {1, 1, 1, 1});
    const auto before = Gpu().GetCompiler().Statistics();
    ops::Apply(Gpu(), chain, x.Whole(), y.Whole(), out.Whole(), {2, -0.5, 0.25, 4});
    const auto after = Gpu().GetCompiler().Statistics();
    EXPECT_EQ(after.compiled + after.cached, before.compiled + before.cached);

    Exacts expected(1001);
    std::ranges::transform(x.Initial(), y.Initial(), expected.begin(),
                           [](Exact one, Exact other) { return std::max(2 * one - other / 2, 0.25L) / 4; });
    EXPECT_TRUE(AllNear(format_, out.Read(), expected, 1));
}

TEST_P(Entrywise, FunctorsOfOneNameStayApart) {
    const auto clamp = [](const std::string& function) {
        return Operator::Functor(
            "struct Clamp {  // {} and \"quotes\" stay text\n"
            "  template <class T> __device__ T operator()(T x, T bound) const {\n"
            "    return olc::device::" +
                function + "(x, bound); } };",
            "Clamp");
    };
    auto x = Upload({-2, -0.25, 0.25, 2});
    ops::Apply(Gpu(), clamp("min"), x.Whole(), x.Whole(), {1});
    ops::Apply(Gpu(), clamp("max"), x.Whole(), x.Whole(), {-1});
    ops::Apply(Gpu(), "scale", x.Whole(), x.Whole(), {4});
    EXPECT_EQ(x.Read(), (Exacts{-4, -1, 1, 4}));
}

INSTANTIATE_TEST_SUITE_P(Gpu, Entrywise, testing::ValuesIn(AllFormats()), FormatName);

TEST_F(Operations, ABadOperatorCallChangesNothing) {
    auto x = Randoms(10);
    const auto error = [&](const Operator& op, ops::Scalars scalars) {
        return ErrorOf([&] { ops::Apply(Gpu(), op, x.Whole(), x.Whole(), scalars); });
    };
    EXPECT_THAT(error("add", {}), HasSubstr("'add' takes 2 input(s) and 0 scalar(s), not 1 and 0"));
    EXPECT_THAT(error("scale", {}), HasSubstr("'scale' takes 1 input(s) and 1 scalar(s)"));
    EXPECT_THAT(error(Operator::Expression("x"), {1, 2, 3, 4, 5}), HasSubstr("at most 4 scalars"));
    EXPECT_THAT(error(Operator::Expression("no_such(x)"), {}), HasSubstr("no_such"));
    EXPECT_EQ(x.Read(), x.Initial());
}

}  // namespace
}  // namespace olc::test

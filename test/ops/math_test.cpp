#include <cmath>

#include <fmt/core.h>

#include <olc/entrywise.hpp>

#include "test/ops/fixture.hpp"

namespace olc::test {
namespace {

Exact InverseErf(Exact y) {
    if (!(std::abs(y) < 1)) return std::abs(y) == 1 ? y * INFINITY : NAN;
    Exact x = 0;
    for (int step = 0; step < 50; ++step) x -= (std::erf(x) - y) * std::exp(x * x) / M_2_SQRTPIl;
    return x;
}

struct Function {
    std::string name;
    Exact (*reference)(Exact x, Exact y);
    /// NVIDIA documents at most 8 units in the last place for any of these, and none for those that are exact.
    Exact epsilons = 8;
    int inputs = 1;
};

std::vector<Function> LibraryFunctions() {
    return {{"abs", [](Exact x, Exact) { return std::abs(x); }, 0},
            {"round", [](Exact x, Exact) { return std::round(x); }, 0},
            {"ceil", [](Exact x, Exact) { return std::ceil(x); }, 0},
            {"floor", [](Exact x, Exact) { return std::floor(x); }, 0},
            {"sqrt", [](Exact x, Exact) { return std::sqrt(x); }},
            {"rsqrt", [](Exact x, Exact) { return 1 / std::sqrt(x); }},
            {"exp", [](Exact x, Exact) { return std::exp(x); }},
            {"expm1", [](Exact x, Exact) { return std::expm1(x); }},
            {"log", [](Exact x, Exact) { return std::log(x); }},
            {"log1p", [](Exact x, Exact) { return std::log1p(x); }},
            {"cos", [](Exact x, Exact) { return std::cos(x); }},
            {"sin", [](Exact x, Exact) { return std::sin(x); }},
            {"tan", [](Exact x, Exact) { return std::tan(x); }},
            {"acos", [](Exact x, Exact) { return std::acos(x); }},
            {"asin", [](Exact x, Exact) { return std::asin(x); }},
            {"atan", [](Exact x, Exact) { return std::atan(x); }},
            {"cosh", [](Exact x, Exact) { return std::cosh(x); }},
            {"sinh", [](Exact x, Exact) { return std::sinh(x); }},
            {"tanh", [](Exact x, Exact) { return std::tanh(x); }},
            {"acosh", [](Exact x, Exact) { return std::acosh(x); }},
            {"asinh", [](Exact x, Exact) { return std::asinh(x); }},
            {"atanh", [](Exact x, Exact) { return std::atanh(x); }},
            {"erf", [](Exact x, Exact) { return std::erf(x); }},
            {"erfinv", [](Exact x, Exact) { return InverseErf(x); }},
            {"isfinite", [](Exact x, Exact) { return Exact(std::isfinite(x)); }, 0},
            {"isinf", [](Exact x, Exact) { return Exact(std::isinf(x)); }, 0},
            {"isnan", [](Exact x, Exact) { return Exact(std::isnan(x)); }, 0},
            {"min", [](Exact x, Exact y) { return std::isunordered(x, y) ? NAN : std::min(x, y); }, 0, 2},
            {"max", [](Exact x, Exact y) { return std::isunordered(x, y) ? NAN : std::max(x, y); }, 0, 2},
            {"mod", [](Exact x, Exact y) { return std::fmod(x, y); }, 0, 2},
            {"pow", [](Exact x, Exact y) { return std::pow(x, y); }, 8, 2}};
}

std::vector<Function> ArithmeticOperators() {
    return {{"negate", [](Exact x, Exact) { return -x; }, 0},
            {"reciprocal", [](Exact x, Exact) { return 1 / x; }, 1},
            {"square", [](Exact x, Exact) { return x * x; }, 1},
            {"relu", [](Exact x, Exact) { return x < 0 ? 0 : x; }, 0},
            {"sigmoid", [](Exact x, Exact) { return 1 / (1 + std::exp(-x)); }},
            {"add", [](Exact x, Exact y) { return x + y; }, 1, 2},
            {"subtract", [](Exact x, Exact y) { return x - y; }, 1, 2},
            {"multiply", [](Exact x, Exact y) { return x * y; }, 1, 2},
            {"divide", [](Exact x, Exact y) { return x / y; }, 1, 2}};
}

class Math : public ForEachFormat {
protected:
    /// On each pair of special values, then on random ones.
    void Check(const Function& function, const ops::Operator& op) {
        const Exact tiny = format_.Smallest() * format_.Epsilon();
        const Exacts special{0, -0.0L, 1, -1, 0.5, -2.5, 3, tiny, format_.Largest(), INFINITY, -INFINITY, NAN};
        Exacts xs, ys;
        for (const Exact x : special) {
            xs.insert(xs.end(), special.size(), x);
            ys.insert(ys.end(), special.begin(), special.end());
        }
        for (const Exact range : {1, 9}) {
            for (auto* values : {&xs, &ys}) {
                for (const Exact value : RandomNumbers(random_, format_, 500, -range, range)) values->push_back(value);
            }
        }
        auto x = Upload(xs), y = Upload(ys), out = Upload(Exacts(xs.size(), 77));
        if (function.inputs == 1) {
            ops::Apply(Gpu(), op, x.Whole(), out.Whole());
        } else {
            ops::Apply(Gpu(), op, x.Whole(), y.Whole(), out.Whole());
        }
        Exacts expected(xs.size());
        std::ranges::transform(xs, ys, expected.begin(), function.reference);
        // Half is rounded once, from a far better float.
        const Exact epsilons =
            format_.element.type == ops::Type::Half ? std::min(0.51L, function.epsilons) : function.epsilons;
        EXPECT_TRUE(AllNear(format_, out.Read(), expected, epsilons)) << function.name;
    }
};

TEST_P(Math, LibraryFunctionsMatchTheCpu) {
    for (const auto& function : LibraryFunctions()) Check(function, function.name);
}

TEST_P(Math, ArithmeticOperatorsMatchTheCpu) {
    for (const auto& function : ArithmeticOperators()) Check(function, function.name);
}

TEST_P(Math, HalfOverloadsMatchTheCpu) {
    // Operators get their inputs as float, so only a cast reaches these. Any format carries a half without loss.
    format_ = HalfFormat();
    const auto functions = LibraryFunctions();
    for (auto index = static_cast<std::size_t>(GetParam().element.type); index < functions.size(); index += 3) {
        const auto& function = functions[index];
        const char* const arguments = function.inputs == 1 ? "__half(x)" : "__half(x), __half(y)";
        Check(function, ops::Operator::Expression(fmt::format("widen({}({}))", function.name, arguments)));
    }
}

TEST_F(Operations, AHalfBesideAnotherTypeKeepsItsNan) {
    auto x = Upload({NAN, 1}), out = Upload({77, 77});
    ops::Apply(Gpu(), ops::Operator::Expression("min(__half(x), 2) + max(3.0f, __half(x))"), x.Whole(), out.Whole());
    EXPECT_TRUE(AllNear(format_, out.Read(), {NAN, 4}, 0));
}

TEST_P(Math, LimitsAreThoseOfTheFormat) {
    auto out = Upload(Exacts(5));
    Probe("limits").WithBlocks(1, 1)(out.At());
    EXPECT_EQ(out.Read(),
              (Exacts{format_.Smallest(), format_.Largest(), -format_.Largest(), format_.Epsilon(), INFINITY}));
}

TEST_P(Math, AtomicAddHandsOutEachCountOnce) {
    constexpr unsigned kCounters = 5, kThreads = 5 * 1024;
    std::vector<std::string> kernels{"count"};
    if (format_.element.type == ops::Type::Half) kernels.emplace_back("count_by_swap");
    for (const auto& kernel : kernels) {
        auto counters = Upload(Exacts(kCounters + 2)), before = Upload(Exacts(kThreads, -1));
        Probe(kernel).WithWorkItems(128, kThreads)(counters.At(1), kCounters, before.At());
        EXPECT_EQ(counters.Read(), (Exacts{0, 1024, 1024, 1024, 1024, 1024, 0}));
        auto seen = before.Read();
        std::ranges::sort(seen);
        for (unsigned index = 0; index < kThreads; ++index)
            ASSERT_EQ(seen[index], unsigned{index / kCounters}) << kernel;
    }
}

INSTANTIATE_TEST_SUITE_P(Gpu, Math, testing::ValuesIn(AllFormats()), FormatName);

TEST_F(Operations, AnArrayPassesAsAnArgument) {
    Buffer<float> out(Gpu(), 3);
    Probe("reverse").WithBlocks(1, 1)(std::array<float, 3>{1, 2, 3}, out);
    EXPECT_EQ(out.ToVector(), (std::vector<float>{3, 2, 1}));
}

}  // namespace
}  // namespace olc::test

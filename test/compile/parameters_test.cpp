#include "src/object/parameters.hpp"

#include <random>

#include "src/dialect/parameter_probe.hpp"
#include "support/text.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string Types(const std::vector<ArgumentInfo>& arguments) {
    constexpr std::array kNames{"?", "i8", "i16", "i32", "i64", "f32", "f64"};
    std::vector<std::string> types;
    types.reserve(arguments.size());
    for (const auto& argument : arguments) {
        types.push_back(kNames.at(static_cast<std::size_t>(argument.number)) +
                        std::string(argument.kind == ArgumentInfo::Kind::Pointer ? "*" : ""));
    }
    return Join(types, " ");
}

TEST(Signature, ShowsTheTypesOfParameters) {
    const auto types = [](const char* signature, std::size_t count) {
        std::vector<ArgumentInfo> arguments(count);
        ReadParameterTypes(signature, arguments);
        return Types(arguments);
    };
    EXPECT_EQ(types("void f<float*, 4>(float const*, unsigned long, Pair<int*, char*>, int**)", 4), "f32* i64 ? ?*");
    EXPECT_EQ(types("(anonymous namespace)::f(void (*)(int*, int), short const volatile*)", 2), "? i16*");
    EXPECT_EQ(types("plain", 1), "?");
}

TEST(ParameterProbe, TakesAnyText) {
    std::mt19937 random(7);
    const std::vector<std::string> pieces{"__global__", " void ",
                                          "k",          "(",
                                          ")",          "{",
                                          "\"C\"",      "namespace ",
                                          "::",         "/*",
                                          "\\\n",       "__olc_parameters",
                                          "1005,",      "4611686018427388011,",
                                          ">"};
    for (int round = 0; round < 2000; ++round) {
        std::string text;
        for (auto count = random() % 24; count > 0; --count) text += pieces[random() % pieces.size()];
        EXPECT_TRUE(parameter_probe::IsIn(parameter_probe::Guessing({text})));
        EXPECT_TRUE(parameter_probe::IsIn(parameter_probe::Asking({"k"}, {text})));
        EXPECT_GE(parameter_probe::WithAliases({"k"}, text).size(), text.size());
        std::vector<KernelInfo> kernels{{.symbol = "k", .arguments = {{}}}};
        const auto unknown = parameter_probe::Apply(text, kernels);
        EXPECT_EQ(Types(kernels[0].arguments), unknown.empty() ? "f32" : "?") << text;
        std::vector<ArgumentInfo> arguments(1);
        ReadParameterTypes(text, arguments);
        EXPECT_EQ(arguments[0].number, ArgumentInfo::Number::Unknown) << text;
    }
}

class ParametersTest : public OnEachCompiler {
protected:
    ParametersTest() { options_.log_level = LogLevel::Debug; }
    CompileRequest Text(const std::string& text, const std::string& params = "") const {
        return {"k.hip", compiler_.target, params, {}, text};
    }
    bool AskedAgain() {
        return std::ranges::any_of(Messages(), [](const auto& message) { return message.starts_with("asking for"); });
    }
};
OLC_RUN_ON(ParametersTest, AllCompilers());

TEST_P(ParametersTest, AreLearnedInOneCompileAndKeptInTheCache) {
    auto request = Text(R"(
        #include "more.h"
        typedef double real;
        struct Pair { int a, b; };
        enum Mode { kOn };
        #define PARAMETERS const real* __restrict__, T, size_t, Pair, void*, bool, Mode, short**, Pair*
        extern "C" __global__ void __launch_bounds__(64) plain(PARAMETERS) {}
        __global__ void mangled(PARAMETERS) {}
        template <class U> __global__ void scale(U*, decltype(U() + 1.f)) {}
        extern "C" { void __global__ NAME(volatile unsigned*) {} }
        extern "C" __global__ void
        #if defined(T)
        __launch_bounds__(64)
        #endif
        guarded(double) {}
        #if 0
        extern "C" __global__ void absent(int) {}
        #endif
        // No line end follows.)",
                        "-DT=float -DNAME=named -Wall -Werror");
    request.headers["more.h"] = "extern \"C\" __global__ void\nin_header(long long*) {}";
    request.kernels = {"scale<real>"};
    for (const auto origin : {Origin::Compiled, Origin::LocalCache}) {
        const auto code = CompileOnce(request);
        EXPECT_EQ(code.GetOrigin(), origin);
        EXPECT_EQ(code.Log(), "");
        for (const char* kernel : {"plain", "mangled"}) {
            EXPECT_EQ(Types(code.Kernel(kernel).arguments), "f64* f32 i64 ? ?* i8 ? ?* ?*");
        }
        EXPECT_EQ(Types(code.Kernel("scale<real>").arguments), "f64* f64");
        EXPECT_EQ(Types(code.Kernel("named").arguments), "i32*");
        EXPECT_EQ(Types(code.Kernel("in_header").arguments), "i64*");
    }
    EXPECT_FALSE(AskedAgain());
}

TEST_P(ParametersTest, AreLearnedWhereNoTextShowsTheName) {
    const auto code = CompileOnce(Text(R"(
        #define FILL(T) extern "C" __global__ void fill_##T(T*, T) {}
        FILL(float) FILL(int)
        namespace outer::inner { extern "C" __global__ void nested(double*) {} })",
                                       "-w"));
    EXPECT_EQ(Types(code.Kernel("fill_float").arguments), "f32* f32");
    EXPECT_EQ(Types(code.Kernel("fill_int").arguments), "i32* i32");
    EXPECT_EQ(Types(code.Kernel("nested").arguments), "f64*");
    EXPECT_TRUE(AskedAgain());
}

TEST_P(ParametersTest, AreLearnedWhereAFunctionOrAMacroSharesTheName) {
    auto request = Text(R"(
        #include <algorithm>
        #include <more.h>
        using namespace std;
        #define KERNEL extern "C" __global__ void
        __device__ void scale(int*, int) {}
        KERNEL scale(float* x, float) { scale((int*)x, 1); }
        extern "C" __global__ void fill(double*, double) {}
        extern "C" __global__ void copy(float* x, int n) /* of two */ { copy(x, x + n, x + n); }
        extern "C" __global__ void later(short*) {}
        #define later 1)");
    request.headers["more.h"] = "#pragma once\nextern \"C\" __global__ void move(float* x, float y) { *x = y; }";
    const auto code = CompileOnce(request);
    EXPECT_EQ(Types(code.Kernel("scale").arguments), "f32* f32");
    EXPECT_EQ(Types(code.Kernel("fill").arguments), "f64* f64");
    EXPECT_EQ(Types(code.Kernel("copy").arguments), "f32* i32");
    EXPECT_EQ(Types(code.Kernel("later").arguments), "i16*");
    EXPECT_EQ(Types(code.Kernel("move").arguments), "f32* f32");
}

TEST_P(ParametersTest, AWrongGuessCostsOnlyTime) {
    const auto request = Text(R"(
        namespace gemm { __global__ void gemm(int) {} }
        extern "C" __global__ void k(float) {})");
    EXPECT_EQ(Types(CompileOnce(request).Kernel("k").arguments), "f32");
    EXPECT_TRUE(Hits(request));
}

TEST_P(ParametersTest, AreNeverTakenFromAKernelOfTheSameName) {
    const auto code = CompileOnce(Text(R"(
        __global__ void k(int) {}
        namespace inner { extern "C" __global__ void k(float) {} })"));
    EXPECT_EQ(Types(code.Kernel("k").arguments), "?");
}

TEST_P(ParametersTest, TheProbeStaysOutOfAUsersErrors) {
    for (const char* text : {"extern \"C\" __global__ void k(float) {", "extern \"C\" { __global__ void k(int) {}",
                             "extern \"C\" __global__ void k(Missing) {}"}) {
        EXPECT_THAT(ErrorOf([&] { CompileOnce(Text(text)); }), AllOf(HasSubstr("error"), Not(HasSubstr("olc"))))
            << text;
    }
}

}  // namespace
}  // namespace olc::test

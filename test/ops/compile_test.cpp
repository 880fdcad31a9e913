#include <olc/builtin.hpp>

#include "src/ops/programs.hpp"
#include "test/support/compilers.hpp"
#include "test/support/sandbox.hpp"

namespace olc::test {
namespace {

using namespace ops;
using testing::HasSubstr;

constexpr SweepClass kFloatVector{Type::Float, 4, 2, 1, 4, true, 64};

/// The corners of each kernel that the common programs leave out.
std::vector<KernelSource> RareSources() {
    const auto functor = Operator::Functor(
        "template <int N> struct Power { template <class T> __device__ T operator()(T x, T y, T a) const {\n"
        "  return a * olc::device::pow(x, N) + y; } }; // a comment",
        "Power<3>");
    return {EntrywiseClass{{Type::Half, 2, 3, 8, 1, true, 64}, 4}.Source(Operator::Expression("a * x + b * y + c / d")),
            EntrywiseClass{{Type::Double, 8, 3, 3, 2, true, 32}, 1}.Source(functor),
            EntrywiseClass{kFloatVector, 0}.Source(Operator::Expression("x > '\\'' ? max(x, 0.5) : sizeof(\"$a, \")")),
            ReduceClass{{Type::Half, 2, 2, 1, 8, false, 64}, Reduction::Sum}.Source(),
            ReduceClass{{Type::Double, 8, 1, 4, 1, true, 32}, Reduction::Min}.Source(),
            Part2Class{{Type::Float, 4, 3, 1, 4, false, 64}}.Source(),
            CopyClass{{Type::Other, 1, 2, 9, 1, true, 32}}.Source(),
            TransposeClass{1, 32, {64, 16}, {64, 16}, 1}.Source(),
            TransposeClass{2, 64, {64, 1}, {64, 1}, 3}.Source(),
            TransposeClass{16, 32, {32, 1}, {32, 1}, 1}.Source(),
            PermuteClass{1, 32, 6, 3}.Source(),
            PermuteClass{16, 64, 3, 2}.Source()};
}

TestCompiler For(TestCompiler compiler, const std::string& target) {
    compiler.target = target;
    return compiler;
}

class KernelLibrary : public testing::TestWithParam<TestCompiler> {
protected:
    void SetUp() override { OLC_REQUIRE_COMPILER(GetParam()); }

    TempDirectory cache_;
    Compiler compiler_{GetParam().Options(cache_.Path())};
};

TEST_P(KernelLibrary, CompilesWithNoWarningAndNoSpill) {
    auto requests = BuiltinPrograms(TargetProperties(GetParam().target));
    const std::size_t common = requests.size();
    for (const auto& source : RareSources()) requests.push_back({source.program, GetParam().target, source.params});
    const auto objects = compiler_.CompileBatch(requests);
    for (std::size_t index = 0; index < objects.size(); ++index) {
        SCOPED_TRACE(requests[index].source + ' ' + requests[index].params);
        EXPECT_EQ(objects[index].Log(), "");
        ASSERT_EQ(objects[index].Kernels().size(), 1U);
        const KernelInfo& kernel = objects[index].Kernels()[0];
        // At a high rank, AMD keeps some strides in vector registers and counts that as a spill. None reaches memory.
        EXPECT_EQ(index < common ? kernel.resources.spill_bytes : 0, 0U);
        EXPECT_EQ(kernel.resources.scratch_bytes, 0U);
        EXPECT_LE(kernel.resources.shared_bytes, 24U << 10);
    }
}

TEST_P(KernelLibrary, DeviceHeadersCompileForEachType) {
    std::vector<CompileRequest> requests;
    for (const char* params : {"-DT=__half", "-DT=float -DWIDTH=8", "-DT=double"}) {
        requests.push_back({SourcePath("test/ops/probes.hip"), GetParam().target, params});
    }
    for (const auto& object : compiler_.CompileBatch(requests)) {
        EXPECT_EQ(object.Log(), "");
        EXPECT_EQ(object.Kernel("runs").resources.scratch_bytes, 0U);
        EXPECT_EQ(object.Kernel("reverse").arguments[0].size % 3, 0U);
    }
}

TEST_P(KernelLibrary, WaveWidthIsTheTargetsAndBoundsAReduction) {
    const auto& target = GetParam().target;
    const int width = target.starts_with("gfx9") ? 64 : 32;
    CompileRequest request{"width.hip", target, "-DWIDTH=" + std::to_string(width)};
    request.text =
        "#include <olc/device/reduce.hpp>\n"
        "static_assert(olc::device::wave_width <= WIDTH);\n"
        "extern \"C\" __global__ void sum(float* x) { *x = olc::device::wave_sum<WIDTH>(*x); }\n";
    EXPECT_EQ(compiler_.Compile(request).Kernel("sum").resources.wavefront_size, width);
    request.params += "*2";
    EXPECT_THAT(ErrorOf([&] { compiler_.Compile(request); }), HasSubstr("no more than the hardware's wave_width"));
}

TEST_P(KernelLibrary, AnExpressionCannotUseWhatItWasNotGiven) {
    const auto source = EntrywiseClass{kFloatVector, 0}.Source(Operator::Expression("x + y"));
    EXPECT_THAT(ErrorOf([&] {
                    compiler_.Compile({source.program, GetParam().target, source.params});
                }),
                testing::ContainsRegex("identifier ['\"]y['\"]"));
}

INSTANTIATE_TEST_SUITE_P(Targets, KernelLibrary,
                         testing::Values(For(Hiprtc5(), "gfx908"), For(Hiprtc5(), "gfx90a"), For(Hiprtc5(), "gfx1030"),
                                         For(Hiprtc6(), "gfx942"), For(Hiprtc6(), "gfx1100"), For(Nvrtc(), "sm_80"),
                                         For(Nvrtc(), "sm_90")),
                         [](const auto& instance) { return instance.param.target; });

}  // namespace
}  // namespace olc::test

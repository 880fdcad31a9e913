#include <thread>

#include <olc/source.hpp>

#include "support/paths.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class CompilerTest : public OnEachCompiler {
protected:
    CompileRequest Input(const std::string& name, const std::string& params = "") const {
        return Request(SourcePath("test/inputs/" + name), params);
    }
    std::string ErrorFor(const CompileRequest& request) const {
        return ErrorOf([&] { CompileOnce(request); });
    }
};
OLC_RUN_ON(CompilerTest, AllCompilers());

TEST_P(CompilerTest, CompilesEachInputEvenWithShortMacros) {
    std::vector<CompileRequest> requests;
    for (const auto& path : ListDirectory(SourcePath("test/inputs"))) {
        if (!IsDirectory(path)) requests.push_back(Request(path.string(), "-DT=float -DN=4"));
    }
    ASSERT_GE(requests.size(), 6U);
    for (const auto& code : Compiler(options_).CompileBatch(requests)) {
        EXPECT_FALSE(code.Kernels().empty());
        EXPECT_EQ(code.Log(), "");
        EXPECT_EQ(CodeObject::FromImage(code.Image()).Target().DbId(), compiler_.target);
    }
}

TEST_P(CompilerTest, AHitHasTheSameCodeAndStartsNoWorker) {
    const auto first = CompileOnce(Numbered(1));
    const Compiler compiler(options_);
    const auto second = compiler.Compile(Numbered(1));
    EXPECT_EQ(first.GetOrigin(), Origin::Compiled);
    EXPECT_EQ(second.GetOrigin(), Origin::LocalCache);
    EXPECT_EQ(first.Image(), second.Image());
    EXPECT_EQ(compiler.Statistics().workers_started, 0U);
    EXPECT_EQ(Execute({"grep", "-cE", "comgr|nvrtc", "/proc/" + std::to_string(::getpid()) + "/maps"}).out, "0\n");
}

TEST_P(CompilerTest, KnowsEachKindOfKernelNameAndServesSubsets) {
    auto request = Input("names.hip");
    request.kernels = {"plain", "physics::step", "physics::scale<float, 4>", "physics::scale<double,2>",
                       "physics::scale<int, 1 + 2>"};
    const auto code = CompileOnce(request);
    EXPECT_EQ(code.Kernel("plain").symbol, "_Z5plainPi");
    EXPECT_EQ(code.Kernel("::physics::step").name, "physics::step");
    EXPECT_EQ(code.Kernel("&physics::scale<double, 2>").name, "physics::scale<double, 2>");
    EXPECT_EQ(code.Kernel("physics::scale<int,1+2>").name, "physics::scale<int, 3>");
    for (const auto& subset : std::vector<std::vector<std::string>>{
             {}, {"plain"}, {"physics::scale<float,4>"}, {"physics::scale<double, 2>", "physics::scale<float, 4>"}}) {
        request.kernels = subset;
        EXPECT_TRUE(Hits(request));
    }
    request.kernels = {"physics::scale<double, 2>", "physics::scale<short, 8>"};
    EXPECT_FALSE(Hits(request));
    request.kernels = {"stpe"};
    EXPECT_THAT(ErrorFor(request), AllOf(HasSubstr("no kernel 'stpe'"), HasSubstr("physics::step")));
    request.kernels = {"physics::scale<int, 1>; int x<"};
    EXPECT_THAT(ErrorFor(request), HasSubstr("is not a kernel name"));
}

TEST_P(CompilerTest, OverloadsAreNamedWithTheirParameters) {
    directory_.Write("k.hip", "__global__ void f(int*) {}\n__global__ void f(float*, int) {}\n");
    const auto code = CompileOnce(Request("k.hip"));
    EXPECT_THAT(ErrorOf([&] { code.Kernel("f"); }), HasSubstr("overloaded"));
    EXPECT_EQ(code.Kernel("f(float*, int)").arguments.size(), 2U);
}

TEST_P(CompilerTest, CarriesArgumentLayouts) {
    CompileOnce(Input("struct_args.hip"));
    const auto code = CompileOnce(Input("struct_args.hip"));
    std::vector<std::pair<unsigned, unsigned>> layout;
    for (const auto& argument : code.Kernel("volume").arguments) layout.emplace_back(argument.offset, argument.size);
    EXPECT_EQ(layout, (decltype(layout){{0, 1}, {4, 12}, {16, 8}, {24, 8}}));
    EXPECT_EQ(code.Kernel("volume").arguments[3].kind, ArgumentInfo::Kind::Pointer);
}

TEST_P(CompilerTest, ARequestThatCannotBeLookedUpFailsAloneInItsBatch) {
    auto bad = Numbered(2);
    bad.params += " -include 'two\nlines.h'";
    auto futures = Compiler(options_).CompileBatchAsync({Numbered(1), bad, Numbered(3)});
    EXPECT_THAT(ErrorOf([&] { futures[1].get(); }), HasSubstr("no #include can hold"));
    EXPECT_NO_THROW(futures[0].get());
    EXPECT_NO_THROW(futures[2].get());
}

TEST_P(CompilerTest, CarriesResourceFigures) {
    const auto scan =
        CompileOnce(Request(SourcePath("bench/corpus/gemm.hip"), "-DBLOCK=256 -DREAL=float")).Kernel("gemm").resources;
    EXPECT_EQ(scan.shared_bytes, 2U * 16 * 64 * 4);
    EXPECT_EQ(scan.max_block_size, 256U);
    EXPECT_GT(scan.registers, 16U);
    EXPECT_EQ(scan.spill_bytes, 0U);
    directory_.Write("spill.hip", R"(extern "C" __global__ void __launch_bounds__(1024) spill(volatile double* x) {
        double held[150];
        _Pragma("unroll") for (int i = 0; i < 150; ++i) held[i] = x[i * 64 + threadIdx.x];
        _Pragma("unroll") for (int i = 0; i < 150; ++i) x[threadIdx.x] = held[149 - i];
    })");
    const auto spill = CompileOnce(Request("spill.hip")).Kernel("spill").resources;
    EXPECT_GT(spill.spill_bytes, 0U);
    EXPECT_GT(spill.scratch_bytes, 0U);
}

TEST_P(CompilerTest, DiagnosticsNameTheUsersFileAndLine) {
    const auto header = directory_.Write("my dïr/sub/bad.h", "\n\nint broken = undeclared;\n");
    directory_.Write("my dïr/k.hip", "#include <cstdint>\n#include \"sub/bad.h\"\n");
    try {
        CompileOnce(Request("my dïr/k.hip", "-DA=1"));
        FAIL() << "it compiled";
    } catch (const CompileError& error) {
        EXPECT_THAT(error.Log(), HasSubstr(header + (compiler_.IsAmd() ? ":3:" : "(3)")));
        EXPECT_THAT(error.Log(), Not(ContainsRegex("comgr|/[.]olc|olc-program|olc-worker|command line")));
    }
}

TEST_P(CompilerTest, WarningsComeAgainOnAHitUnderTheNewPath) {
    directory_.Write("old/k.hip", "\n#warning mind the gap\n" + Kernel());
    EXPECT_THAT(CompileOnce(Request("old/k.hip")).Log(), HasSubstr("mind the gap"));
    fs::rename(directory_ / "old", directory_ / "new");
    const auto code = CompileOnce(Request("new/k.hip"));
    EXPECT_EQ(code.GetOrigin(), Origin::LocalCache);
    EXPECT_THAT(code.Log(), AllOf(HasSubstr("mind the gap"), ContainsRegex("new/k.hip[:(]2")));
}

TEST_P(CompilerTest, TakesTheCommonOptionsOfBothVendors) {
    directory_.Write("inc dir/value.h", "#define VALUE 3\n");
    const auto forced = directory_.Write("forced.h", "#define FORCED 4\n");
    directory_.Write("k.hip",
                     "#include <value.h>\nstatic_assert(__cplusplus > 201703L && TWICE(VALUE) == 6 && FORCED == 4 && "
                     "sizeof(TEXT) == 4);\n"
                     "#ifdef GONE\n#error\n#endif\n" +
                         Kernel());
    const auto code =
        CompileOnce(Request("k.hip",
                            "-O3 -std=c++20 -ffast-math -Wall -mcpu=gfx90a -arch=sm_90 '-DTWICE(x)=(2 * (x))' "
                            "-DTEXT='\"a b\"' -DGONE -UGONE -I '" +
                                directory_ / "inc dir" + "' -include " + forced));
    EXPECT_EQ(code.Target().DbId(), compiler_.target);
}

TEST_P(CompilerTest, RefusesBadRequestsWithTheCause) {
    EXPECT_THAT(ErrorFor(Request("absent.hip")), HasSubstr("cannot find"));
    EXPECT_THAT(ErrorFor(Request(directory_.Path())), HasSubstr("is a directory"));
    EXPECT_THAT(ErrorFor(Request("k.mlir")), HasSubstr(".hsaco"));
    EXPECT_THAT(ErrorFor(Request(directory_.Write("b.hip", std::string("\177ELF\0\0", 6)))), HasSubstr("binary file"));
    EXPECT_THAT(ErrorFor(Request(directory_.Write("u.hip", std::string("\xFF\xFEi\0", 4)))), HasSubstr("UTF-16"));
    EXPECT_THAT(ErrorFor(Request(directory_.Write("m.hip", "#include \"nowhere.h\"\n"))), HasSubstr("nowhere.h"));
    auto request = Numbered(1);
    request.target = compiler_.IsAmd() ? "gfx9999" : "sm_999";
    EXPECT_THAT(ErrorFor(request),
                AllOf(HasSubstr("does not know target " + request.target), HasSubstr(compiler_.target)));
    request = Numbered(1);
    request.params += " -mcpu=gfx908 -arch=sm_80";
    EXPECT_THAT(ErrorFor(request), HasSubstr("the options name target"));
}

TEST_P(CompilerTest, FilesAsWindowsSavesThemGiveTheSameProgram) {
    directory_.Write("clean/k.hip", "#include \"v.h\"\n" + Kernel("V"));
    directory_.Write("clean/v.h", "#define V \\\n 7\n");
    directory_.Write("dös/k.hip", "\xEF\xBB\xBF#include \"v.h\"\r\n" + Kernel("V"));
    directory_.Write("dös/v.h", "\xEF\xBB\xBF#define V \\\r\n 7\r\n");
    CompileOnce(Request("clean/k.hip"));
    EXPECT_TRUE(Hits(Request("dös/k.hip")));
}

TEST_P(CompilerTest, TakesSourcesFromMemoryAndFromTheKernelPath) {
    const auto source = "#include \"detail/v.h\"\n" + Kernel("V");
    RegisterSource("memory/k.hip", source);
    RegisterSource("memory/detail/v.h", "#define V 5\n");
    EXPECT_FALSE(Hits({"memory/k.hip", compiler_.target}));
    directory_.Write("path/k.hip", source);
    directory_.Write("path/detail/v.h", "#define V 5\n");
    options_.kernel_path = {{directory_ / "none", directory_ / "path"}};
    EXPECT_TRUE(Hits({"k.hip", compiler_.target}));
    RegisterSource("memory/detail/v.h", "#define V 6\n");
    EXPECT_FALSE(Hits({"memory/k.hip", compiler_.target}));
}

TEST_P(CompilerTest, ServesManyThreadsAndCompilesEachProgramOnce) {
    const Compiler compiler(options_);
    std::vector<std::string> images(12);
    {
        std::vector<std::jthread> threads;
        threads.reserve(images.size());
        for (int index = 0; index < 12; ++index) {
            threads.emplace_back([&, index] { images[index] = compiler.Compile(Numbered(index % 3)).Image(); });
        }
    }
    EXPECT_EQ(compiler.Statistics().compiled, 3U);
    for (int index = 3; index < 12; ++index) EXPECT_EQ(images[index], images[index % 3]);
    EXPECT_NE(images[0], images[1]);
}

TEST_P(CompilerTest, EachFutureOfABatchHasItsOwnFate) {
    auto broken = Numbered(0);
    broken.text = "not C++";
    auto futures = Compiler(options_).CompileBatchAsync({Numbered(1), broken, Request("absent.hip"), Numbered(2)});
    EXPECT_EQ(futures[0].get().Kernels().size(), 1U);
    EXPECT_THROW(futures[1].get(), CompileError);
    EXPECT_THROW(futures[2].get(), Error);
    EXPECT_EQ(futures[3].get().Kernels().size(), 1U);
}

class AmdCompilerTest : public CompilerTest {};
OLC_RUN_ON(AmdCompilerTest, {Hiprtc5(), Hiprtc6()});

TEST_P(AmdCompilerTest, KeepsTargetFeaturesAndSharesOnlyCompatibleCode) {
    auto request = Numbered(1);
    request.target = "gfx90a:xnack+";
    EXPECT_EQ(CodeObject::FromImage(CompileOnce(request).Image()).Target().DbId(), "gfx90a:xnack+");
    request.accept_compatible_target = true;
    request.target = "gfx90a:xnack+:sramecc-";
    EXPECT_TRUE(Hits(request));
    request.target = "gfx90a:sramecc+:xnack-";
    EXPECT_FALSE(Hits(request));
    request.target = "gfx1030:xnack+";
    EXPECT_THAT(ErrorFor(request), HasSubstr("feature that gfx1030 does not have"));
}

}  // namespace
}  // namespace olc::test

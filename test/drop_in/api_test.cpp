#include "support/paths.hpp"
#include "test/drop_in/fixture.hpp"

namespace olc::test {
namespace {

constexpr const char* kTemplates = R"(#include "lib/scale.h"
__device__ int counter;
template <class T, int N> __global__ void k(T* x) { *x = Scale(*x) * N + counter + OFFSET; }
)";

class ApiTest : public DropInOnEachCompiler {};
OLC_RUN_ON(ApiTest, AllCompilers());

TEST_P(ApiTest, EachAnswerIsTheVendorsThroughDlopenAndWhenLinked) {
    // hipRTC 6 itself orders two instances differently from run to run.
    const auto names = Script{"name", "k<int, 3>"} + (compiler_.IsAmd() ? Script{} : Script{"name", "k<float, 2>"});
    const Script header{"header", "lib/scale.h", "template <class T> __device__ T Scale(T x) { return x * 3; }\r\n"};
    const auto script = Script{"about"} + header + Script{"create", "k.cu", kTemplates} + names +
                        Script{"lowered", "k<int, 3>"} + GetAll() + Compile({"-D", "OFFSET=1"}) + GetAll() +
                        Script{"lowered", names.back(), "lowered", "k<int, 3>", "destroy", "about"};
    ExpectSameAnswers(script, {kCompiled, kCached});
    is_linked_ = true;
    ExpectSameAnswers(script, {kCached});
}

TEST_P(ApiTest, WarningsAndErrorsAreTheVendors) {
    const auto warns = Program("#warning mind\n__global__ void k(int* x) { int unused; *x == 1; }",
                               compiler_.IsAmd() ? Script{"-Wall"} : Script{});
    ExpectSameAnswers(warns, {kCompiled, kCached});
    for (const char* source : {"__global__ void k() { missing(); }", "#include <absent/memory>\n",
                               "__global__ void k(int* x) { atomicAdd(x); }"})
        ExpectSameAnswers(Program(source), {kCompiled, kCompiled});
}

TEST_P(ApiTest, NothingOfOlcsIsAdded) {
    for (const char* source :
         {"#include <olc/device/reduce.hpp>\n", "#if __cplusplus == 201703\n#error of C++17\n#endif\n",
          "int Host() { return 1; }\n__global__ void k(int* x) { *x = Host(); }"})
        ExpectSameAnswers(Program(source), {kCompiled});
}

TEST_P(ApiTest, MisuseGetsTheVendorsErrors) {
    const auto compiled = Script{"create", "NULL", "template <int> __global__ void k() {}", "name", "k<1>"} + Compile();
    Script script;
    for (const auto& misuse : {Script{"lowered", "k<2>"},
                               {"lowered", "&k<1>"},
                               {"lowered", "NULL"},
                               {"name", "k<2>", "lowered", "k<2>"},
                               {"call", "GetProgramLogSize"},
                               {"call", "GetProgramLog"},
                               {"call", "GetPCHCreateStatus", "call-with-size", "GetPCHHeapSizeRequired"}}) {
        script = script + compiled + misuse + GetAll() + Script{"lowered", "k<1>", "destroy"};
    }
    ExpectSameAnswers(script, {"1 compiled, 6 cached"});
}

TEST_P(ApiTest, ABadOptionGetsTheVendorsError) {
    const auto script = Program(Kernel(), {"--no-such-option"});
    EXPECT_EQ(RunUnderOlc(script).out, RunPlainly(script).out);
}

TEST_P(ApiTest, ASecondCompileOfOneProgramIsTheVendors) {
    const auto script =
        Script{"create", "k.cu", Kernel("VALUE")} + Compile({"-DVALUE=1"}) + Compile({"-DVALUE=2"}) + GetAll();
    ExpectSameAnswers(script, {kCompiled});
}

TEST_P(ApiTest, AMacroThatTheBuiltinHeaderUsesHasItsEffect) {
    for (const char* macro : {"-DT=1", "-Dfloat2=int", "-DNDEBUG"}) {
        const auto script = Program(Kernel(), {macro}) + Program(Kernel("2"), {macro}) + Program(Kernel("3"), {macro});
        EXPECT_EQ(RunUnderOlc(script).out, RunPlainly(script).out) << macro;
    }
}

class NvrtcApiTest : public DropInOnEachCompiler {};
OLC_RUN_ON(NvrtcApiTest, {Nvrtc(), Nvrtc12()});

TEST_P(NvrtcApiTest, EachKindOfOutputIsTheVendors) {
    const auto source = "#include \"v.h\"\n" + Kernel("V");
    directory_.Write("inc/v.h", "#define V 4\n");
    directory_.Write("k.cu", source);
    for (const auto& options :
         {Script{"-dlto"}, {"-rdc=true"}, {"-lineinfo"}, {"-G"}, {"--ptxas-options=-O1"}, {"--use_fast_math"}}) {
        SCOPED_TRACE(options[0]);
        ExpectSameAnswers(Program(source, options + Script{"-Iinc"}), {kCompiled, kCached});
    }
    for (const auto& options :
         {Script{}, {"option", "--gpu-architecture", "option", "compute_80"}, {"option", "--optix-ir"}})
        ExpectSameAnswers(Script{"create", "", Kernel()} + options + Script{"compile"} + GetAll(),
                          {kCompiled, kCached});
}

TEST_P(NvrtcApiTest, LineInfoHasTheTimeOfEachFile) {
    const auto header = directory_.Write("v.h", "__device__ int V(int x) { return x * x; }\n");
    const auto script = Program("#include <v.h>\n" + Kernel("V(*out)"), {"-G", "-I" + directory_.Path()});
    ExpectSameAnswers(script, {kCompiled});
    fs::last_write_time(header, 1'000'000);
    ExpectSameAnswers(script, {kCompiled, kCached});
}

TEST_P(NvrtcApiTest, WhatOnlyTheAppCanDoIsLeftToIt) {
    ExpectSameAnswers(Script{"create", "k.cu", Kernel(), "cancel"} + Compile() + GetAll(), {"0 compiled, 0 cached"});
    ExpectSameAnswers(Program(Kernel(), {"--pch", "--pch-messages=false"}), {kInApp});
    ExpectSameAnswers({"call", "CompileProgram", "call", "GetPTX", "name", "k", "destroy"}, {"0 compiled, 0 cached"});
    RunUnderOlc(Program(Kernel(), {"--time=times.csv"}));
    EXPECT_TRUE(fs::exists(directory_ / "times.csv"));
}

class HiprtcApiTest : public DropInOnEachCompiler {};
OLC_RUN_ON(HiprtcApiTest, {Hiprtc5(), Hiprtc6()});

TEST_P(HiprtcApiTest, TheHostsHeadersAndCpathAreFound) {
    directory_.Write("path/v.h", "#define V 4\n");
    variables_.push_back("CPATH=" + directory_ / "path");
    const auto source =
        "#include <v.h>\n#if __has_include(<features.h>)\n#warning host\n#endif\n#if __has_include(<ratio>)\n#warning "
        "GCC\n#endif\n";
    ExpectSameAnswers(Program(source + Kernel("V")), {kCompiled, kCached});
}

TEST_P(HiprtcApiTest, PrintedIrNeverComesFromAPrecompiledHeader) {
    // With one job the header is built before the compile that wants it.
    variables_ = variables_ + Script{"OLC_JOBS=1", "OLC_LOG=info"};
    const auto used = testing::HasSubstr("with a precompiled header");
    EXPECT_THAT(RunUnderOlc(Program(Kernel())).err, used);
    EXPECT_THAT(RunUnderOlc(Program(Kernel(), {"-mllvm", "-print-after=constmerge"})).err, testing::Not(used));
    EXPECT_EQ(summary_, kCompiled);
}

TEST_P(HiprtcApiTest, SavedTemporariesAreLeftToTheApp) {
    RunUnderOlc(Program(Kernel(), {"--save-temps"}));
    EXPECT_EQ(summary_, kInApp);
}

class Hiprtc6ApiTest : public DropIn {
protected:
    Hiprtc6ApiTest() : DropIn(Hiprtc6()) {}
};

TEST_F(Hiprtc6ApiTest, CachedBitcodeGoesThroughTheVendorsLinker) {
    const auto script = Script{"create", "k.cu", Kernel()} + Compile({"-fgpu-rdc"}) + Script{"get", "Code", "link"};
    // Linking needs a device's target, so the calls are compared whether they succeed or not.
    ExpectSameAnswers(script, {kCompiled, kCached});
}

TEST_F(Hiprtc6ApiTest, WithNoTargetItIsTheCurrentDevices) {
    const Script program{"create", "k.cu", Kernel(), "option", "-cuid=1", "compile", "get", "Code"};
    const auto run = RunUnderOlc(Script{"load", BuildPath("test/hip_stand_in/libamdhip64.so")} + program);
    EXPECT_EQ(summary_, kCompiled);
    EXPECT_EQ(run.out, RunPlainly(Script{"option", "--offload-arch=gfx90a:sramecc+:xnack-"} + program).out);
}

TEST_F(Hiprtc6ApiTest, AVariableThatAddsOptionsCounts) {
    for (const char* options : {"-DVALUE=1", "-DVALUE=2"})
        ExpectSameAnswers(Script{"setenv", "HIPRTC_COMPILE_OPTIONS_APPEND", options} + Program(Kernel("VALUE")),
                          {kCompiled, kCached});
}

TEST_F(Hiprtc6ApiTest, TheCopyInTheRuntimeLibraryIsServedToo) {
    compiler_.library = (fs::path(compiler_.library).parent_path() / "libamdhip64.so.6").string();
    ExpectSameAnswers(Program(Kernel()), {kCompiled, kCached});
}

}  // namespace
}  // namespace olc::test

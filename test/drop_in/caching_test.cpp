#include "support/paths.hpp"
#include "test/drop_in/fixture.hpp"
#include "test/support/redis_server.hpp"

namespace olc::test {
namespace {

using testing::HasSubstr;

class CachingTest : public DropInOnEachCompiler {};
OLC_RUN_ON(CachingTest, AllCompilers());

TEST_P(CachingTest, AnEditedOrShadowingHeaderIsSeenWithinOneRun) {
    directory_.Write("second/unused", "");
    const auto program = Program("#include <v.h>\n" + Kernel("V"), {"-Ifirst/inner", "-I" + directory_ / "second"});
    Script script;
    for (const char* value : {"1", "1", "2", "1"})
        script = script + Script{"write", "second/v.h", std::string("#define V ") + value} + program;
    ExpectSameAnswers(script, {"2 compiled, 2 cached"});
    directory_.Write("first/inner/v.h", "#define V 3\n");
    ExpectSameAnswers(program, {kCompiled, kCached});
}

TEST_P(CachingTest, AFreshTemporaryDirectoryStillHitsAndShowsInTheLog) {
    const auto source = "#warning here\nstatic __device__ int own;\n" + Kernel("++own");
    ExpectSameAnswers(Program(source, {}, "/tmp/first/k.cu"), {kCompiled});
    ExpectSameAnswers(Program(source, {}, "/tmp/the second/k.cu"), {kCached});
}

TEST_P(CachingTest, ThreadsGetTheirOwnAnswersAndCompileEachProgramOnce) {
    const auto script = Program(Kernel("1")) + Program(Kernel("2")) + Program(Kernel("3"));
    auto expected = Split(RunPlainly(script).out, '\n');
    const auto once = expected;
    for (int thread = 1; thread < 6; ++thread) expected = expected + once;
    auto lines = Split(RunUnderOlc(Script{"threads"} + script).out, '\n');
    std::ranges::sort(expected);
    std::ranges::sort(lines);
    EXPECT_EQ(lines, expected);
    EXPECT_EQ(summary_, "3 compiled, 15 cached");
}

TEST_P(CachingTest, APathThroughTheProcessItselfIsLeftToTheApp) {
    directory_.Write("v.h", "#define V 1\n");
    ExpectSameAnswers(Program("#include <v.h>\n" + Kernel("V"), {"-I/proc/self/cwd"}), {kInApp});
}

TEST_P(CachingTest, TheTimeIsNeverOld) {
    for (int run = 0; run < 2; ++run) RunUnderOlc(Program(Kernel("__TIME__[7]")));
    EXPECT_EQ(summary_, kCompiled);
}

TEST_P(CachingTest, ARecordingWarmsAnotherTargetAndTravelsInABundle) {
    directory_.Write("v.h", "#define V 1\n");
    const auto script = [&](const char* name) {
        return Script{
                   "header",
                   "w.h",
                   "// caf\xe9\n",
                   "create",
                   name,
                   "#include \"w.h\"\n#include <v.h>\ntemplate <int> __global__ void k(const char** x) { *x = S + V; }",
                   "name",
                   "k<1>"} +
               Compile({"-I.", "-DS=\"{cu} it's\""}) + GetAll() + Program("#error not recorded");
    };
    variables_.push_back("OLC_RECORD=" + directory_ / "app.toml");
    RunUnderOlc(script("/tmp/one/k.cu"));
    RunUnderOlc(script("/tmp/two/k.cu"));
    variables_.pop_back();

    compiler_.target = compiler_.IsAmd() ? "gfx908" : "sm_80";
    const Script login{"OLC_CACHE_DIR=" + directory_ / "login"};
    const auto warm = Execute(Tool("compile",
                                   {"--manifest", directory_ / "app.toml", "--arch", compiler_.target, "--arch",
                                    compiler_.IsAmd() ? "sm_80" : "gfx908", "--json"},
                                   login));
    EXPECT_EQ(warm.status, 0) << warm.err;
    EXPECT_EQ(Count(warm, "compiled"), 1);
    EXPECT_EQ(Count(warm, "cached"), 0);
    const auto listed = Execute(Tool("cache", {"list"}, login)).out;
    EXPECT_THAT(listed, testing::AllOf(HasSubstr("k.cu"), HasSubstr(compiler_.target)));
    EXPECT_EQ(Execute(Tool("cache", {"export", directory_ / "app.olcb"}, login)).status, 0);
    variables_.push_back("OLC_CACHE_BUNDLES=" + directory_ / "app.olcb");
    ExpectSameAnswers(script("/tmp/three/k.cu"), {"1 compiled, 1 cached"});
}

/// X is a function here, unless a typedef of that name comes first.
constexpr const char* kCallsX =
    "struct A { __device__ operator int() { return 1; } __device__ friend int X(A) { return 2; } };\n"
    "template <class T> __device__ int U(T t) { return X(t); }\n#define V(x) U(A())\n";

class NvrtcCachingTest : public DropInOnEachCompiler {
protected:
    /// Returns how many of them the worker compiled with a precompiled header.
    std::size_t ExpectSamePrograms(const Script& sources) {
        Script script;
        for (const auto& source : sources)
            script =
                script + Program(source, {"-I" + directory_.Path()}, "/tmp/a/" + std::to_string(script.size()) + ".cu");
        const auto plain = RunPlainly(script);
        variables_.emplace_back("OLC_LOG=info");
        const auto run = RunUnderOlc(script);
        variables_.pop_back();
        EXPECT_EQ(run.out, plain.out);
        return std::ranges::count_if(
            Split(run.err, '\n'), [](const std::string& line) { return Contains(line, "with a precompiled header"); });
    }
    static Script Variants(const std::string& opening, const std::string& value) {
        Script sources;
        for (const char* type : {"float", "double", "int", "unsigned char"})
            sources.push_back(ReplaceAll(opening, "TYPE", type) + Kernel(value + " + sizeof(W) + __LINE__"));
        return sources;
    }
};
OLC_RUN_ON(NvrtcCachingTest, {Nvrtc(), Nvrtc12()});

TEST_P(NvrtcCachingTest, CodeThatShowsItsTemporaryNameGetsTheRealOne) {
    directory_.Write("where.h", "#define HERE \\\n  __FILE__\n#define WHERE HERE\n");
    directory_.Write("base.h", "constexpr int kSize = sizeof(__BASE_FILE__);\n");
    for (const auto& source :
         {Kernel("__FILE__[*out]"), "#include <where.h>\n" + Kernel("sizeof(WHERE)"),
          "#include <base.h>\n" + Kernel("kSize"), "#define PASTE(a, b) a##b\n" + Kernel("PASTE(__FI, LE__)[*out]")}) {
        ExpectSameAnswers(Program(source, {"-I."}, "/tmp/first/k.cu"), {kCompiled, kCached});
        ExpectSameAnswers(Program(source, {"-I."}, "/tmp/second/k.cu"), {kCompiled});
    }
}

TEST_P(NvrtcCachingTest, CubDoesNotTieAProgramToItsTemporaryDirectory) {
    const auto include = (fs::canonical(compiler_.library).parent_path().parent_path() / "include").string();
    const auto source = "#include <cub/block/block_reduce.cuh>\n" + Kernel();
    for (const auto& [name, summary] : {std::pair("/tmp/first/k.cu", kCompiled), {"/tmp/second/k.cu", kCached}}) {
        RunUnderOlc(Program(source, {"-I" + include, "-I" + include + "/cccl", "-default-device"}, name));
        EXPECT_EQ(summary_, summary);
    }
}

TEST_P(NvrtcCachingTest, AHeaderBesideATemporarySourceIsFound) {
    for (const std::string value : {"1", "2"}) {
        directory_.Write(value + "/v.h", "#define V " + value);
        ExpectSameAnswers(Program("#include \"v.h\"\n" + Kernel("V"), {}, directory_ / (value + "/k.cu")),
                          {kCompiled, kCached});
    }
}

TEST_P(NvrtcCachingTest, ProgramsShareTheirOpeningAcrossTypedefs) {
    directory_.Write("a.h", "static __device__ int own;\n");
    directory_.Write("b.h", "template <class W> __device__ W Twice(W x) { return x + x + own++; }\n");
    auto sources =
        Variants("// first\n#include <a.h>\n  typedef TYPE W;\n\n#include <b.h>  // second\n", "Twice(W(*out))");
    sources.push_back(sources[0] + "\n#warning of its own\n");
    sources.push_back(sources[0] + "\nan error");
    sources.push_back("#include <a.h>\ntypedef long L;\n#include <b.h>  // second\n" + Kernel("Twice(L{1})"));
    EXPECT_EQ(ExpectSamePrograms(sources), 4U);
}

TEST_P(NvrtcCachingTest, APrecompiledMacroGivesTheRealNameToo) {
    directory_.Write("v.h", "#define WHERE __FILE__\n");
    auto sources = Variants("#include <v.h>\ntypedef TYPE W;\n", "1");
    sources.push_back("#include <v.h>\n" + Kernel("sizeof(WHERE)"));
    EXPECT_EQ(ExpectSamePrograms(sources), 2U);
}

TEST_P(NvrtcCachingTest, AWarningAfterTheOpeningDoesNotStopItsHeader) {
    directory_.Write("v.h", "#define V 1\n");
    EXPECT_EQ(ExpectSamePrograms(Variants("#include <v.h>\ntypedef TYPE W;\n__global__ void f() { W unused; }\n", "V")),
              2U);
}

TEST_P(NvrtcCachingTest, AHeaderThatNeedsATypedefOrWarnsStaysInPlace) {
    for (const char* header :
         {"__device__ W V(int x) { return x / W{3}; }\n", "#define double int\n#define V(x) (W{1} / 2 * x)\n",
          "constexpr char kName[] = __BASE_FILE__;\n#define V(x) sizeof(kName)\n",
          "#warning each time\n#define V(x) x\n", kCallsX}) {
        SCOPED_TRACE(header);
        directory_.Write("v.h", header);
        const std::string helper = Contains(header, "struct A") ? "typedef int X;\n" : "";
        EXPECT_EQ(ExpectSamePrograms(Variants("typedef TYPE W;\n" + helper + "#include <v.h>\n", "V(*out)")), 0U);
    }
}

TEST_P(NvrtcCachingTest, AnotherTypedefIsCheckedAgainstAHeaderThatIsPrecompiledAlready) {
    directory_.Write("v.h", kCallsX);
    auto sources = Variants("typedef TYPE W;\n#include <v.h>\n", "V(*out)");
    std::ranges::copy(Variants("typedef TYPE W;\ntypedef int X;\n#include <v.h>\n", "V(*out)"),
                      std::back_inserter(sources));
    EXPECT_EQ(ExpectSamePrograms(sources), 2U);
}

TEST_P(NvrtcCachingTest, APrecompiledOpeningFollowsAnEditAndANewHeader) {
    directory_.Write("first/unused", "");
    Script script;
    for (const auto& [path, value] : {std::pair("v.h", "1"), {"v.h", "2"}, {"first/v.h", "3"}}) {
        script = script + Script{"write", path, std::string("#define V ") + value};
        for (const std::string factor : {"1", "2", "3"})
            script = script + Program("#include <v.h>\n" + Kernel("V * " + factor), {"-Ifirst", "-I."});
    }
    const auto plain = RunPlainly(script);
    fs::remove(directory_ / "first/v.h");
    EXPECT_EQ(RunUnderOlc(script).out, plain.out);
}

TEST_F(DropIn, RanksCompileEachProgramOnce) {
    if (!IsInstalled("mpirun")) GTEST_SKIP() << "mpirun is not installed";
    const Script mpirun{"mpirun",
                        "--allow-run-as-root",
                        "--oversubscribe",
                        "--mca",
                        "oob_tcp_if_include",
                        "lo",
                        "--mca",
                        "plm",
                        "isolated",
                        "-n",
                        "4"};
    const auto run = TakeSummary(Execute(UnderOlc(mpirun + Client(Program(Kernel("1")) + Program(Kernel("2"))))));
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(summary_, "2 compiled, 6 cached");
}

TEST_F(DropIn, OpenMpiTakesItToOtherNodes) {
    if (!IsInstalled("mpirun")) GTEST_SKIP() << "mpirun is not installed";
    // Like ssh, it starts the node's daemon with none of this environment.
    const auto login = directory_.Write("login", "#!/bin/sh\nshift\nexec env -i PATH=/usr/bin:/bin sh -c \"$*\"\n");
    fs::permissions(login, fs::owner_all);
    const Script mpirun{
        "mpirun", "--allow-run-as-root", "--mca", "plm_rsh_agent", login, "--mca", "oob_tcp_if_include", "lo",
        "-x",     "OLC_CACHE_DIR",       "-H",    "127.0.0.2",     "-n",  "1"};
    const auto run = Execute(UnderOlc(mpirun + Client(Program(Kernel()))));
    EXPECT_EQ(run.status, 0) << run.err;
    ExpectSameAnswers(Program(Kernel()), {kCached});
}

TEST_F(DropIn, AServerWarmsAnotherNode) {
    if (!IsInstalled("redis-server")) GTEST_SKIP() << "redis-server is not installed";
    const RedisServer server;
    variables_.push_back("OLC_REMOTE_CACHE=" + server.Url());
    ExpectSameAnswers(Program(Kernel()), {kCompiled});
    variables_.push_back("OLC_CACHE_DIR=" + directory_ / "other node");
    ExpectSameAnswers(Program(Kernel()), {kCached});
}

TEST_F(DropIn, EachAppGetsTheCompilerThatItLoaded) {
    OLC_REQUIRE_COMPILER(Nvrtc());
    OLC_REQUIRE_COMPILER(Nvrtc12());
    variables_.push_back("OLC_NVRTC_LIBRARY=" + Nvrtc().library);
    for (const auto& compiler : {Nvrtc(), Nvrtc12()}) {
        compiler_ = compiler;
        ExpectSameAnswers(Program(Kernel("__CUDACC_VER_MAJOR__")), {kCompiled, kCached});
    }
}

}  // namespace
}  // namespace olc::test

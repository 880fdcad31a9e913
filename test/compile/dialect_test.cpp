#include <fmt/core.h>
#include <toml++/toml.h>

#include <olc/cache_admin.hpp>

#include "support/paths.hpp"
#include "support/text.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class DialectTest : public OnEachCompiler {
protected:
    std::string Verdict(const std::string& text, const std::string& params) const {
        return ErrorOf([&] { CompileOnce({"k.hip", compiler_.target, params, {}, text + Kernel()}); });
    }
};
OLC_RUN_ON(DialectTest, AllCompilers());

TEST_P(DialectTest, EachPreprocessorCaseGivesItsValue) {
    const auto cases = toml::parse(Contents(SourcePath("test/inputs/cases/preprocessor.toml")));
    int number = 0;
    for (const auto& node : *cases["case"].as_array()) {
        const auto& each = *node.as_table();
        if (each["amd"].value_or(false) && !compiler_.IsAmd()) continue;
        const auto folder = std::to_string(++number) + '/';
        directory_.Write(folder + "k.hip",
                         fmt::format("{}\nstatic_assert(X == {}, \"\");\n{}", each["main"].value_or(""),
                                     each["value"].value_or(-1), Kernel()));
        const toml::table none;
        const auto table = [&](const char* key) -> auto& { return each.contains(key) ? *each[key].as_table() : none; };
        for (const auto& [path, text] : table("files"))
            directory_.Write(folder + std::string(path.str()), text.value_or(""));
        for (const auto& [path, target] : table("links")) {
            const fs::path link = directory_ / (folder + std::string(path.str()));
            fs::create_directories(link.parent_path());
            fs::create_symlink(target.value_or(""), link);
        }
        auto command = Tool("compile", {"k.hip", "--arch", compiler_.target, "--json",
                                        fmt::format("--params={} ", each["params"].value_or(""))});
        command.insert(command.begin() + 1, "--chdir=" + directory_ / folder);
        const auto run = Execute(command);
        EXPECT_EQ(run.status, 0) << each["name"] << ": " << run.err;
        EXPECT_EQ(Count(Execute(command), "cached"), 1) << each["name"];
    }
    EXPECT_GE(number, 6);
}

TEST_P(DialectTest, TheLastOfRepeatedOptionsWins) {
    directory_.Write("k.hip", "extern \"C\" __global__ void k(float* x) { x[0] = x[1] * x[2] + x[3]; }");
    const auto code = [&](const std::string& params) {
        return MachineCode(CompileOnce(Request("k.hip", params)).Image());
    };
    const std::string off = compiler_.IsAmd() ? " -ffp-contract=off" : " --fmad=false",
                      on = compiler_.IsAmd() ? " -ffp-contract=fast" : " --fmad=true";
    EXPECT_NE(code(off), code(on));
    EXPECT_EQ(code(off + on + off), code(off));
    EXPECT_EQ(code("-ffp-contract=off -ffp-contract=fast"), code(on));
    EXPECT_EQ(code("-Ofast -O2"), code("-O2"));
}

TEST_P(DialectTest, AMacroReachesEachSystemHeaderThatReactsToIt) {
    EXPECT_EQ(Verdict("#include <cassert>\n__device__ void f() { assert(undeclared); }\n", "-DNDEBUG -DT=float"),
              "no error");
    if (compiler_.IsAmd()) {
        // libc++ tests the first, whose value is the second.
        EXPECT_EQ(Verdict("#include <type_traits>\nstatic_assert(_LIBCPP_STD_VER == 14);\n",
                          "-D_LIBCPP_STD_VER=OLD -DOLD=14"),
                  "no error");
    } else {
        EXPECT_EQ(Verdict("#include <cub/util_namespace.cuh>\n#include <cub/version.cuh>\n#include "
                          "<cub/util_arch.cuh>\nusing namespace inner::cub;\n",
                          "-DCUB_WRAPPED_NAMESPACE=WRAPPER -DWRAPPER=inner -DT=float"),
                  "no error");
    }
    // A user's header that a system header includes sees all macros.
    directory_.Write(compiler_.IsAmd() ? "mine/stdint.h" : "mine/cuda/std/cstdint",
                     fmt::format("static_assert(MINE == 3);\n#include_next <{}>\n",
                                 compiler_.IsAmd() ? "stdint.h" : "cuda/std/cstdint"));
    EXPECT_EQ(Verdict("#include <cstdint>\n", "-DMINE=3 -I" + directory_ / "mine"), "no error");
}

TEST_P(DialectTest, AMacroMayRenameAFunctionOfTheBuiltinHeader) {
    if (!compiler_.IsAmd()) GTEST_SKIP() << "NVRTC's built-in functions have no definitions to rename";
    EXPECT_EQ(Verdict("__device__ float f(float x) { return cospif(x); }\n", "-Dcospif=renamed"), "no error");
}

TEST_P(DialectTest, LineInfoHasTheRealPathsAndTheSameBytesEachTime) {
    const auto write = [&] {
        directory_.Write("my dir/k.hip",
                         "#include <twice.h>\n#include \"near.h\"\n" + Kernel("Twice(Near(*out)) + sqrtf(out[1])"));
        directory_.Write("my dir/near.h", "__device__ inline int Near(int x) { return x * x + 1; }\n");
        directory_.Write("inc/twice.h", "__device__ inline int Twice(int x) { return x ^ (x >> 3); }\n");
    };
    write();
    const auto request = Request("my dir/k.hip", "-g -I" + directory_ / "my\\ dir/../inc");
    const auto image = CompileOnce(request).Image();
    EXPECT_THAT(image, AllOf(HasSubstr(directory_ / "my dir"), HasSubstr(directory_ / "inc"), HasSubstr("near.h"),
                             Not(HasSubstr("comgr")), Not(HasSubstr("olc-worker")), Not(HasSubstr("/.olc/source"))));
    EXPECT_TRUE(Hits(request));

    fs::last_write_time(directory_ / "inc/twice.h", 1000);
    options_.cache_dir = directory_ / "other";
    EXPECT_TRUE(CompileOnce(request).Image() == image);
    fs::rename(directory_ / "my dir", directory_ / "moved");
    EXPECT_THAT(CompileOnce(Request("moved/k.hip", "-g -I" + directory_ / "inc")).Image(),
                HasSubstr(directory_ / "moved"));
}

TEST_P(DialectTest, TheSourceKeepsItsNameWhateverThatHolds) {
    directory_.Write("near.h", "");
    directory_.Write(
        "a=\"b\".hip",
        "#include \"near.h\"\nstatic_assert(sizeof(__FILE__) == 10 && __FILE__[1] == '=' && __LINE__ == 2);\n" +
            Kernel());
    EXPECT_EQ(CompileOnce(Request("a=\"b\".hip", "-DUNUSED")).Log(), "");
}

class AmdDialectTest : public DialectTest {};
OLC_RUN_ON(AmdDialectTest, {Hiprtc5(), Hiprtc6()});

TEST_P(AmdDialectTest, AProgramNamedAsOlCompilesHasAllItsFunctionsInlined) {
    if (compiler_.name == "Hiprtc5") GTEST_SKIP() << "its inliner cannot be held back on a kernel this small";
    const std::string text = R"(
        __device__ void Mix(float (&x)[8], float* in) { for (int i = 0; i < 8; ++i) x[i] += in[i] * x[7 - i]; }
        extern "C" __global__ void k(float* out, float* in) {
            float x[8] = {out[threadIdx.x]};
            Mix(x, in);
            Mix(x, out);
            *out = x[0];
        })";
    // With the usual inliner held back, the array that Mix is handed cannot stay in registers.
    const auto memory = [&](const std::string& name, const std::string& params) {
        const auto code = CompileOnce({name, "gfx908", params + " -mllvm -inline-instr-cost=100000", {}, text});
        return code.Kernel("k").resources.scratch_bytes + code.Kernel("k").resources.shared_bytes;
    };
    EXPECT_GT(memory("k.hip", ""), 0U);
    EXPECT_EQ(memory("k.cpp", ""), 0U);
    EXPECT_GT(memory("k.cpp", "-mllvm -amdgpu-function-calls=true"), 0U);
}

class UnobservableTest : public Workbench {
protected:
    UnobservableTest() : Workbench(Nvrtc()) { options_.nvrtc_library = BuildPath("test/bin/libunobservable_nvrtc.so"); }
};

TEST_F(UnobservableTest, ACompilerThatHidesItsReadsStillCompilesButIsNeverCached) {
    const ScopedVariable path("LD_LIBRARY_PATH", fs::path(compiler_.library).parent_path().string());
    directory_.Write("src/k.hip",
                     "#include <hip/hip_runtime.h>\n#include <far.h>\n#include \"name.h\"\nextern \"C\" __global__ "
                     "void NAME(FAR) {}");
    auto request = Request("src/k.hip");
    request.headers["far.h"] = "#define FAR uint8_t\n";
    const Compiler compiler(options_);
    for (const std::string name : {"one", "two", "one"}) {
        directory_.Write("src/name.h", "#define NAME " + name + "\n");
        const auto code = compiler.Compile(request);
        EXPECT_EQ(code.Kernels().at(0).symbol, name);
        EXPECT_EQ(code.GetOrigin(), Origin::Compiled);
    }
    EXPECT_THAT(Messages(), testing::ElementsAre(HasSubstr("cannot see which files")));
    EXPECT_EQ(CacheAdmin(options_).Statistics().programs, 0U);
    const auto broken = directory_.Write("src/name.h", "#error broken\n");
    EXPECT_THAT(ErrorOf([&] { compiler.Compile(request); }), HasSubstr(broken));
}

}  // namespace
}  // namespace olc::test

#include <fstream>
#include <thread>

#include <fcntl.h>

#include "support/file.hpp"
#include "support/paths.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using testing::HasSubstr;

/// Each program names its kernel after what the headers define, so a stale one shows in the name.
class StalenessTest : public OnEachCompiler {
protected:
    void WriteProgram(const std::string& includes) const {
        directory_.Write("src/k.hip", includes + "\nextern \"C\" __global__ void NAME() {}\n");
    }
    void Define(const std::string& header, const std::string& name) const {
        directory_.Write(header, "#define NAME " + name + "\n");
    }
    std::string Name(const std::string& params = "") {
        if (!shared_) shared_.emplace(options_);
        return shared_->Compile(Request("src/k.hip", params)).Kernels().at(0).symbol;
    }

    std::optional<Compiler> shared_;
};
OLC_RUN_ON(StalenessTest, AllCompilers());

TEST_P(StalenessTest, SeesANestedHeaderEditedWithSizeAndTimeKept) {
    WriteProgram("#include \"outer.h\"");
    directory_.Write("src/outer.h", "#include \"../deep/inner.h\"\n");
    Define("deep/inner.h", "one");
    const auto path = directory_ / "deep/inner.h";
    // Only an old file is remembered by its stamp.
    ASSERT_TRUE(Eventually([&] { return FileStamp::Of(path)->Settled(); }));
    EXPECT_EQ(Name(), "one");
    const auto before = File::Open(path, O_RDONLY).Status();
    Define("deep/inner.h", "two");
    const timespec times[] = {before.st_atim, before.st_mtim};
    ASSERT_EQ(::utimensat(AT_FDCWD, path.c_str(), times, 0), 0);
    EXPECT_EQ(Name(), "two");
    Define("deep/inner.h", "one");
    EXPECT_TRUE(Hits(Request("src/k.hip")));
}

TEST_P(StalenessTest, SeesANewHeaderThatShadowsAnOlderOne) {
    const auto params = "-I" + directory_ / "first" + " -I" + directory_ / "second";
    WriteProgram("#include \"name.h\"");
    Define("second/name.h", "second");
    EXPECT_EQ(Name(params), "second");
    Define("first/name.h", "first");
    EXPECT_EQ(Name(params), "first");
    Define("src/name.h", "beside");
    EXPECT_EQ(Name(params), "beside");
}

TEST_P(StalenessTest, SeesAHeaderAppearForHasInclude) {
    WriteProgram("#if __has_include(\"optional.h\")\n#define NAME with\n#else\n#define NAME without\n#endif");
    EXPECT_EQ(Name(), "without");
    directory_.Write("src/optional.h", "");
    EXPECT_EQ(Name(), "with");
}

TEST_P(StalenessTest, FollowsIncludeNextPragmaOnceAndEmptyHeaders) {
    WriteProgram("#include <name.h>\n#include \"../b/once.h\"\n#include \"../link/once.h\"\n#include \"empty.h\"");
    directory_.Write("a/name.h", "#include_next <name.h>\n");
    directory_.Write("b/once.h", "#pragma once\nstruct Once {};\n");
    directory_.Write("src/empty.h", "");
    fs::create_directory_symlink("b", directory_ / "link");
    const auto params = "-I" + directory_ / "a" + " -I" + directory_ / "b";
    for (const char* name : {"one", "two"}) {
        Define("b/name.h", name);
        EXPECT_EQ(Name(params), name);
    }
}

TEST_P(StalenessTest, FollowsIncludesThatAMacroNames) {
    WriteProgram(
        "#define QUOTE(x) #x\n#define PATH(x) QUOTE(x)\n#define PART \"a.h\"\n#include \"pick.h\"\n"
        "#undef PART\n#define PART PATH(DIR/b.h)\n#include \"pick.h\"\nstatic_assert(A == 1);");
    directory_.Write("src/pick.h", "#include PART  // computed\n");
    directory_.Write("src/a.h", "#define A 1\n");
    const auto params = "-DDIR=" + directory_ / "elsewhere";
    for (const char* name : {"one", "two"}) {
        Define("elsewhere/b.h", name);
        EXPECT_EQ(Name(params), name);
        EXPECT_TRUE(Hits(Request("src/k.hip", params)));
    }
    fs::remove(directory_ / "src/a.h");
    EXPECT_THAT(ErrorOf([&] { Name(params); }), HasSubstr("a.h"));
}

TEST_P(StalenessTest, AnEditDuringTheCompileNeverLandsUnderTheWrongKey) {
    // The header is edited just after the compiler has read it, and it is included twice.
    WriteProgram("#include \"name.h\"\n#undef NAME\n#include \"name.h\"");
    Define("src/name.h", "before");
    options_.log_level = LogLevel::Debug;
    options_.log_sink = [this](LogLevel, std::string_view message) {
        if (message.ends_with("/name.h")) Define("src/name.h", "during");
    };
    EXPECT_EQ(CompileOnce(Request("src/k.hip")).Kernels().at(0).symbol, "before");
    options_.log_level = LogLevel::Warning;
    EXPECT_EQ(Name(), "during");
    Define("src/name.h", "before");
    EXPECT_TRUE(Hits(Request("src/k.hip")));
    EXPECT_EQ(Name(), "before");
}

TEST_P(StalenessTest, KeepsVersionsOfAHeaderThatIncludeOtherFiles) {
    WriteProgram("#include \"pick.h\"");
    for (const bool is_warm : {false, true}) {
        for (const std::string name : {"one", "two", "three"}) {
            Define("src/" + name + ".h", name);
            directory_.Write("src/pick.h", "#include \"" + name + ".h\"\n");
            EXPECT_EQ(Hits(Request("src/k.hip")), is_warm);
            EXPECT_EQ(Name(), name);
        }
    }
}

TEST_P(StalenessTest, SeesAHeaderAppearInADirectoryThatWasMissing) {
    WriteProgram("#if __has_include(<deep/er/name.h>)\n#include <deep/er/name.h>\n#else\n#define NAME without\n#endif");
    const auto params = "-I" + directory_ / "later";
    EXPECT_EQ(Name(params), "without");
    Define("later/deep/er/name.h", "with");
    EXPECT_EQ(Name(params), "with");
    EXPECT_EQ(Name(), "without");
}

TEST_P(StalenessTest, TellsALinkFromACopy) {
    directory_.Write("src/k.hip",
                     "constexpr int kReads = 0\n#include \"one.h\"\n#include \"two.h\"\n;\n" + Kernel("kReads"));
    directory_.Write("src/one.h", "#pragma once\n+ 1\n");
    fs::create_symlink("one.h", directory_ / "src/two.h");
    const auto linked = CompileOnce(Request("src/k.hip"));
    fs::remove(directory_ / "src/two.h");
    directory_.Write("src/two.h", "#pragma once\n+ 1\n");
    EXPECT_NE(MachineCode(CompileOnce(Request("src/k.hip")).Image()), MachineCode(linked.Image()));
}

TEST_P(StalenessTest, NeverServesAnOldDateButCachesAMereMention) {
    directory_.Write("src/when.h", "#define WHEN __DATE__ __TIME__\n");
    directory_.Write("src/k.hip", "#include \"when.h\"\n" + Kernel("WHEN[*out]"));
    EXPECT_FALSE(Hits(Request("src/k.hip")));
    EXPECT_FALSE(Hits(Request("src/k.hip")));
    directory_.Write("src/when.h", "#define WHEN \"now\"  // not __TIME__\n");
    CompileOnce(Request("src/k.hip"));
    EXPECT_TRUE(Hits(Request("src/k.hip")));
}

TEST_P(StalenessTest, NeverServesAnOldDateThatIsPastedTogether) {
    for (const std::string halves : {"__TI, ME__", "__DA, TE__"}) {
        directory_.Write("k.hip", "#define PASTE(a, b) a##b\n" + Kernel("PASTE(" + halves + ")[*out]"));
        CompileOnce(Request("k.hip"));
        EXPECT_FALSE(Hits(Request("k.hip"))) << halves;
    }
}

TEST_P(StalenessTest, HeadersInMemoryHaveTheKeyOfTheSameOnTheSearchPath) {
    const std::string source = "#include <lib/check.h>\nextern \"C\" __global__ void k(int* x) { Check(*x); }\n",
                      header = "#include <cassert>\n__device__ inline void Check(int x) { assert(x); }\n";
    directory_.Write("src/k.hip", source);
    directory_.Write("inc/lib/check.h", header);
    const auto code = CompileOnce(Request("src/k.hip", "-I" + directory_ / "inc" + " -I" + directory_ / "unused"));
    const auto embedded = CompileOnce({"k.hip", compiler_.target, "", {}, source, {{"lib/check.h", header}}});
    EXPECT_EQ(embedded.GetOrigin(), Origin::LocalCache);
    EXPECT_EQ(embedded.Key(), code.Key());

    // The assertion shows the directory's number, so in another place the code differs, whatever the cache holds.
    const auto behind = Request("src/k.hip", "-I" + directory_ / "unused" + " -I" + directory_ / "inc");
    const auto image = CompileOnce(behind).Image();
    options_.disable_cache = true;
    EXPECT_TRUE(image == CompileOnce(behind).Image());
}

TEST_P(StalenessTest, HitsWhenTheTreeHasOnlyMovedOrTheOptionsAreReordered) {
    directory_.Write(
        "old/src/k.hip",
        "#include <cassert>\n#include <v.h>\nextern \"C\" __global__ void k(int* x) { assert(*x == V + A + B); }\n");
    directory_.Write("old/inc/v.h", "#define V 1\n");
    const auto code = CompileOnce(Request("old/src/k.hip", "-DA=1 -DB -Wall -ffast-math -I" + directory_ / "old/inc"));
    EXPECT_THAT(code.Image(), testing::Not(HasSubstr(directory_.Path())));
    fs::rename(directory_ / "old", directory_ / "new");
    EXPECT_TRUE(
        Hits(Request("new/src/k.hip", " -I " + directory_ / "new/inc" + " -ffast-math  -D B=1 -O3 -Wall -DA=2 -DA=1")));
}

TEST_P(StalenessTest, MissesForAnotherBuildOfTheCompilerButNotForACopy) {
    CompileOnce(Numbered(1));
    const auto original = fs::canonical(compiler_.library);
    const auto copy = fs::path(directory_ / "toolkit/lib") / original.filename();
    fs::create_directories(copy.parent_path());
    fs::copy_file(original, copy);
    for (const auto& sibling : ListDirectory(original.parent_path())) {
        if (sibling != original && !IsDirectory(sibling))
            fs::create_symlink(sibling, copy.parent_path() / sibling.filename());
    }
    (compiler_.IsAmd() ? options_.hiprtc_library : options_.nvrtc_library) = copy.string();
    EXPECT_TRUE(Hits(Numbered(1)));
    std::ofstream(copy.string(), std::ios::app) << "patched";
    EXPECT_FALSE(Hits(Numbered(1)));
}

class AmdStalenessTest : public StalenessTest {};
OLC_RUN_ON(AmdStalenessTest, {Hiprtc5(), Hiprtc6()});

TEST_P(AmdStalenessTest, MissesWhenACompilerVariableChanges) {
    WriteProgram("#ifndef NAME\n#define NAME unset\n#endif");
    EXPECT_EQ(Name(), "unset");
    {
        const ScopedVariable variable("HIPRTC_COMPILE_OPTIONS_APPEND", "-DNAME=appended");
        EXPECT_EQ(CompileOnce(Request("src/k.hip")).Kernels().at(0).symbol, "appended");
    }
    const ScopedVariable variable("GPU_ENABLE_WGP_MODE", "0");
    EXPECT_FALSE(Hits(Request("src/k.hip")));
}

TEST_P(AmdStalenessTest, FollowsAFileThatAnUnknownOptionNames) {
    WriteProgram("");
    const auto params = "-Xclang -include -Xclang " + directory_ / "hidden.h";
    for (const char* name : {"one", "two"}) {
        Define("hidden.h", name);
        EXPECT_EQ(Name(params), name);
        EXPECT_TRUE(Hits(Request("src/k.hip", params)));
    }
}

TEST_P(AmdStalenessTest, FollowsWhatTheAssemblerReadsByteForByte) {
    const auto data = directory_ / "data.txt";
    WriteProgram(R"(__global__ void holder() { asm volatile(".incbin \")" + data + "\\\"\"); }\n#define NAME k");
    // Whole instructions: after an odd count of bytes, LLVM's assembler never ends.
    for (const char* text : {"a\nb\nc\nd\n", "a\r\nb\r\nc\r\nd\r\n"}) {
        directory_.Write("data.txt", text);
        EXPECT_THAT(CompileOnce(Request("src/k.hip")).Image(), HasSubstr(text));
        EXPECT_TRUE(Hits(Request("src/k.hip")));
    }
}

TEST_P(AmdStalenessTest, CachesADateThatIsNeverExpanded) {
    WriteProgram("#define BUILT __DATE__\n#define NAME k");
    Name();
    EXPECT_TRUE(Hits(Request("src/k.hip")));
}

TEST_P(AmdStalenessTest, IgnoresAStrayBuiltinHeaderAndCpath) {
    directory_.Write("hiprtc_runtime.h", "#error the wrong header\n");
    WriteProgram("#if __has_include(<hiprtc_stray.h>)\n#error CPATH was used\n#endif\n#define NAME fine");
    directory_.Write("hiprtc_stray.h", "");
    const auto run = Process([&] {
                         fs::current_path(directory_.Path());
                         ::setenv("CPATH", directory_.Path().c_str(), 1);
                         return CompileOnce(Request("src/k.hip")).FindKernel("fine") ? 0 : 1;
                     }).Wait();
    EXPECT_EQ(run.status, 0) << run.err;
}

TEST_F(Workbench, InfoLogSaysWhichInputChanged) {
    options_.log_level = LogLevel::Info;
    directory_.Write("k.hip", "#include \"v.h\"\n" + Kernel("V"));
    directory_.Write("v.h", "#define V 1\n");
    CompileOnce(Request("k.hip"));
    directory_.Write("v.h", "#define V 2\n");
    CompileOnce(Request("k.hip"));
    CompileOnce(Request("k.hip", "-DMORE"));
    EXPECT_THAT(Messages(), testing::IsSupersetOf({testing::EndsWith("nothing of that name is cached"),
                                                   testing::EndsWith(": header v.h changed"),
                                                   testing::EndsWith("to '-std=c++17 -DMORE=1'")}));
}

}  // namespace
}  // namespace olc::test

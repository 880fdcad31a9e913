#include <olc/manifest.hpp>

#include "support/paths.hpp"
#include "support/text.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using testing::HasSubstr;

class RecordingTest : public OnEachCompiler {};
OLC_RUN_ON(RecordingTest, {Hiprtc6(), Nvrtc()});

TEST_P(RecordingTest, ReplaysToTheKeysThatTheAppAskedFor) {
    const auto& target = compiler_.target;
    directory_.Write("kernels/on_path.h",
                     "#include <cassert>\n__device__ inline int Get(int x) { assert(x); return x; }\n");
    directory_.Write("forced.h", "#define FORCED 1\n");
    directory_.Write("file.hip", "#include <on_path.h>\n" + Kernel("Get(FORCED)"));
    const std::vector<CompileRequest> requests{
        {"latin.hip",
         target,
         "-DNOTE=caf\xE9",
         {},
         "#include \"l.h\"\n// caf\xE9\n" + Kernel(),
         {{"l.h", "// \xFF\n"}}},
        {"probe.hip",
         target,
         "",
         {},
         "#if !__has_include(\"only.h\")\n#error\n#endif\n" + Kernel(),
         {{"only.h", ""}, {"unread.h", "unread"}}},
        {"macro.hip",
         target,
         "'-DPART=\"sub/p.h\"'",
         {},
         "#include PART\n" + Kernel("P"),
         {{"sub/p.h", "#define P 2\n"}}},
        {"units.hip", target, "'-DINIT={cu}'", {}, "constexpr int cu = 1, kUnits INIT;\n" + Kernel("kUnits")},
        Request("file.hip", "-include " + directory_ / "forced.h"),
        Request("file.hip", "-g -DFORCED=2")};
    options_.kernel_path = {{directory_ / "kernels"}};
    options_.record = directory_ / "recorded.toml";
    std::vector<std::string> asked, replayed;
    for (const auto& code : Compiler(options_).CompileBatch(requests)) asked.push_back(code.Key());

    const auto manifest = LoadManifest(*options_.record);
    EXPECT_THAT(Contents(*options_.record), testing::Not(HasSubstr("unread")));
    options_.kernel_path.reset();
    options_.record.reset();
    options_.cache_dir = directory_ / "empty";
    for (const auto& code : Compiler(options_).CompileBatch(manifest)) replayed.push_back(code.Key());
    EXPECT_THAT(replayed, testing::UnorderedElementsAreArray(asked));
}

TEST_P(RecordingTest, MakeReadsADepfileOfAllThatWasRead) {
    if (!IsInstalled("make")) GTEST_SKIP() << "make is not installed";
    const std::vector read{
        directory_.Write(
            "a=b/k.hip",
            "#define PART \"c:d/odd #$.h\"\n#include PART\n#if __has_include(\"probed.h\")\n#endif\n" + Kernel()),
        directory_.Write("a=b/c:d/odd #$.h", ""), directory_.Write("a=b/probed.h", "")};
    const auto run = Execute(Tool(
        "compile", {read[0], "--arch", compiler_.target, "--depfile", directory_ / "k.d", "--depfile-target", "out"}));
    ASSERT_EQ(run.status, 0) << run.err;
    directory_.Write("Makefile", "include k.d\nout:\n\t$(info $^)\n");
    const auto listed = Execute({"make", "-C", directory_.Path()});
    EXPECT_EQ(listed.status, 0) << listed.err;
    for (const auto& path : read) EXPECT_THAT(listed.out, HasSubstr(path));
}

TEST_P(RecordingTest, MakeSeesALinkLeadElsewhereAndAHeaderGo) {
    if (!IsInstalled("make")) GTEST_SKIP() << "make is not installed";
    const auto source = directory_.Write("k.hip", "#include \"chosen.h\"\n" + Kernel());
    fs::create_symlink(directory_.Write("first.h", ""), directory_ / "chosen.h");
    Execute(Tool("compile",
                 {source, "--arch", compiler_.target, "--depfile", directory_ / "k.d", "--depfile-target", "out"}));
    directory_.Write("Makefile", "out:\n\t$(info rebuilt)\ninclude k.d\n");
    const auto later = std::time(nullptr) + 100;
    fs::last_write_time(directory_.Write("out", ""), later);
    const auto make = [&] { return Execute({"make", "-C", directory_.Path()}).out; };
    EXPECT_THAT(make(), testing::Not(HasSubstr("rebuilt")));
    fs::remove(directory_ / "chosen.h");
    EXPECT_THAT(make(), HasSubstr("rebuilt"));
    fs::create_symlink(directory_.Write("second.h", ""), directory_ / "chosen.h");
    fs::last_write_time(directory_ / "second.h", later + 100);
    EXPECT_THAT(make(), HasSubstr("rebuilt"));
}

}  // namespace
}  // namespace olc::test

#include <csignal>

#include <fcntl.h>

#include "src/object/elf_file.hpp"
#include "support/file.hpp"
#include "support/paths.hpp"
#include "test/drop_in/fixture.hpp"

namespace olc::test {
namespace {

using testing::HasSubstr;

class ProcessTest : public DropIn {
protected:
    /// The broker is no child of the app's, so it is known by its cache.
    std::vector<pid_t> Brokers() const {
        std::vector<pid_t> found;
        for (const auto& folder : ListDirectory("/proc")) {
            const auto pid = ParseNumber<pid_t>(folder.filename().string());
            const auto holds = [&](const char* name, const std::string& text) {
                const File file = File::TryOpen((folder / name).string(), O_RDONLY);
                return file && ErrorOf([&] {
                                   if (!Contains(file.ReadAt(0, 1 << 20), text)) throw Error("no");
                               }) == "no error";
            };
            if (pid && holds("comm", "olc-broker") && holds("environ", directory_.Path())) found.push_back(*pid);
        }
        return found;
    }
    Script Pause() const { return {"write", directory_ / "paused", "", "await", directory_ / "resume"}; }
    bool HasPaused() const {
        return Eventually([&] { return fs::exists(directory_ / "paused"); });
    }
};

TEST_F(ProcessTest, OneThatNeverCompilesStartsNothingAndOpensNoCache) {
    Process app(Tool("run", Client(Script{"about", "create", "k.cu", Kernel(), "destroy"} + Pause())));
    ASSERT_TRUE(HasPaused());
    EXPECT_EQ(ListDirectory("/proc/" + std::to_string(app.Pid()) + "/task").size(), 1U);
    EXPECT_THAT(Brokers(), testing::IsEmpty());
    EXPECT_FALSE(fs::exists(options_.cache_dir.value_or("")));
}

TEST_F(ProcessTest, TheLibraryNeedsOnlyTheCLibraryAndExportsOnlyItsEntryPoints) {
    const MappedFile file(BuildPath("lib/olc/libolc-drop-in.so"));
    const ElfFile elf(file.Bytes());
    for (const auto name : elf.DynamicStrings(DT_NEEDED))
        EXPECT_TRUE(StartsWithAny(name, {"libc.so", "libm.so", "ld-linux"})) << name;
    for (const auto& [name, entry] : elf.Symbols(SHT_DYNSYM)) {
        if (entry.st_shndx == SHN_UNDEF || entry.st_shndx == SHN_ABS) continue;
        EXPECT_TRUE(StartsWithAny(name, {"hiprtc", "nvrtc", "dlsym"})) << name;
    }
}

TEST_F(ProcessTest, ACompilerThatIsNotLoadedIsNotFound) {
    const Script script{"probe", "hiprtcCompileProgram", "probe", "nvrtcCompileProgram", "probe", "printf"};
    compiler_.library.clear();
    ExpectSameAnswers(script, {"0 compiled, 0 cached"});
}

TEST_F(ProcessTest, SurvivesForkClosedDescriptorsAndWaitingForAllChildren) {
    const auto script = Program(Kernel("1")) + Script{"wait", "fork"} + Program(Kernel("2")) + Script{"close-all"} +
                        Program(Kernel("1"));
    ExpectSameAnswers(script, {"2 compiled, 3 cached"});
    EXPECT_TRUE(Eventually([&] { return Brokers().empty(); }));
}

TEST_F(ProcessTest, AKilledBrokerIsReplaced) {
    const auto script = Program(Kernel("1")) + Pause() + Program(Kernel("2")) + Program(Kernel("3"));
    Process app(UnderOlc(Client(script)));
    ASSERT_TRUE(HasPaused());
    ASSERT_EQ(Brokers().size(), 1U);
    ::kill(Brokers()[0], SIGKILL);
    ASSERT_TRUE(Eventually([&] { return Brokers().empty(); }));
    directory_.Write("resume", "");
    const auto run = TakeSummary(app.Wait());
    EXPECT_EQ(run.out, RunPlainly(script).out);
    // The second call may still have reached the dying one.
    EXPECT_THAT(summary_, testing::AnyOf("3 compiled, 0 cached", "2 compiled, 0 cached, 1 left to the app"));
}

TEST_F(ProcessTest, AnIdleBrokerEndsAndTheNextCompileStartsAnother) {
    Process app(UnderOlc(Client(Program(Kernel()) + Pause() + Program(Kernel()))));
    ASSERT_TRUE(HasPaused());
    EXPECT_TRUE(Eventually([&] { return Brokers().empty(); }));
    directory_.Write("resume", "");
    EXPECT_EQ(TakeSummary(app.Wait()).err, "");
    EXPECT_EQ(summary_, "1 compiled, 1 cached");
}

TEST_F(ProcessTest, AKilledAppTakesItsCompileWithIt) {
    if (!compiler_.IsAmd()) GTEST_SKIP() << "the endless source needs hipRTC";
    Process app(Tool("run", Client(Program(kEndlessSource, {"-std=c++17", kEndlessParams}))));
    ASSERT_TRUE(Eventually([&] { return !Brokers().empty() && !ChildrenOf(Brokers()[0]).empty(); }));
    app.Signal(SIGKILL);
    EXPECT_TRUE(Eventually([&] { return Brokers().empty(); }));
}

TEST_F(ProcessTest, WhateverFailsInOlcTheAppCompiles) {
    const auto script = Program(Kernel()) + Program(Kernel());
    const auto plain = RunPlainly(script);
    const auto expect_one_warning = [&](const Script& command, const char* cause) {
        const auto run = TakeSummary(Execute(command));
        EXPECT_EQ(run.out, plain.out);
        EXPECT_EQ(summary_, "0 compiled, 0 cached, 2 left to the app");
        EXPECT_THAT(Split(run.err, '\n'), testing::ElementsAre(HasSubstr(cause)));
    };
    expect_one_warning(UnderOlc(Script{"env", "OLC_JOBS=many"} + Client(script)), "OLC_JOBS");

    // An installation, in a path with a space, that has lost its broker.
    for (const std::string file : {"bin/olc-run", "lib/olc/libolc-drop-in.so"}) {
        fs::create_directories(fs::path(directory_ / ("my olc/" + file)).parent_path());
        fs::copy_file(BuildPath(file), directory_ / ("my olc/" + file));
    }
    expect_one_warning(Script{directory_ / "my olc/bin/olc-run", "--summary"} + Client(script), "olc-broker");
}

TEST_F(ProcessTest, ACompilerWhoseReadsAreUnseenIsLeftToTheApp) {
    OLC_REQUIRE_COMPILER(Nvrtc());
    compiler_ = Nvrtc();
    compiler_.library = directory_ / "libnvrtc.so.13";
    fs::copy_file(BuildPath("test/bin/libunobservable_nvrtc.so"), compiler_.library);
    const auto run = RunUnderOlc(Program(Kernel()));
    EXPECT_EQ(run.out, RunPlainly(Program(Kernel())).out);
    EXPECT_THAT(run.err, HasSubstr("cannot see which files"));
}

}  // namespace
}  // namespace olc::test

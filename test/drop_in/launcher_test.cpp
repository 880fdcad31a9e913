#include <csignal>

#include "support/paths.hpp"
#include "test/drop_in/fixture.hpp"

namespace olc::test {
namespace {

using testing::HasSubstr;

class LauncherTest : public testing::TestWithParam<Script> {
protected:
    static Script Command(const Script& words) { return Script{BuildPath("bin/olc-run")} + GetParam() + words; }
};
INSTANTIATE_TEST_SUITE_P(, LauncherTest, testing::Values(Script{}, Script{"--summary", "--"}));

TEST_P(LauncherTest, PassesOnArgumentsAndTheExitStatus) {
    const auto run = Execute(Command({"sh", "-c", "printf '[%s]' \"$@\"; exit 7", "sh", "--summary", "", "a b", "--"}));
    EXPECT_EQ(run.out, "[--summary][][a b][--]");
    EXPECT_EQ(run.status, 7);
    EXPECT_EQ(run.err, GetParam().empty() ? "" : "olc-run: 0 compiled, 0 cached, 0.0 s saved\n");
    EXPECT_EQ(Execute(Command({"sh", "-c", "kill -USR1 $$"})).status, -SIGUSR1);
}

TEST_P(LauncherTest, PassesOnSignals) {
    const TempDirectory directory;
    Process app(
        Command({"sh", "-c", "trap 'exit 9' TERM; touch \"$0\"; while sleep 0.01; do :; done", directory / "ready"}));
    ASSERT_TRUE(Eventually([&] { return fs::exists(directory / "ready"); }));
    app.Signal(SIGTERM);
    EXPECT_EQ(app.Wait().status, 9);
}

TEST_P(LauncherTest, SaysWhatCannotRun) {
    const auto run = Execute(Command({"no-such-command"}));
    EXPECT_EQ(run.status, 127);
    EXPECT_THAT(run.err, HasSubstr("cannot run no-such-command"));
    EXPECT_EQ(Execute(Command({"/"})).status, 126);
    EXPECT_EQ(Execute(Command({})).status, 125);
}

TEST_P(LauncherTest, KeepsAnotherPreloadAndAddsItselfOnce) {
    const auto run = Execute(Command(Command({"printenv", "LD_PRELOAD"})),
                             {"LD_PRELOAD=libm.so.6", "ASAN_OPTIONS=verify_asan_link_order=0"});
    EXPECT_THAT(Split(run.out, ':'), testing::ElementsAre("libm.so.6", testing::EndsWith("libolc-drop-in.so\n")));
}

TEST_F(DropIn, ThePrintedVariablesDoTheSameInAShell) {
    const Script shell{"sh", "-c", "eval \"$(\"$0\" --env)\"; \"$@\"; exit $?", BuildPath("bin/olc-run")};
    EXPECT_EQ(Execute(shell + Client(Program(Kernel())), {"OLC_CACHE_DIR=" + options_.cache_dir.value_or("")}).status,
              0);
    ExpectSameAnswers(Program(Kernel()), {kCached});
}

}  // namespace
}  // namespace olc::test

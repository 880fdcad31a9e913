#include <csignal>
#include <thread>

#include <sched.h>

#include "src/compile/worker_pool.hpp"
#include "support/paths.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class WorkerTest : public OnEachCompiler {
protected:
    WorkerTest() {
        options_.jobs = 1;
        options_.disable_pch = true;
    }
    CompileRequest Endless() const {
        return {.source = "endless.hip", .target = compiler_.target, .params = kEndlessParams, .text = kEndlessSource};
    }

    struct Worker {
        pid_t watcher = 0, compiler = 0;
        fs::path directory;
        bool IsGone() const { return !IsRunning(watcher) && !IsRunning(compiler) && !fs::exists(directory); }
    };
    static Worker WorkerOf(pid_t app) {
        Worker worker;
        EXPECT_TRUE(Eventually([&] { return !ChildrenOf(app).empty() && !ChildrenOf(ChildrenOf(app)[0]).empty(); }));
        worker.watcher = ChildrenOf(app).at(0);
        worker.compiler = ChildrenOf(worker.watcher).at(0);
        worker.directory = fs::read_symlink("/proc/" + std::to_string(worker.compiler) + "/cwd");
        return worker;
    }
};
OLC_RUN_ON(WorkerTest, {Hiprtc5(), Hiprtc6()});

TEST_P(WorkerTest, ACrashFailsThatRequestAlone) {
    auto crashing = Numbered(0);
    crashing.text = "#pragma clang __debug crash\n";
    auto futures = Compiler(options_).CompileBatchAsync({Numbered(1), crashing, Numbered(2)});
    EXPECT_THAT(ErrorOf([&] { futures[1].get(); }), HasSubstr("the compiler crashed on numbered.hip"));
    EXPECT_NO_THROW(futures[0].get());
    EXPECT_NO_THROW(futures[2].get());
}

TEST_P(WorkerTest, AHangEndsAtTheTimeLimitAndLeavesNothing) {
    options_.time_limit = 3s;
    const Compiler compiler(options_);
    auto future = compiler.CompileAsync(Endless());
    const auto worker = WorkerOf(::getpid());
    EXPECT_THAT(ErrorOf([&] { future.get(); }), HasSubstr("time limit of 3 s"));
    EXPECT_TRUE(worker.IsGone());
    EXPECT_NO_THROW(compiler.Compile(Numbered(1)));
}

TEST_P(WorkerTest, CancelEndsRunningAndWaitingRequests) {
    const Compiler compiler(options_);
    auto futures = compiler.CompileBatchAsync({Endless(), Numbered(1)});
    WorkerOf(::getpid());
    compiler.Cancel();
    for (auto& future : futures) EXPECT_THAT(ErrorOf([&] { future.get(); }), HasSubstr("cancelled"));
    EXPECT_NO_THROW(compiler.Compile(Numbered(1)));
}

TEST_P(WorkerTest, IsReusedPrivateAndGoneWhenIdle) {
    options_.idle_time = 2s;
    const Compiler compiler(options_);
    compiler.CompileBatch({Numbered(1), Numbered(2), Numbered(3)});
    EXPECT_EQ(compiler.Statistics().workers_started, 1U);
    const auto worker = WorkerOf(::getpid());
    EXPECT_EQ(fs::status(worker.directory).permissions(), fs::owner_all);
    EXPECT_TRUE(Eventually([&] { return worker.IsGone(); }));
    EXPECT_NO_THROW(compiler.Compile(Numbered(4)));
}

TEST_P(WorkerTest, OneThatWasKilledWhileIdleIsReplaced) {
    const Compiler compiler(options_);
    compiler.Compile(Numbered(1));
    const auto worker = WorkerOf(::getpid());
    ::kill(worker.compiler, SIGKILL);
    ASSERT_TRUE(Eventually([&] { return worker.IsGone(); }));
    EXPECT_NO_THROW(compiler.Compile(Numbered(2)));
}

TEST_P(WorkerTest, OneWhoseDirectoryWasRemovedIsReplaced) {
    const Compiler compiler(options_);
    compiler.Compile(Numbered(1));
    fs::remove_all(WorkerOf(::getpid()).directory);
    EXPECT_NO_THROW(compiler.Compile(Numbered(2)));
    EXPECT_EQ(compiler.Statistics().workers_started, 2U);
}

TEST_P(WorkerTest, TimeSpentSuspendedDoesNotCount) {
    options_.time_limit = 4s;
    Process app([&] { return static_cast<int>(CompileOnce(Numbered(1)).Kernels().size()); });
    const auto worker = WorkerOf(app.Pid());
    for (const pid_t process : {worker.compiler, app.Pid()}) ::kill(process, SIGSTOP);
    std::this_thread::sleep_for(4500ms);
    for (const pid_t process : {app.Pid(), worker.compiler}) ::kill(process, SIGCONT);
    EXPECT_EQ(app.Wait().status, 1);
}

TEST_P(WorkerTest, CancelLeavesTheRequestsOfASharingCompilerAlone) {
    const Compiler compiler(options_), other = compiler.Share();
    auto cancelled = compiler.CompileAsync(Endless()), kept = other.CompileAsync(Numbered(1));
    WorkerOf(::getpid());
    compiler.Cancel();
    EXPECT_THAT(ErrorOf([&] { cancelled.get(); }), HasSubstr("cancelled"));
    EXPECT_NO_THROW(kept.get());
}

TEST_P(WorkerTest, ACancelledPrecompiledHeaderIsBuiltLater) {
    options_.disable_pch = false;
    const Compiler compiler(options_);
    auto future = compiler.CompileAsync(Endless());
    WorkerOf(::getpid());
    compiler.Cancel();
    future.wait();
    auto request = Numbered(1);
    request.params += std::string(" ") + kEndlessParams;
    compiler.Compile(request);
    EXPECT_EQ(compiler.Statistics().compiled_with_pch, 1U);
}

TEST_P(WorkerTest, DiesWithItsAppAndLeavesNothing) {
    Process app([&] { return static_cast<int>(CompileOnce(Endless()).Kernels().size()); });
    const auto worker = WorkerOf(app.Pid());
    app.Signal(SIGKILL);
    EXPECT_TRUE(Eventually([&] { return worker.IsGone(); }));
}

TEST(DefaultJobCount, RespectsCpuAffinity) {
    const auto run = Process([] {
                         cpu_set_t one{};
                         CPU_SET(::sched_getcpu(), &one);
                         ::sched_setaffinity(0, sizeof(one), &one);
                         return static_cast<int>(DefaultJobCount());
                     }).Wait();
    EXPECT_EQ(run.status, 1);
}

}  // namespace
}  // namespace olc::test

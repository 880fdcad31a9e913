#include <csignal>

#include <olc/cache_admin.hpp>
#include <olc/manifest.hpp>
#include <olc/source.hpp>

#include "cache/file_lease.hpp"
#include "cache/location.hpp"
#include "support/text.hpp"
#include "test/cache/sample_entries.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using testing::HasSubstr;

class ClusterTest : public Workbench {
protected:
    std::vector<Finished> RunTogether(int count, const std::vector<std::string>& command) const {
        std::vector<std::unique_ptr<Process>> processes(count);
        for (auto& process : processes) process = std::make_unique<Process>(command);
        std::vector<Finished> runs;
        runs.reserve(count);
        for (auto& process : processes) runs.push_back(process->Wait());
        return runs;
    }

    /// Two nodes with their own disks and one shared cache directory.
    void ExpectNodesToShare() {
        for (const char* node : {"one", "two"}) fs::create_directory(directory_ / node);
        options_.node_cache_dir = directory_ / "one";
        EXPECT_FALSE(Hits(Numbered(1)));
        options_.node_cache_dir = directory_ / "two";
        EXPECT_EQ(CompileOnce(Numbered(1)).GetOrigin(), Origin::NetworkCache);
        EXPECT_EQ(CompileOnce(Numbered(1)).GetOrigin(), Origin::LocalCache);
        EXPECT_THAT(ListDirectory(*options_.cache_dir),
                    testing::ElementsAre(fs::path(*options_.cache_dir) / "segments"));
        EXPECT_THAT(Messages(), testing::IsEmpty());
    }
};

TEST_F(ClusterTest, SixtyFourProcessesCompileOnceAndBuildOneHeader) {
    int compiled = 0, cached = 0, headers = 0;
    for (const auto& run : RunTogether(
             64, Tool("compile", {directory_.Write("k.hip", Kernel()), "--arch", compiler_.target, "--json"}))) {
        EXPECT_EQ(run.err, "");
        compiled += Count(run, "compiled");
        cached += Count(run, "cached");
        headers += Count(run, "pchs_built");
    }
    EXPECT_EQ(std::tuple(compiled, cached, headers), std::tuple(1, 63, compiler_.IsAmd() ? 1 : 0));
}

TEST_F(ClusterTest, AllWhoWaitForABrokenProgramGetItsError) {
    for (const auto& run :
         RunTogether(8, Tool("compile", {directory_.Write("k.hip", "#error broken\n"), "--arch", compiler_.target}))) {
        EXPECT_EQ(run.status, 1);
        EXPECT_THAT(run.err, HasSubstr("broken"));
    }
}

TEST_F(ClusterTest, AnotherTakesOverFromAKilledOrStoppedCompile) {
    options_.disable_pch = true;
    for (const int signal : {SIGKILL, SIGSTOP}) {
        const Process holder([&] {
            options_.log_level = LogLevel::Info;
            // The miss is logged while the lease is held.
            options_.log_sink = [&](LogLevel, std::string_view) {
                directory_.Write(std::to_string(signal), "");
                ::raise(signal);
            };
            return Hits(Numbered(signal)) ? 0 : 1;
        });
        ASSERT_TRUE(Eventually([&] { return fs::exists(directory_ / std::to_string(signal)); }));
        const Compiler compiler(options_);
        auto future = compiler.CompileAsync(Numbered(signal));
        ASSERT_EQ(future.wait_for(std::chrono::minutes(1)), std::future_status::ready);
        EXPECT_EQ(future.get().GetOrigin(), Origin::Compiled);
    }
}

TEST_F(ClusterTest, ALeaseHasOneHolderUntilItIsGivenUp) {
    const auto attempt = [&] { return cache::TryFileLease(directory_.Path(), SampleKey(1)); };
    auto lease = attempt();
    ASSERT_TRUE(lease);
    EXPECT_FALSE(attempt());
    lease.reset();
    ASSERT_TRUE(lease = attempt());
    lease->GiveUp();
    const auto second = attempt();
    EXPECT_TRUE(second && attempt());
}

TEST_F(ClusterTest, NodesShareThroughSealedFilesWhenTheModeIsForced) {
    options_.cache_mode = CacheMode::Network;
    ExpectNodesToShare();
}

TEST_F(ClusterTest, NodesShareThroughSealedFilesOnARealFuseMount) {
    if (!IsInstalled("bindfs")) GTEST_SKIP() << "bindfs is not installed";
    for (const char* folder : {"backing", "mount"}) fs::create_directory(directory_ / folder);
    Process server({"bindfs", "-f", "--no-allow-other", directory_ / "backing", directory_ / "mount"});
    const auto mounted = [&] { return cache::FileSystemOf(directory_ / "mount").name == "FUSE"; };
    Eventually([&] { return mounted() || !IsRunning(server.Pid()); });
    if (!mounted()) GTEST_SKIP() << "this kernel or user may not mount FUSE: " << server.Wait().err;
    options_.cache_dir = directory_ / "mount/cache";
    EXPECT_NO_THROW(ExpectNodesToShare());
    server.Signal(SIGTERM);
    server.Wait();
}

TEST_F(ClusterTest, ADatabaseCopiedToASharedFileSystemIsReadButNotWritten) {
    CompileOnce(Numbered(1));
    const auto before = Contents(directory_ / "cache/olc.sqlite");
    options_.cache_mode = CacheMode::Network;
    EXPECT_TRUE(Hits(Numbered(1)));
    EXPECT_FALSE(Hits(Numbered(2)));
    EXPECT_TRUE(Contents(directory_ / "cache/olc.sqlite") == before);
}

TEST_F(ClusterTest, ARecordingOfManyRanksWarmsAnotherTargetAfterAMove) {
    const std::string other = compiler_.IsAmd() ? "gfx908" : "sm_80";
    directory_.Write(
        "app/kernels/file.hip",
        "#include <inc.h>\n#include <on_path.h>\ntemplate <class T> __global__ void k(T* x) { *x = A + B; }\n");
    directory_.Write("app/include/inc.h", "#define A 1\n");
    directory_.Write("app/kernels/on_path.h", "#define B 2\n");
    RegisterSource("recorded/memory.hip",
                   "#include \"v.h\"\n// \"quotes\" ''' \\ é \t\n# /* recorded */\n" + Kernel("V + sizeof(TEXT)"));
    RegisterSource("recorded/v.h", "#define V 3\n");
    const auto run_app = [&](const std::string& root, const std::string& target) {
        options_.kernel_path = {{directory_ / (root + "/kernels")}};
        const Compiler compiler(options_);
        compiler.CompileBatch(
            {{"file.hip", target, "-I" + directory_ / (root + "/include") + " -mcpu=" + target, {"k<float>"}},
             {"recorded/memory.hip", target, "-DTEXT='\"it is\"'"}});
        return static_cast<int>(compiler.Statistics().compiled);
    };

    options_.record = directory_ / "app/recorded.toml";
    std::vector<std::unique_ptr<Process>> ranks(16);
    for (auto& rank : ranks) rank = std::make_unique<Process>([&] { return run_app("app", compiler_.target); });
    for (auto& rank : ranks) EXPECT_LE(rank->Wait().status, 2);
    const auto lines = Split(Contents(*options_.record), '\n');
    EXPECT_EQ(std::ranges::count(lines, "[[program]]"), 2);
    EXPECT_EQ(LoadManifest(*options_.record).at(0).target, compiler_.target);

    options_.record.reset();
    fs::rename(directory_ / "app", directory_ / "moved");
    EXPECT_EQ(
        Count(Execute(Tool("compile", {"--manifest", directory_ / "moved/recorded.toml", "--arch", other, "--json"})),
              "compiled"),
        2);
    EXPECT_EQ(run_app("moved", other), 0);
}

TEST_F(ClusterTest, MpirunSplitsAWarmUpOverItsRanks) {
    if (!IsInstalled("mpirun")) GTEST_SKIP() << "mpirun is not installed";
    directory_.Write("k.hip", Kernel("N"));
    const auto manifest =
        directory_.Write("m.toml", "[[program]]\nsource = 'k.hip'\nmatrix = { N = [1, 2, 3, 4, 5, 6] }\n");
    auto command = Tool("compile", {"--manifest", manifest, "--arch", compiler_.target, "--shard", "auto"});
    command.insert(command.begin(), {"mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "oob_tcp_if_include",
                                     "lo", "--mca", "plm", "isolated", "-np", "3"});
    const auto run = Execute(command);
    const auto lines = Split(run.out, '\n');
    EXPECT_EQ(lines.size(), 3U) << run.err;
    EXPECT_THAT(lines, testing::Each(testing::ContainsRegex("^2 compiled.* 0 cached")));
    EXPECT_EQ(CacheAdmin(options_).Statistics().programs, 6U);
}

TEST(LauncherRank, TakesSlurmsStepButNotItsBatchScript) {
    const ScopedVariable rank("SLURM_PROCID", "2"), job("SLURM_NTASKS", "8");
    EXPECT_FALSE(LauncherRank());
    const ScopedVariable step("SLURM_STEP_NUM_TASKS", "4");
    EXPECT_EQ(std::pair(LauncherRank()->index, LauncherRank()->count), std::pair(2U, 4U));
}

}  // namespace
}  // namespace olc::test

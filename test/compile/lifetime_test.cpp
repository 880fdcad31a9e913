// What an app's start, end and shortages do to a Compiler. Most run in a child, which may die.

#include <spawn.h>
#include <unistd.h>

#include "test/compile/scarcity.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using namespace std::chrono_literals;

class LifetimeTest : public Workbench {
protected:
    LifetimeTest() : Workbench(Nvrtc().library.empty() ? AnyCompiler() : Nvrtc()) { options_.disable_pch = true; }

    static void ExpectSuccess(const std::function<bool()>& work) {
        const auto run = Process([&] { return work() ? 0 : 1; }).Wait();
        EXPECT_EQ(run.status, 0) << run.err;
    }
};

TEST_F(LifetimeTest, AStaticDestructorGetsItsHit) {
    CompileOnce(Numbered(1));
    struct AtExit {
        std::function<bool()> work;
        ~AtExit() { ::_exit(work() ? 0 : 1); }
    };
    ExpectSuccess([&]() -> bool {
        static const AtExit at_exit{[&] { return Hits(Numbered(1)); }};
        Hits(Numbered(1));
        std::exit(2);
    });
}

TEST_F(LifetimeTest, AWorkerStartsThoughAToolHasReplacedPosixSpawn) {
    pid_t pid = 0;
    const std::array<char*, 1> none{};
    ASSERT_EQ(::posix_spawn(&pid, "/bin/true", nullptr, nullptr, none.data(), none.data()), EPERM);
    EXPECT_FALSE(Hits(Numbered(1)));
}

TEST_F(LifetimeTest, ALogSinkMayThrow) {
    options_.log_level = LogLevel::Debug;
    options_.log_sink = [](LogLevel, std::string_view) { throw 42; };
    options_.cache_mode = CacheMode::Network;
    options_.bundles = {{directory_.Write("damaged.olcb", "no bundle")}};
    ExpectSuccess([&] { return !Hits(Numbered(1)) && Hits(Numbered(1)); });
}

TEST_F(LifetimeTest, RunningOutOfMemoryInTheFetchTaskFailsOnlyThatRequest) {
    options_.cache_mode = CacheMode::Network;
    CompileOnce(Numbered(1));
    ExpectSuccess([&] {
        int failures = 0;
        for (long count = 0;; ++count) {
            const TempDirectory other_node;
            options_.node_cache_dir = other_node.Path();
            const Compiler compiler(options_);
            scarcity::FailAllocationAfter(count);
            try {
                compiler.Compile(Numbered(1));
            } catch (const std::bad_alloc&) {
                ++failures;
            }
            if (!scarcity::AllocationHasFailed()) return failures > 0;
            compiler.Compile(Numbered(1));
        }
    });
}

TEST_F(LifetimeTest, WhatAnAppPrintsToClosedDescriptorsReachesNothingOfOurs) {
    options_.disable_cache = true;
    ExpectSuccess([&] {
        for (int standard = 0; standard < 3; ++standard) ::close(standard);
        const Compiler compiler(options_);
        compiler.Compile(Numbered(1));
        for (int standard = 0; standard < 3; ++standard) {
            if (::write(standard, "progress\n", 9) >= 0) return false;
        }
        return compiler.Compile(Numbered(2)).Kernels().size() == 1;
    });
}

TEST_F(LifetimeTest, RequestsQueueForTheOnlyWorkerThatCanStart) {
    options_.jobs = 4;
    ExpectSuccess([&] {
        scarcity::AllowOneConnection();
        const Compiler compiler(options_);
        compiler.CompileBatch({Numbered(1), Numbered(2), Numbered(3), Numbered(4), Numbered(5), Numbered(6)});
        return compiler.Statistics().workers_started == 1;
    });
}

TEST_F(LifetimeTest, RequestsFailWhereNoWorkerCanStart) {
    options_.jobs = 4;
    options_.idle_time = 60s;
    ExpectSuccess([&] {
        scarcity::AllowOneConnection();
        const Compiler holder(options_);
        holder.Compile(Numbered(0));
        auto futures = Compiler(options_).CompileBatchAsync({Numbered(1), Numbered(2), Numbered(3), Numbered(4)});
        return std::ranges::all_of(futures, [](auto& future) {
            return ErrorOf([&] { future.get(); }).starts_with("cannot connect to a compile worker");
        });
    });
}

}  // namespace
}  // namespace olc::test

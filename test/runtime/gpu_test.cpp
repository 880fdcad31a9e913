#include <numeric>
#include <thread>

#include <olc/event.hpp>
#include <olc/shared_memory.hpp>

#include "test/runtime/gpu_fixture.hpp"

namespace olc::test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST_F(GpuTest, PassesAStructBetweenScalars) {
    const Buffer<double> out(*handle_, 1);
    handle_->AddKernel("volume", "1", Input("struct_args.hip"), "volume", 1, 1, "")(char{3}, Extent{2, 5, 7}, 0.5, out);
    EXPECT_THAT(out.ToVector(), ElementsAre(105.0));
    handle_->GetKernel("volume", "1")(std::vector<OpKernelArg>{char{1}, Extent{1, 2, 3}, 2.0, out});
    EXPECT_THAT(out.ToVector(), ElementsAre(12.0));
}

TEST_F(GpuTest, RunsKernelsOfEachKindOfName) {
    const auto load = [&](const char* name) { return handle_->AddKernel("", "", Input("names.hip"), name, 2, 2, ""); };
    const Buffer<int> out(*handle_, 2);
    load("plain")(out.Data());
    load("physics::step")(out.Data() + 1);
    EXPECT_THAT(out.ToVector(), ElementsAre(1, 2));
    const Buffer<float> values(*handle_, std::vector{1.5F, -2.0F});
    load("physics::scale<float, 4>")(values);
    EXPECT_THAT(values.ToVector(), ElementsAre(6.0F, -8.0F));
}

TEST_F(GpuTest, RefusesBadLaunchesAndCarriesOn) {
    const auto add = Load(*handle_, "add");
    const Buffer<int> out(*handle_, 1, MemoryKind::Zeroed);
    EXPECT_THAT([&] { add(5L, 1); }, ThrowsMessage<LaunchError>(HasSubstr("argument 1 of 2 is a pointer")));
    EXPECT_THAT([&] { add(out, 1L); }, ThrowsMessage<LaunchError>(HasSubstr("argument 2 of 2 is a 32-bit integer")));
    EXPECT_THROW(add(out), LaunchError);
    EXPECT_THROW(static_cast<void>(Load(*handle_, "bounded").WithBlocks(129, 1)), LaunchError);
    EXPECT_THROW(static_cast<void>(add.WithSharedMemory(add.MaxSharedMemory() + 1)), LaunchError);
    const std::size_t most = add.GetOccupancy().MaxGrid(1).y;
    EXPECT_THROW(static_cast<void>(add.WithBlocks(1, {1, most + 1})), LaunchError);
    add.WithWorkItems({4, 2, 2}, {8, 6, 10})(out, 2);
    EXPECT_THAT(out.ToVector(), ElementsAre(960));
}

TEST_F(GpuTest, UsesAllTheSharedMemoryThatItReports) {
    const auto reverse = Load(*handle_, "reverse");
    SharedMemoryPlan plan(reverse.MaxSharedMemory());
    plan.Add<char>(5);
    const auto tile = plan.AddFitting<int>([](std::size_t room) { return room; });
    EXPECT_EQ(plan.Bytes() + 1024, handle_->GetDeviceInfo().max_shared_memory);

    std::vector<int> values(tile.count);
    std::iota(values.begin(), values.end(), 0);
    const Buffer<int> data(*handle_, values);
    const auto large = reverse.WithSharedMemory(plan.Bytes());
    // On RDNA, each CU of a pair may hold one.
    const std::size_t most = handle_->GetMaxHardwareComputeUnits() / handle_->GetMaxComputeUnits();
    EXPECT_THAT(large.GetOccupancy().ResidentBlocks(256), ::testing::AnyOf(1U, most));
    large.WithBlocks(256, 1)(data, tile.offset, tile.count);
    std::ranges::reverse(values);
    EXPECT_EQ(data.ToVector(), values);
}

TEST_F(GpuTest, LaunchesByElementCountReachEachElementOnce) {
    const auto each = Load(*handle_, "each");
    for (const std::size_t count : {0, 1, 1023, 1025, 3'000'001}) {
        const Buffer<int> out(*handle_, count, MemoryKind::Zeroed);
        each.ForElements(count)(out, count);
        each.ForElements(count, GridPolicy::Full())(out, count);
        each.ForElements(count, GridPolicy::AvoidSaturation(0.5, -1))(out, count);
        EXPECT_EQ(out.ToVector(), std::vector<int>(count, 3));
    }
    const auto shape = each.ForElements(SIZE_MAX, GridPolicy::Full()).GetShape();
    EXPECT_EQ(shape.grid.x, each.GetOccupancy().ResidentBlocks(shape.block.x) * handle_->GetMaxComputeUnits());
}

TEST_F(GpuTest, ReachesDeviceAndConstantVariables) {
    const auto weigh = Load(*handle_, "weigh");
    const std::array gravity{0.0F, 0.0F, 9.5F};
    const auto constant = weigh.GetProgram().GetVariable("physics::gravity");
    ASSERT_EQ(constant.size, sizeof gravity);
    handle_->Copy(constant.address, gravity.data(), constant.size);
    handle_->Fill(static_cast<int*>(weigh.GetProgram().GetVariable("counter").address), 3, 1);
    const Buffer<float> out(*handle_, 1);
    weigh(out);
    EXPECT_THAT(out.ToVector(), ElementsAre(38.0F));
}

TEST_F(GpuTest, AVariableIsSetInEachInstanceWhateverTheCacheHolds) {
    const TempDirectory directory;
    auto options = OwnStream();
    options.compiler.cache_dir = directory.Path();
    for (const bool warm : {false, true}) {
        const Handle handle(options);
        const auto params = warm ? "-DWARM" : "";
        if (warm)
            handle.GetCompiler().Compile(
                {Gains(), handle.GetTargetProperties().DbId(), params, {"k<1>", "k<2>", "k<3>"}});
        const Buffer<float> out(handle, 1);
        const auto load = [&](const char* name) { return handle.LoadKernel(Gains(), name, params).WithBlocks(1, 1); };
        const auto run = [&](const char* name) {
            load(name)(out);
            return out.ToVector()[0];
        };
        handle.Fill(static_cast<float*>(load("k<1>").GetProgram().GetVariable("gain").address), 10, 1);
        EXPECT_THAT((std::array{run("k<1>"), run("k<2>")}), ElementsAre(10, 0)) << params;
        handle.SetVariable<float>(Gains(), "gain", 5, params);
        EXPECT_THAT((std::array{run("k<1>"), run("k<2>"), run("k<3>")}), ElementsAre(5, 10, 15)) << params;
    }
}

TEST_F(GpuTest, EventsOrderTwoStreamsAndTimeAKernel) {
    const Handle consumer(OwnStream());
    const auto slow_store = Load(*handle_, "slow_store"), add = Load(consumer, "add");
    const Buffer<int> out(*handle_, 1);
    Event start(*handle_), stop(*handle_);
    start.Record(*handle_);
    slow_store(out, 40, kSlow);
    stop.Record(*handle_);
    stop.MakeWait(consumer);
    add(out, 2);
    consumer.FinishAll();
    EXPECT_TRUE(stop.IsComplete());
    EXPECT_THAT(out.ToVector(), ElementsAre(42));
    EXPECT_GT(stop.MillisecondsSince(start), 0);
    EXPECT_GT(slow_store.Timed(out, 1, 1000LL), 0);
}

TEST_F(GpuTest, AKernelFinishesThoughAllThatHeldItIsGone) {
    const Buffer<int> out(*handle_, 1);
    Handle(HandleOptions{.vendor = vendor_})
        .LoadKernel(Kernels(), "slow_store", "-DBRIEF")
        .WithBlocks(1, 1)(out, 9, kSlow);
    EXPECT_THAT(out.ToVector(), ElementsAre(9));
}

TEST_F(GpuTest, ManyThreadsCompileLaunchAndAllocateAtOnce) {
    std::vector<std::jthread> threads;
    threads.reserve(12);
    for (int thread = 0; thread < 12; ++thread) {
        threads.emplace_back([&, thread] {
            const Handle own(OwnStream());
            const Handle& handle = thread % 2 == 0 ? own : *handle_;
            for (int round = 0; round < 40; ++round) {
                const int value = (thread + round) % 5;
                const Buffer<int> out(handle, 256 * (1 + round % 3));
                const auto params = "-DVALUE=" + std::to_string(value);
                handle.AddKernel("store", "any", Kernels(), "store", 128, out.Size(), params)(out);
                if (round % 9 == 0) handle.ClearKernels("store", "any");
                ASSERT_THAT(out.ToVector(), Each(value));
            }
        });
    }
}

TEST_F(GpuTest, PrefetchedProgramsRun) {
    auto futures = handle_->Prefetch({{Kernels(), "-DVALUE=10"}, {Kernels(), "-DVALUE=11"}});
    const Buffer<int> out(*handle_, 2);
    for (int index = 0; index < 2; ++index)
        handle_->Run(Kernel(futures[index].get(), "store", 1, 1))(out.Data() + index);
    EXPECT_THAT(out.ToVector(), ElementsAre(10, 11));
}

// Its own suite, which compute-sanitizer leaves out: it faults on purpose, in a new process.
using GpuFaultDeathTest = GpuTest;

TEST_F(GpuFaultDeathTest, SynchronousLaunchesNameTheKernel) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto fault = [&] {
        const Handle handle(HandleOptions{.vendor = vendor_, .synchronous_launches = true});
        std::fputs(ErrorOf([&] { Load(handle, "store")(nullptr); }).c_str(), stderr);
        std::abort();
    };
    // The HIP runtime may end the process itself.
    EXPECT_DEATH(fault(), "kernel 'store' failed|Memory access fault");
}

}  // namespace
}  // namespace olc::test

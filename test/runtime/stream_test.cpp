#include <olc/buffer.hpp>
#include <olc/event.hpp>

#include "test/hip_stand_in/fixture.hpp"
#include "test/runtime/kernels.hpp"

namespace olc::test {
namespace {

using ::testing::HasSubstr;

class StreamTest : public StandInTest {
protected:
    static KernelInvoke Nothing(const Handle& handle) {
        return handle.AddKernel("", "", Kernels(), "nothing", 1, 1, "");
    }
    /// How often a Finish goes to the driver.
    static int WaitsOf(const Handle& handle) {
        const int before = stand_in::CallCount("hipStreamSynchronize");
        handle.Finish();
        return stand_in::CallCount("hipStreamSynchronize") - before;
    }
};

TEST_F(StreamTest, SkipsTheWaitOnlyWhileNobodyElseKnowsTheStream) {
    const Handle handle(OwnStream()), other(OwnStream());
    EXPECT_EQ(WaitsOf(handle), 0);
    Buffer<int> buffer(handle, 4);
    Event event(other);
    event.Record(other);
    const int value = 0;
    const std::vector<std::function<void()>> works{
        Nothing(handle), [&] { buffer.Fill(1); }, [&] { buffer.CopyFrom(&value, 1); },
        [&] { Buffer<int>(handle, 4, MemoryKind::Zeroed); }, [&] { event.MakeWait(handle); }};
    for (const auto& work : works) {
        work();
        EXPECT_EQ(WaitsOf(handle), 1);
        EXPECT_EQ(WaitsOf(handle), 0);
    }
    handle.GetStream();
    EXPECT_EQ(WaitsOf(handle) + WaitsOf(handle), 2);
    EXPECT_EQ(WaitsOf(Handle(Options())) + WaitsOf(Handle(NewStream())), 2);
}

TEST_F(StreamTest, FinishAllCoversStreamsThatOlcHasLetGo) {
    const Handle handle(OwnStream());
    const hipStream_t passing = NewStream();
    Nothing(handle)();
    Nothing(handle).On(passing)();
    handle.Finish();
    EXPECT_EQ(stand_in::PendingWork(passing), 1U);
    handle.FinishAll();
    EXPECT_EQ(stand_in::PendingWork(passing), 0U);
}

TEST_F(StreamTest, ABorrowedStreamMayBeDestroyedBeforeItsHandle) {
    auto options = Options();
    options.stream = NewStream();
    {
        const Handle handle(options);
        Nothing(handle)();
        handle.GetPool().Free(handle.GetPool().Allocate(1));
        ASSERT_EQ(hipStreamDestroy(options.stream), hipSuccess);
        Handle(Options()).FinishAll();
    }
    Handle(Options()).GetPool().Trim();
    EXPECT_EQ(stand_in::CallCount("hipStreamDestroy"), 1);
}

TEST_F(StreamTest, AnOwnedStreamLastsAsLongAsAnyHandleOnIt) {
    std::optional<Handle> owner(OwnStream());
    std::optional<Handle> borrower(owner->GetStream());
    owner.reset();
    borrower->Finish();
    EXPECT_EQ(stand_in::CallCount("hipStreamDestroy"), 0);
    borrower.reset();
    EXPECT_EQ(stand_in::CallCount("hipStreamDestroy"), 1);
}

TEST_F(StreamTest, LoadsAndLaunchesInsideACaptureAndKeepsTheModule) {
    const int before = stand_in::LoadedModules();
    auto options = Options();
    options.stream = NewStream();
    options.synchronous_launches = true;
    stand_in::SetCapturing(options.stream, true);
    {
        const auto nothing = Handle(options).LoadKernel(Kernels(), "nothing", "-DCAPTURED").ForElements(1);
        nothing();
        EXPECT_THROW(nothing.Timed(), LaunchError);
    }
    stand_in::SetCapturing(options.stream, false);
    EXPECT_TRUE(stand_in::Launches().at(0).captured);
    EXPECT_EQ(stand_in::LoadedModules(), before + 1);
}

TEST_F(StreamTest, EventsFollowTheirStream) {
    const Handle producer(OwnStream()), consumer(OwnStream());
    Event start(producer), stop(producer);
    start.Record(producer);
    Nothing(producer)();
    Nothing(producer)();
    stop.Record(producer);
    EXPECT_FALSE(stop.IsComplete());
    EXPECT_EQ(hipGetLastError(), hipSuccess);
    stop.MakeWait(consumer);
    consumer.Finish();
    EXPECT_TRUE(stop.IsComplete());

    Nothing(producer)();
    stop.Record(producer.GetStream());
    EXPECT_EQ(stop.MillisecondsSince(start), 3.0F);
}

TEST_F(StreamTest, AnEventThatWasNeverRecordedIsComplete) {
    const Handle handle(OwnStream());
    Event never(handle), untimed(handle, Event::Timing::Off);
    EXPECT_TRUE(never.IsComplete());
    never.Synchronize();
    never.MakeWait(handle);
    EXPECT_EQ(WaitsOf(handle), 0);
    untimed.Record(handle);
    EXPECT_THAT(ErrorOf([&] { never.MillisecondsSince(never); }), HasSubstr("never recorded"));
    EXPECT_THAT(ErrorOf([&] { untimed.MillisecondsSince(untimed); }), HasSubstr("without timing"));
    EXPECT_THAT(ErrorOf([&] { never.Record(Handle(Options(1))); }), HasSubstr("only on the device"));
}

}  // namespace
}  // namespace olc::test

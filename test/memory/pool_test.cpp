#include <random>
#include <set>
#include <thread>

#include "src/runtime/context.hpp"
#include "test/hip_stand_in/fixture.hpp"
#include "test/memory/buffer_checks.hpp"

namespace olc::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr std::size_t kMiB = 1 << 20;

class PoolTest : public StandInTest {
protected:
    PoolTest() {
        for (const MemoryKind kind : kAllKinds) {
            handle_.GetPool(kind).Trim();
            handle_.GetPool(kind).ResetPeaks();
        }
    }
    /// Allocates, queues work on the memory and frees it.
    static void* Use(const MemoryPool& pool, std::size_t bytes) {
        void* memory = pool.Allocate(bytes);
        pool.Fill(memory, "x", 1, 1);
        pool.Free(memory);
        return memory;
    }

    const Handle handle_{OwnStream()}, other_{OwnStream()};
    const MemoryPool pool_ = handle_.GetPool();
};

TEST_F(PoolTest, FillsWithValuesOfAnySize) { CheckFills(handle_); }
TEST_F(PoolTest, CopiesBetweenAllKinds) { CheckCopies(handle_); }
TEST_F(PoolTest, ZeroedMemoryIsZeroWhateverWasLeftInIt) { CheckZeroedAfterReuse(handle_); }

TEST_F(PoolTest, AStreamReusesItsOwnMemoryWithoutTheDriver) {
    void* first = Use(pool_, 2 * kMiB);
    stand_in::Reset();
    EXPECT_EQ(Use(pool_, 2 * kMiB), first);
    for (const char* call :
         {"hipMalloc", "hipEventRecord", "hipStreamQuery", "hipStreamSynchronize", "hipDeviceSynchronize"}) {
        EXPECT_EQ(stand_in::CallCount(call), 0) << call;
    }
}

TEST_F(PoolTest, AnotherStreamGetsItOnlyOnceTheWorkIsDone) {
    void* first = Use(pool_, 2 * kMiB);
    const Buffer<char> early(other_, 2 * kMiB);
    EXPECT_NE(early.Data(), first);
    handle_.Finish();
    EXPECT_EQ(Buffer<char>(other_, 2 * kMiB).Data(), first);
}

TEST_F(PoolTest, TheHostGetsItOnlyOnceTheWorkIsDone) {
    for (const MemoryKind kind : {MemoryKind::Pinned, MemoryKind::HostVisible}) {
        const auto pool = handle_.GetPool(kind);
        void* first = Use(pool, 2 * kMiB);
        const Buffer<char> early(pool, 2 * kMiB);
        EXPECT_NE(early.Data(), first);
        // The pool sees this through the event that it left, though the stream is busy again.
        ASSERT_EQ(hipDeviceSynchronize(), hipSuccess);
        Use(pool_, 1);
        EXPECT_EQ(Buffer<char>(pool, 2 * kMiB).Data(), first);
    }
}

TEST_F(PoolTest, MemoryThatOneStreamAllocatesAndAnotherFreesDoesNotPileUp) {
    const auto consumer = other_.GetPool();
    for (int round = 0; round < 200; ++round) {
        void* memory = pool_.Allocate(2 * kMiB);
        consumer.Fill(memory, "x", 1, 1);
        consumer.Free(memory);
        ASSERT_EQ(hipDeviceSynchronize(), hipSuccess);  // progress that olc is not told of
    }
    EXPECT_LE(pool_.Statistics().peak_held, 64 * kMiB);
}

TEST_F(PoolTest, TakesBackWhatWasFreedOnStreamsThatAreGone) {
    for (int round = 0; round < 20; ++round) {
        const hipStream_t stream = NewStream();
        Use(pool_.On(stream), 2 * kMiB);
        ASSERT_EQ(hipStreamDestroy(stream), hipSuccess);
    }
    EXPECT_EQ(pool_.Statistics().peak_held, 2 * kMiB);
}

TEST_F(PoolTest, SmallFreesOnPassingStreamsWaitForTheDeviceAndThenMerge) {
    const hipStream_t stream = NewStream();
    std::set<void*> addresses;
    for (int round = 0; round < 1000; ++round) addresses.insert(Use(pool_.On(stream), 256));
    EXPECT_EQ(addresses.size(), 1000U);
    pool_.Trim();
    EXPECT_EQ(stand_in::PendingWork(stream), 0U);
    EXPECT_EQ(pool_.Statistics().held, 0U);
}

TEST_F(PoolTest, BriefHandlesOnTheDefaultStreamReuseWithoutWaiting) {
    void* first = Use(Handle(Options()).GetPool(), 2 * kMiB);
    EXPECT_EQ(Use(Handle(Options()).GetPool(), 2 * kMiB), first);
    EXPECT_EQ(stand_in::CallCount("hipFree"), 0);
}

TEST_F(PoolTest, CountsAlignsAndTrims) {
    std::optional<Buffer<char>> small(std::in_place, handle_, 1), large(std::in_place, handle_, 5 * kMiB);
    const Buffer<char> next(handle_, 257);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(next.Data()) % MemoryPool::kAlignment, 0U);
    small.reset();
    large.reset();
    const auto statistics = pool_.Statistics();
    EXPECT_EQ(statistics.in_use, 512U);
    EXPECT_EQ(statistics.peak_in_use, 5 * kMiB + 768);
    EXPECT_EQ(statistics.held, 8 * kMiB);
    pool_.Trim(8 * kMiB);
    EXPECT_EQ(pool_.Statistics().held, 8 * kMiB);
    pool_.Trim();
    EXPECT_LT(pool_.Statistics().held, 8 * kMiB);
    EXPECT_EQ(pool_.Statistics().peak_held, 8 * kMiB);
}

TEST_F(PoolTest, ReleasesWhatIsIdleInEachPoolBeforeItGivesUp) {
    stand_in::LimitMemory(10 * kMiB);
    Use(other_.GetPool(), 4 * kMiB);
    Use(other_.GetPool(MemoryKind::Zeroed), 4 * kMiB);
    const Buffer<char> most(handle_, 8 * kMiB), last(handle_, kMiB);
    EXPECT_THAT([&] { Buffer<char>(handle_, 3 * kMiB); },
                ::testing::ThrowsMessage<OutOfMemoryError>(AllOf(HasSubstr("allocate 3145728 bytes"),
                                                                 HasSubstr("0 are free on the device"),
                                                                 HasSubstr("1048576 in pieces"))));
    EXPECT_EQ(hipGetLastError(), hipSuccess);
    EXPECT_THROW(Buffer<char>(handle_, SIZE_MAX), OutOfMemoryError);
    EXPECT_THROW(Buffer<double>(handle_, SIZE_MAX / 4), OutOfMemoryError);
}

TEST_F(PoolTest, RefusesDoubleAndForeignFrees) {
    const auto refused = HasSubstr("it is free already, or the device pool did not hand it out");
    Buffer<char> pinned(handle_, 1, MemoryKind::Pinned), live(handle_, 1024);
    for (void* memory : {Use(pool_, 1), static_cast<void*>(pinned.Data()), static_cast<void*>(live.Data() + 256)}) {
        EXPECT_THAT(ErrorOf([&] { pool_.Free(memory); }), refused);
    }
    pool_.Free(pool_.Allocate(0));
    EXPECT_EQ(pool_.Statistics().in_use, 1024U);
    EXPECT_THAT(ErrorOf([&] { Use(pool_.On(hipStreamPerThread), 1); }), HasSubstr("per-thread stream"));
}

TEST_F(PoolTest, AFailedZeroingLosesNoMemory) {
    stand_in::FailNext("hipMemsetD32Async", hipErrorInvalidValue);
    EXPECT_THROW(Buffer<int>(handle_, 1, MemoryKind::Zeroed), DeviceError);
    EXPECT_EQ(handle_.GetPool(MemoryKind::Zeroed).Statistics().in_use, 0U);
}

TEST_F(PoolTest, KeepsWhatIsFreedDuringACaptureForTheGraph) {
    stand_in::SetCapturing(handle_.GetStream(), true);
    void* captured = Use(pool_, 2 * kMiB);
    stand_in::SetCapturing(handle_.GetStream(), false);
    pool_.Trim();
    EXPECT_NE(Use(pool_, 2 * kMiB), captured);
    EXPECT_EQ(pool_.Statistics().captured, 2 * kMiB);
    pool_.ReleaseCaptured();
    pool_.Trim();
    EXPECT_EQ(pool_.Statistics().held, 0U);
}

TEST_F(PoolTest, HostVisibleMemoryIsPinnedWhereALargeBarIsNotFineGrained) {
    Use(handle_.GetPool(MemoryKind::HostVisible), 1);
    EXPECT_EQ(stand_in::CallCount("hipExtMallocWithFlags"), 1);
    Use(Handle(Options(1)).GetPool(MemoryKind::HostVisible), 1);
    EXPECT_EQ(stand_in::CallCount("hipHostMalloc"), 1);
}

TEST_F(PoolTest, BuffersMeetTheTextureAlignment) {
    const Handle handle(Options(1));
    ASSERT_EQ(handle.GetDeviceInfo().texture_alignment, 512U);
    for (const MemoryKind kind : kAllKinds) {
        const Buffer<char> first(handle, 1, kind), second(handle, 1, kind);
        EXPECT_EQ(
            (reinterpret_cast<std::uintptr_t>(first.Data()) | reinterpret_cast<std::uintptr_t>(second.Data())) % 512,
            0U);
    }
}

TEST_F(PoolTest, UnderACheckerEachAllocationIsADriverBlockOfItsOwnSize) {
    for (const char* name : {"OLC_SEPARATE_ALLOCATIONS", "NV_SANITIZER_INJECTION_PORT_BASE"}) {
        const ScopedVariable variable(name, "1");
        detail::Context context(detail::FindDriver(Vendor::Amd).second.Open(0));
        const auto queue = context.Queues().Create();
        auto& pool = context.GetPool(MemoryKind::Zeroed);
        const std::size_t available = GetAvailableMemory();
        void *first = pool.Allocate(1001, *queue), *second = pool.Allocate(3, *queue);
        EXPECT_EQ(available - GetAvailableMemory(), 1004U);
        pool.Free(first, *queue);
        void *smaller = pool.Allocate(1000, *queue), *same = pool.Allocate(1001, *queue);
        EXPECT_NE(smaller, first);
        EXPECT_EQ(same, first);
        for (void* memory : {second, smaller, same}) pool.Free(memory, *queue);
        pool.Trim(0);
        EXPECT_EQ(GetAvailableMemory(), available);

        auto& plain = context.GetPool(MemoryKind::Device);
        for (std::size_t size = 100; size < 120; ++size) plain.Free(plain.Allocate(size * kMiB, *queue), *queue);
        EXPECT_LT(plain.Statistics().peak_held, 2 * MemoryPool::kArenaSize);
        plain.Trim(0);
    }
}

TEST_F(PoolTest, BuffersMoveAndCheckRanges) {
    Buffer<int> first(handle_, std::vector{1, 2}), second(handle_, 1000);
    second = std::move(first);
    EXPECT_EQ(pool_.Statistics().in_use, 256U);
    EXPECT_THAT(second.ToVector(), ::testing::ElementsAre(1, 2));
    int value = 0;
    EXPECT_THAT(ErrorOf([&] { second.CopyFrom(&value, 1, 2); }), HasSubstr("do not fit in a buffer of 2"));
    EXPECT_THAT(ErrorOf([&] { second.CopyTo(&value, SIZE_MAX, 1); }), HasSubstr("do not fit"));
    EXPECT_THAT(ErrorOf([&] { second.CopyTo(nullptr, 1); }), HasSubstr("null pointer"));
    EXPECT_TRUE(Buffer<int>().ToVector().empty());
}

TEST_F(PoolTest, ThreadsOnTheirOwnStreamsNeverSeeEachOthersWrites) {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int thread = 0; thread < 4; ++thread) {
        threads.emplace_back([this, thread] {
            const Handle handle(OwnStream());
            std::mt19937 random(thread);
            for (int round = 0; round < 150; ++round) {
                Buffer<int> buffer(handle, 1 + random() % 20'000, kAllKinds.at(random() % 4));
                buffer.Fill(thread);
                if (round % 50 == 0) handle.GetPool().Trim();
                if (round % 3 != 0) continue;
                ASSERT_EQ(buffer.ToVector(), std::vector<int>(buffer.Size(), thread));
            }
        });
    }
    threads.clear();
    EXPECT_EQ(pool_.Statistics().in_use, 0U);
}

}  // namespace
}  // namespace olc::test

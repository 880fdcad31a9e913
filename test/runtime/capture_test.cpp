// What olc does of its own accord must not break a capture. The stand-in fails a test in which it does.
#include <olc/buffer.hpp>

#include "test/hip_stand_in/fixture.hpp"
#include "test/runtime/kernels.hpp"

namespace olc::test {
namespace {

constexpr std::size_t kArena = 2 << 20;

class Capture {
public:
    explicit Capture(hipStream_t stream) : stream_(stream) { stand_in::SetCapturing(stream_, true); }
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;
    ~Capture() { stand_in::SetCapturing(stream_, false); }

private:
    hipStream_t stream_;
};

class CaptureTest : public StandInTest {
protected:
    CaptureTest() {
        device_.Trim();
        pinned_.Trim();
    }
    /// Takes a whole arena, queues work on it and frees it.
    static void* Use(const MemoryPool& pool) {
        Buffer<char> buffer(pool, kArena);
        buffer.Fill('x');
        return buffer.Data();
    }

    const Handle handle_{OwnStream()};
    const MemoryPool device_ = handle_.GetPool(), pinned_ = handle_.GetPool(MemoryKind::Pinned);
    /// olc is never told of it.
    hipStream_t apps_own_ = NewStream(hipStreamNonBlocking);
};

TEST_F(CaptureTest, AFenceIsReadWhileItsStreamIsCapturedOrGone) {
    for (const bool destroyed : {false, true}) {
        const hipStream_t stream = NewStream();
        const auto there = pinned_.On(stream);
        pinned_.Trim();
        void* first = Use(there);
        void* second = there.Allocate(kArena);  // finds no room, and leaves the fence
        ASSERT_EQ(hipStreamSynchronize(stream), hipSuccess);
        std::optional<Capture> capture;
        destroyed ? static_cast<void>(hipStreamDestroy(stream)) : static_cast<void>(capture.emplace(stream));
        EXPECT_EQ(Use(pinned_), first);
        pinned_.Free(second);
    }
}

TEST_F(CaptureTest, APoolGrowsWhereTheRuntimeRefusesAQuery) {
    void* first = Use(pinned_);
    const Capture capture(apps_own_);
    EXPECT_NE(Use(pinned_), first);
    EXPECT_EQ(hipGetLastError(), hipSuccess);
}

TEST_F(CaptureTest, APoolLeavesTheDefaultStreamAloneWhileOneThatIsOrderedWithItIsCaptured) {
    const auto pool = pinned_.On(nullptr);
    void* first = Use(pool);
    const Capture capture(NewStream());
    EXPECT_NE(Buffer<char>(pool, kArena).Data(), first);
    EXPECT_EQ(stand_in::CallCount("hipEventRecord"), 0);
}

TEST_F(CaptureTest, APoolWaitsForWhatWasFreedOnAPassingStream) {
    const hipStream_t passing = NewStream();
    const Capture capture(apps_own_);
    void* first = Use(device_.On(passing));
    EXPECT_EQ(Use(device_), first);
    EXPECT_EQ(stand_in::PendingWork(passing), 0U);
}

TEST_F(CaptureTest, APoolThatRunsOutReleasesTheOthersMemory) {
    handle_.GetPool(MemoryKind::Zeroed).Trim();
    stand_in::LimitMemory(kArena);
    Use(handle_.GetPool(MemoryKind::Zeroed));
    const Capture capture(apps_own_);
    EXPECT_NO_THROW(Use(device_));
}

TEST_F(CaptureTest, AModuleAndAStreamAreLetGo) {
    const int before = stand_in::LoadedModules();
    const Capture capture(apps_own_);
    Handle(OwnStream()).LoadKernel(Kernels(), "nothing", "-DVALUE=5").ForElements(1)();
    EXPECT_EQ(stand_in::LoadedModules(), before);
    EXPECT_EQ(stand_in::CallCount("hipStreamDestroy"), 1);
}

}  // namespace
}  // namespace olc::test

#include "test/memory/buffer_checks.hpp"
#include "test/runtime/gpu_fixture.hpp"

namespace olc::test {
namespace {

using ::testing::ElementsAre;

class GpuMemoryTest : public GpuTest {
protected:
    /// Frees a whole arena, the pool's only one, under a kernel that writes -1 to it much later.
    const void* FreeUnderSlowKernel(MemoryKind kind) const {
        const auto slow_store = Load(*handle_, "slow_store");
        handle_->GetPool(kind).Trim();
        const Buffer<int> victim(*handle_, kCount, kind);
        slow_store(victim, -1, kSlow);
        return victim.Data();
    }

    static constexpr std::size_t kCount = (2 << 20) / sizeof(int);
};

TEST_F(GpuMemoryTest, FillsWithValuesOfAnySize) { CheckFills(*handle_); }
TEST_F(GpuMemoryTest, CopiesBetweenAllKinds) { CheckCopies(*handle_); }
TEST_F(GpuMemoryTest, ZeroedMemoryIsZeroWhateverWasLeftInIt) { CheckZeroedAfterReuse(*handle_); }

TEST_F(GpuMemoryTest, TheSameStreamReusesAtOnceAndInOrder) {
    const void* freed = FreeUnderSlowKernel(MemoryKind::Zeroed);
    const Buffer<int> next(*handle_, kCount, MemoryKind::Zeroed);
    EXPECT_EQ(next.Data(), freed);
    EXPECT_EQ(next.ToVector().front(), 0);
}

TEST_F(GpuMemoryTest, AnotherStreamIsNotOverwrittenByASlowKernel) {
    const Handle other(OwnStream());
    const void* freed = FreeUnderSlowKernel(MemoryKind::Device);
    Buffer<int> next(other, kCount);
    next.Fill(5);
    other.Finish();
    handle_->Finish();
    EXPECT_EQ(next.ToVector().front(), 5);
    EXPECT_EQ(Buffer<int>(other, kCount).Data(), freed);
}

TEST_F(GpuMemoryTest, TheHostIsNotOverwrittenByASlowKernel) {
    for (const MemoryKind kind : {MemoryKind::Pinned, MemoryKind::HostVisible}) {
        FreeUnderSlowKernel(kind);
        Buffer<int> next(*handle_, kCount, kind);
        next.Data()[0] = 5;
        Load(*handle_, "add")(next, 1);
        handle_->Finish();
        EXPECT_EQ(next.Data()[0], 6);
    }
}

// Its own suite, which compute-sanitizer leaves out: it reports each error that the driver returns.
using GpuMemoryFaultTest = GpuMemoryTest;

TEST_F(GpuMemoryFaultTest, ReleasesIdleMemoryAndThenSaysHowMuchIsFree) {
    const std::size_t most = handle_->GetAvailableMemory() / 10 * 6;
    const auto zeroed = handle_->GetPool(MemoryKind::Zeroed);
    zeroed.Free(zeroed.Allocate(most));
    const Buffer<char> first(*handle_, most);
    EXPECT_EQ(zeroed.Statistics().held, 0U);
    EXPECT_THAT([&] { Buffer<char>(*handle_, most); },
                ::testing::ThrowsMessage<OutOfMemoryError>(::testing::HasSubstr(std::to_string(most))));
    EXPECT_THAT(Buffer<int>(*handle_, 1, MemoryKind::Zeroed).ToVector(), ElementsAre(0));
}

}  // namespace
}  // namespace olc::test

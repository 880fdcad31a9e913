#include "src/memory/heap.hpp"

#include <algorithm>
#include <map>
#include <random>

#include <gtest/gtest.h>

namespace olc::detail {
namespace {

constexpr std::size_t kUnit = 256, kArenaUnits = 300, kArenas = 3, kStreams = 2;
constexpr std::uintptr_t kBase = 0x10000;

/// Checks a Heap against a model that keeps the state of each unit in an array. The arenas touch, and must not merge.
class HeapModel : public ::testing::TestWithParam<unsigned> {
protected:
    static constexpr int kIdle = -1, kInUse = -2;
    struct Unit {
        int state = kIdle;  ///< or the stream that it waits for
        std::uint64_t tick = 0;
    };

    HeapModel() {
        for (std::size_t arena = 0; arena < kArenas; ++arena) {
            heap_.AddArena({kBase + arena * kArenaUnits * kUnit, kArenaUnits * kUnit});
        }
    }

    std::size_t Below(std::size_t limit) { return random_() % limit; }

    std::size_t LongestRun(int stream) const {
        std::size_t longest = 0, run = 0;
        for (std::size_t index = 0; index < units_.size(); ++index) {
            if (index % kArenaUnits == 0) run = 0;
            run = units_[index].state == kIdle || units_[index].state == stream ? run + 1 : 0;
            longest = std::max(longest, run);
        }
        return longest;
    }

    /// A stream of kIdle stands for the host, which may take idle memory only.
    void Allocate(int stream, std::size_t count) {
        FreeList* own = stream == kIdle ? nullptr : &lanes_.at(stream);
        auto address = heap_.Allocate(count * kUnit, own);
        if (!address && own && heap_.JoinWithIdle(*own, count * kUnit)) {
            address = heap_.Allocate(count * kUnit, own);
            NoteJoined(stream);
        }
        if (!address) {
            ASSERT_LT(LongestRun(stream), count) << "there was room";
            return;
        }
        const std::size_t first = (address - kBase) / kUnit;
        ASSERT_EQ(address % kUnit, 0U);
        ASSERT_EQ(first / kArenaUnits, (first + count - 1) / kArenaUnits);
        for (std::size_t index = first; index < first + count; ++index) {
            const int state = std::exchange(units_.at(index).state, kInUse);
            ASSERT_TRUE(state == kIdle || state == stream) << "unit " << index << " was in state " << state;
        }
        live_[address] = count;
    }

    void Free(int stream) {
        const auto [address, count] = *std::next(live_.begin(), Below(live_.size()));
        ASSERT_FALSE(heap_.Free(address + 1, lanes_.at(stream), ++now_));
        ASSERT_TRUE(heap_.Free(address, lanes_.at(stream), now_));
        ASSERT_FALSE(heap_.Free(address, lanes_.at(stream), now_));
        std::fill_n(&units_[(address - kBase) / kUnit], count, Unit{stream, now_});
        live_.erase(address);
    }

    /// A run of one stream's units is idle once the stream has passed the last of their frees.
    void Pass(int stream, std::uint64_t tick) {
        heap_.MakeIdle(lanes_.at(stream), tick);
        std::vector<bool> waiting(units_.size());
        for (const Block* block : lanes_.at(stream).All()) {
            ASSERT_GT(block->tick, tick);
            std::fill_n(waiting.begin() + (block->address - kBase) / kUnit, block->size / kUnit, true);
        }
        for (std::size_t index = 0; index < units_.size(); ++index) {
            if (units_[index].state != stream || waiting[index]) continue;
            ASSERT_LE(units_[index].tick, tick) << "unit " << index << " became idle early";
            units_[index].state = kIdle;
        }
    }

    void NoteJoined(int stream) {
        for (const Block* block : lanes_.at(stream).All()) {
            for (std::size_t at = block->address; at < block->address + block->size; at += kUnit) {
                Unit& unit = units_.at((at - kBase) / kUnit);
                if (unit.state == kIdle) unit = {stream, 0};
            }
        }
    }

    std::mt19937_64 random_{GetParam()};
    Heap heap_;
    std::array<FreeList, kStreams> lanes_;
    std::vector<Unit> units_{kArenas * kArenaUnits};
    std::map<std::uintptr_t, std::size_t> live_;
    std::uint64_t now_ = 0;
};
INSTANTIATE_TEST_SUITE_P(Seeds, HeapModel, ::testing::Range(1U, 5U));

TEST_P(HeapModel, NeverReusesEarlyAndNeverMissesRoom) {
    for (int step = 0; step < 10'000 && !HasFatalFailure(); ++step) {
        const int stream = static_cast<int>(Below(kStreams));
        const std::size_t choice = Below(100);
        if (choice < 52 || live_.empty()) {
            Allocate(choice < 8 ? kIdle : stream, 1 + Below(std::size_t{1} << Below(9)));
        } else if (choice < 95) {
            Free(stream);
        } else {
            Pass(stream, now_ - Below(std::min<std::uint64_t>(now_, 20) + 1));
        }
        ASSERT_EQ(heap_.InUse(), kUnit * std::ranges::count(units_, kInUse, &Unit::state));
    }

    while (!live_.empty()) Free(0);
    Pass(0, now_);
    Pass(1, now_);
    EXPECT_EQ(heap_.RemoveIdleArenas(kArenaUnits * kUnit).size(), kArenas - 1);
    EXPECT_EQ(heap_.RemoveIdleArenas(0).size(), 1U);
    EXPECT_EQ(heap_.Held(), 0U);
}

TEST(Heap, FindsEachOfManyLiveBlocks) {
    constexpr std::size_t kCount = 100'000;
    Heap heap;
    FreeList lane;
    heap.AddArena({kBase, kCount * kUnit});
    for (std::size_t index = 0; index < kCount; ++index) ASSERT_EQ(heap.Allocate(kUnit, &lane), kBase + index * kUnit);
    EXPECT_TRUE(heap.RemoveIdleArenas(0).empty());
    for (std::size_t index = 0; index < kCount; ++index)
        ASSERT_TRUE(heap.Free(kBase + index * 7 % kCount * kUnit, lane, 1));
    EXPECT_EQ(heap.Allocate(kCount * kUnit, &lane), kBase);
}

}  // namespace
}  // namespace olc::detail

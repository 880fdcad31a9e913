#include <algorithm>
#include <cmath>
#include <numeric>

#include "test/ops/fixture.hpp"

namespace olc::test {
namespace {

class Waves : public ForEachFormat {
protected:
    /// Calls check(options, width, block) for each width that the GPU has, and blocks of many shapes.
    void ForEachShape(const std::function<void(const std::string&, std::size_t, Dim3)>& check) {
        const std::vector<Dim3> blocks{1,       2,        7,         31,           32,        33,   63,
                                       65,      100,      257,       777,          1023,      1024, {1, 5},
                                       {33, 7}, {16, 16}, {3, 5, 7}, {10, 10, 10}, {1, 1, 37}};
        for (const std::size_t width : {1, 4, 16, 32, 64}) {
            if (width > Gpu().GetWavefrontWidth()) continue;
            for (const Dim3 block : blocks) {
                SCOPED_TRACE(testing::Message()
                             << "width " << width << ", block " << block.x << 'x' << block.y << 'x' << block.z);
                check("-DWIDTH=" + std::to_string(width), width, block);
            }
        }
    }
};

TEST_P(Waves, EachThreadGetsItsWavesAndItsBlocksResult) {
    ForEachShape([&](const std::string& options, std::size_t width, Dim3 block) {
        const auto values = RandomNumbers(random_, format_, block.Volume());
        const auto sum = [&](std::size_t first, std::size_t count) {
            return std::accumulate(&values[first], values.data() + std::min(first + count, values.size()), Exact(0));
        };
        const Exact total = sum(0, values.size()), lowest = std::ranges::min(values);
        Exact magnitude = 0;
        for (const Exact value : values) magnitude += std::abs(value);
        Exacts expected;
        for (std::size_t rank = 0; rank < values.size(); ++rank) {
            expected.insert(expected.end(), {sum(rank / width * width, width), total, lowest, magnitude});
        }
        auto in = Upload(values), out = Upload(Exacts(expected.size(), NAN));
        Probe("sums", options).WithBlocks(block, 1)(in.At(), out.At());
        // A sum's error grows with the root of its length, but half is summed in float and rounded once.
        const Exact length = format_.element.type == ops::Type::Half ? 1 : 1 + std::sqrt(Exact(values.size()));
        EXPECT_TRUE(AllNear(format_, out.Read(), expected, length, std::sqrt(length)));
    });
}

TEST_P(Waves, ValuesAreCombinedOnceEachAndInOrder) {
    using Run = std::array<std::uint16_t, 3>;
    const auto run = [](std::size_t first, std::size_t end) {
        return Run{std::uint16_t(first), std::uint16_t(end - 1), 1};
    };
    ForEachShape([&](const std::string& options, std::size_t width, Dim3 block) {
        std::vector<Run> expected;
        for (std::size_t rank = 0; rank < block.Volume(); ++rank) {
            const std::size_t first = rank / width * width;
            expected.insert(expected.end(),
                            {run(first, std::min(first + width, block.Volume())), run(0, block.Volume())});
        }
        Buffer<Run> out(Gpu(), expected.size(), MemoryKind::Zeroed);
        Probe("runs", options).WithBlocks(block, 1)(static_cast<void*>(out.Data()));
        EXPECT_EQ(out.ToVector(), expected);
    });
}

INSTANTIATE_TEST_SUITE_P(Gpu, Waves, testing::ValuesIn(AllFormats()), FormatName);

}  // namespace
}  // namespace olc::test

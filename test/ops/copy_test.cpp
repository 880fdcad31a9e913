#include <cstring>

#include <olc/copy_tensor.hpp>

#include "test/ops/fixture.hpp"

namespace olc::test {
namespace {

using ops::Layout;

/// The parameter is the size of an element.
class Copy : public Operations, public testing::WithParamInterface<std::size_t> {
protected:
    std::vector<char> RandomElements(std::int64_t count) {
        std::vector<char> bytes(count * GetParam() + 8);
        for (std::size_t at = 0; at + 8 <= bytes.size(); at += 8) {
            const auto word = random_();
            std::memcpy(&bytes[at], &word, 8);
        }
        return bytes;
    }

    /// All else in the destination's allocation must be left alone.
    void Check(const Placement& from, const Placement& to) {
        const std::size_t size = GetParam();
        const auto source = RandomElements(from.size);
        auto expected = RandomElements(to.size);
        Buffer<char> input(Gpu(), source), output(Gpu(), expected);
        const ops::Element element{ops::Type::Other, size};
        ops::CopyTensor(Gpu(), {input.Data() + from.start * size, element, from.layout},
                        {output.Data() + to.start * size, element, to.layout});

        const auto from_places = from.Places(), to_places = to.Places();
        for (std::size_t index = 0; index < to_places.size(); ++index) {
            std::memcpy(&expected[to_places[index] * size], &source[from_places[index] * size], size);
        }
        EXPECT_TRUE(output.ToVector() == expected) << Describe(from.layout) << " to " << Describe(to.layout);
    }

    void CheckPermuting(const ops::Sizes& extents, const ops::Sizes& order) {
        const auto from = Layout(extents).Permuted(order);
        Check(Placement::Of(from), Placement::Of(Layout(from.Extents())));
    }
};

TEST_P(Copy, ContiguousScalarAndEmpty) {
    for (const std::int64_t size : {0, 1, 15, 16, 1001, 65536}) {
        for (const int misalignment : {0, 1})
            Check(Placement::Of(Layout({size}), misalignment), Placement::Of(Layout({size})));
    }
    CheckPermuting({}, {});
    CheckPermuting({5, 0, 3}, {2, 1, 0});
}

TEST_P(Copy, TransposesOfEachTileShape) {
    for (const auto [rows, columns] :
         {std::array{256, 256}, {257, 191}, {208, 143}, {2, 9001}, {3, 7001}, {16, 2048}, {24, 1000}}) {
        CheckPermuting({rows, columns}, {1, 0});
        CheckPermuting({columns, rows}, {1, 0});
    }
    CheckPermuting({5, 48, 13, 11}, {0, 2, 3, 1});
    CheckPermuting({5, 13, 11, 48}, {0, 3, 1, 2});
    CheckPermuting({301, 9, 10}, {0, 2, 1});
    CheckPermuting({90, 70, 3}, {1, 0, 2});
    CheckPermuting({3, 2, 121, 127}, {1, 0, 3, 2});
    CheckPermuting({3, 4, 5, 3, 2, 7, 3, 5}, {7, 6, 5, 4, 3, 2, 1, 0});
    Check(Placement::Of(Layout::ColumnMajor(160, 144, 176), 1), Placement::Of(Layout({160, 144}, {160, 1})));
}

TEST_P(Copy, MoreBoxesThanBlocks) { CheckPermuting({1201, 37, 41}, {0, 2, 1}); }

TEST_P(Copy, RandomStrides) {
    for (int round = 0; round < 40; ++round) {
        const auto extents = RandomExtents(random_, round % 2 == 0 ? 60000 : 2000);
        Check(RandomPlacement(random_, extents, true), RandomPlacement(random_, extents, false));
    }
}

INSTANTIATE_TEST_SUITE_P(Gpu, Copy, testing::Values(1, 2, 4, 8, 12, 16), testing::PrintToStringParamName());

}  // namespace
}  // namespace olc::test

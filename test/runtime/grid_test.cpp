#include "src/runtime/grid.hpp"

#include <random>

#include <olc/shared_memory.hpp>

#include "test/support/sandbox.hpp"

namespace olc::test {
namespace {

using ::testing::HasSubstr;

const DeviceInfo kDevice{.target = TargetProperties("gfx90a"),
                         .threads_per_compute_unit = 2048,
                         .max_grid = {INT32_MAX, 65535, 65535},
                         .max_work_items = UINT32_MAX};

class Seeded : public ::testing::TestWithParam<unsigned> {
protected:
    std::size_t Between(std::size_t low, std::size_t high) { return std::uniform_int_distribution(low, high)(random_); }

    std::mt19937_64 random_{GetParam()};
};
INSTANTIATE_TEST_SUITE_P(Grid, Seeded, ::testing::Values(1, 2));

TEST_P(Seeded, FillingGridAgreesWithAnIntegerModel) {
    for (int round = 0; round < 20'000; ++round) {
        const std::size_t block = 32 << Between(0, 5), resident = Between(1, 2048 / block), units = Between(1, 304);
        const std::size_t length = Between(0, std::size_t{1} << Between(0, 40));
        const std::size_t numerator = Between(1, 12), denominator = Between(1, 12);
        const int offset = static_cast<int>(Between(0, 8)) - 5;

        long reduced = resident * numerator / denominator;
        if (reduced < 1) reduced = resident;
        if (reduced + offset >= 1) reduced += offset;
        const auto expect = [&](GridPolicy policy, std::size_t per_unit) {
            ASSERT_EQ(detail::FillingGrid(kDevice, units, length, block, resident, policy),
                      std::min((length + block - 1) / block, per_unit * units));
        };
        const double fraction = static_cast<double>(numerator) / static_cast<double>(denominator);
        expect(GridPolicy::Full(), resident);
        expect(GridPolicy::Fraction(fraction, offset), reduced);
        expect(GridPolicy::AvoidSaturation(fraction, offset), resident * block == 2048 ? reduced : resident);
    }
}

TEST_P(Seeded, BlockForGridIsTheSmallestThatCovers) {
    for (int round = 0; round < 20'000; ++round) {
        const std::size_t grid = Between(1, 500), length = Between(0, 600'000), wavefront = 32 << Between(0, 1);
        std::size_t smallest = wavefront;
        while (smallest <= 1024 && smallest * grid < length) smallest += wavefront;
        ASSERT_EQ(detail::BlockForGrid(length, grid, wavefront, 1024), smallest > 1024 ? 0 : smallest);
    }
}

TEST_P(Seeded, SharedRegionsAreAlignedApartAndWithinTheLimit) {
    struct alignas(16) Wide {
        char bytes[48];
    };
    for (int round = 0; round < 2'000; ++round) {
        const std::size_t limit = Between(0, 4096);
        SharedMemoryPlan plan(limit);
        std::size_t end = 0;
        const auto add = [&]<class Value>(Value) {
            const std::size_t count = Between(1, 40),
                              start = (end + alignof(Value) - 1) / alignof(Value) * alignof(Value);
            if (start + count * sizeof(Value) > limit) {
                ASSERT_LT(plan.Room<Value>(), count);
                ASSERT_THROW(plan.Add<Value>(count), LaunchError);
            } else {
                ASSERT_EQ(plan.Add<Value>(count).offset, start);
                end = start + count * sizeof(Value);
            }
            ASSERT_EQ(plan.Bytes(), end);
        };
        for (int region = 0; region < 3; ++region) add(char()), add(double()), add(short()), add(Wide());
    }
}

TEST(SharedMemoryPlan, LetsTheCallerSizeARegionFromWhatIsLeft) {
    SharedMemoryPlan plan(1000);
    plan.Add<char>(3);
    const auto whole_rows = [](std::size_t room) { return room / 32 * 32; };
    const auto tile = plan.AddFitting<double>(whole_rows);
    EXPECT_EQ(tile.offset, 8U);
    EXPECT_EQ(tile.count, 96U);
    EXPECT_EQ(plan.Alignment(), 8U);
    EXPECT_THAT(ErrorOf([&] { plan.AddFitting<double>(whole_rows); }), HasSubstr("776 of 1000 bytes are taken"));
    EXPECT_THROW(plan.Add<double>(SIZE_MAX / 4), LaunchError);
}

TEST(Grid, StaysWithinTheDevicesLimits) {
    EXPECT_EQ(detail::MaxGrid(kDevice, {256, 2}), Dim3(UINT32_MAX / 256, 65535, 65535));
    EXPECT_EQ(detail::FillingGrid(kDevice, SIZE_MAX, SIZE_MAX, 256, 8, GridPolicy::Full()), UINT32_MAX / 256);
    EXPECT_EQ(BlocksFor(SIZE_MAX, 2), SIZE_MAX / 2 + 1);
    EXPECT_EQ(RoundUp({1000, 3}, {256, 2}), Dim3(1024, 4));
}

TEST(Grid, RefusesWhatHasNoAnswer) {
    EXPECT_THROW(RoundUp(SIZE_MAX, 256), LaunchError);
    EXPECT_THROW(BlocksFor(1, 0), LaunchError);
    EXPECT_THROW(detail::BlockForGrid(1, 0, 64, 1024), LaunchError);
    for (const double fraction : {0.0, -1.0, std::nan("")}) EXPECT_THROW(GridPolicy::Fraction(fraction), Error);
    for (const std::size_t count : {0, 4}) EXPECT_THROW(Dim3(std::vector<std::size_t>(count, 1)), LaunchError);
}

}  // namespace
}  // namespace olc::test

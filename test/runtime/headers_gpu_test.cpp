// The portable headers and the standard library give the same numbers on each vendor as on the host.

#include <complex>

#include "test/runtime/gpu_fixture.hpp"

namespace olc::test {
namespace {

using ::testing::ElementsAre;
using ::testing::ElementsAreArray;
using ::testing::FloatNear;
using ::testing::Pointwise;

TEST_F(GpuTest, PortableNumbersAreRight) {
    const Buffer<float> in(*handle_, std::vector<float>{1, 2, 3, 4}), out(*handle_, 7);
    handle_->LoadKernel(Input("portable.hip"), "numbers").WithBlocks(1, 1)(in, out);
    // The third is a tie, which bf16 rounds to even.
    EXPECT_THAT(out.ToVector(), ElementsAre(7, 5, 2.015625F, 12, -11, 6, 5));
}

TEST_F(GpuTest, PortableShufflesVotesAndGroupsAreRight) {
    const Buffer<int> out(*handle_, std::vector<int>(32 * 8));
    handle_->LoadKernel(Input("portable.hip"), "lanes").WithBlocks(32, 1)(out);
    std::vector<int> expected;
    for (int lane = 0; lane < 32; ++lane) {
        expected.insert(expected.end(), {7, (lane ^ 1) + (lane ^ 2), std::min(lane + 1, 31) + std::max(lane - 1, 0),
                                         7 + 16, 1 + 8, lane + 32, lane, (lane ^ 1) + (lane ^ 2) + 5});
    }
    EXPECT_THAT(out.ToVector(), ElementsAreArray(expected));
}

TEST_F(GpuTest, TheStandardLibraryIsRight) {
    const Buffer<int> in(*handle_, std::vector<int>{1, 2, 3, 4});
    const Buffer<float> out(*handle_, 10);
    handle_->LoadKernel(Input("std_containers.hip"), "use").WithBlocks(1, 1)(in, out);
    const std::complex<double> w(1, 2);
    const double functions = std::exp(w).real() + std::sqrt(w).imag() + 0.5 + std::log(w).real();
    EXPECT_THAT(out.ToVector(),
                Pointwise(FloatNear(1e-5F), std::vector<double>{10, 5, 7, 5.5, -1, functions, 7.5, 3, 22, 14}));
}

}  // namespace
}  // namespace olc::test

// Families of instructions that the kernel library's tests leave out.
#include <numeric>
#include <random>

#include "test/emulator/fixture.hpp"
#include "test/emulator/numbers.hpp"
#include "test/emulator/workout.hpp"

namespace olc::test {
namespace {

using ::testing::ElementsAre;
using ::testing::ElementsAreArray;
using Instructions = EmulatorTest;

TEST(EmulatedHalf, RoundsToNearestEvenAndKeepsEachValue) {
    using emulator::f16;
    EXPECT_EQ(f16(1 + 0x1p-11).bits, 0x3c00);
    EXPECT_EQ(f16(1 + 0x3p-11).bits, 0x3c02);
    EXPECT_EQ(f16(-0x1p-24).bits, 0x8001);
    EXPECT_EQ(f16(65519.0).bits, 0x7bff);
    EXPECT_EQ(f16(65520.0).bits, 0x7c00);
    for (unsigned bits = 0; bits <= 0x7c00; ++bits) ASSERT_EQ(f16(double{emulator::FromBits<f16>(bits)}).bits, bits);
}

TEST_P(Instructions, IntegersCallsAndScratchAgreeWithTheCpu) {
    constexpr std::size_t kThreads = 200;
    std::mt19937_64 random(1);
    std::vector<workout::Word> words(2 * kThreads);
    for (auto& word : words) word = random() % 2 == 0 ? random() : random() >> random() % 64;
    const Buffer<workout::Word> in(Gpu(), words);
    Buffer<workout::Results> out(Gpu(), kThreads);
    const auto source = Contents(SourcePath("test/emulator/workout.hpp")) + R"(
        __global__ void k(const workout::Word* in, workout::Results* out) {
            workout::Run(out[threadIdx.x], in[2 * threadIdx.x], in[2 * threadIdx.x + 1]);
        })";
    for (const char* level : {"-O3", "-O0"}) {
        Load(source, kThreads, level)(in, static_cast<void*>(out.Data()));
        ASSERT_NO_THROW(Gpu().Finish()) << stand_in::KernelFault();
        const auto results = out.ToVector();
        for (std::size_t thread = 0; thread < kThreads; ++thread) {
            workout::Results expected{};
            workout::Run(expected, words[2 * thread], words[2 * thread + 1]);
            ASSERT_THAT(results[thread].values, ElementsAreArray(expected.values)) << level << ", thread " << thread;
        }
    }
}

TEST_P(Instructions, AtomicsWorkOnGlobalAndSharedMemory) {
    const Buffer<int> out(Gpu(), 12, MemoryKind::Zeroed);
    Load(R"(
        __device__ __forceinline__ void update(int* cells, int id) {
            atomicAdd(cells, id);
            atomicMin(cells + 1, -id);
            atomicMax(cells + 2, id);
            atomicOr(cells + 3, 1 << id % 8);
            if (atomicCAS(cells + 4, 0, 7) == 0) atomicExch(cells + 5, 9);
        }
        __global__ void k(int* out) {
            __shared__ int cells[6];
            if (threadIdx.x < 6) cells[threadIdx.x] = 0;
            __syncthreads();
            update(out, threadIdx.x);
            update(cells, threadIdx.x);
            __syncthreads();
            if (threadIdx.x < 6) out[6 + threadIdx.x] = cells[threadIdx.x];
        })",
         100)(out);
    ASSERT_NO_THROW(Gpu().Finish()) << stand_in::KernelFault();
    EXPECT_THAT(out.ToVector(), ElementsAre(4950, -99, 99, 255, 7, 9, 4950, -99, 99, 255, 7, 9));
}

TEST_P(Instructions, LanesSeeEachOther) {
    const int width = static_cast<int>(Gpu().GetWavefrontWidth());
    Buffer<std::array<int, 4>> out(Gpu(), width);
    Load(R"(
        __global__ void k(int (*out)[4]) {
            const int lane = threadIdx.x, row_shr_1 = 0x111;
            out[lane][0] = __shfl_xor(lane, 5);
            out[lane][1] = __popcll(__ballot(lane % 4 == 0));
            out[lane][2] = __builtin_amdgcn_update_dpp(-1, lane, row_shr_1, 0xf, 0xf, false);
            out[lane][3] = __builtin_amdgcn_readlane(3 * lane, 7);
        })",
         width)(static_cast<void*>(out.Data()));
    ASSERT_NO_THROW(Gpu().Finish()) << stand_in::KernelFault();
    const auto results = out.ToVector();
    for (int lane = 0; lane < width; ++lane) {
        EXPECT_THAT(results[lane], ElementsAre(lane ^ 5, width / 4, lane % 16 == 0 ? -1 : lane - 1, 21));
    }
}

TEST_P(Instructions, VariablesStartAsTheSourceSaysAndLastBetweenLaunches) {
    const Buffer<int> out(Gpu(), 1);
    const auto kernel = Load(R"(
        __constant__ int steps[] = {3, 40};
        __device__ int total = 500;
        __device__ int* where = &total;
        __global__ void k(int* out, int which) { *out = *where += steps[which]; })",
                             1);
    kernel(out, 0);
    kernel(out, 1);
    EXPECT_THAT(out.ToVector(), ElementsAre(543));
}

INSTANTIATE_TEST_SUITE_P(Emulator, Instructions, EmulatorTest::Each(), EmulatorTest::Name);

}  // namespace
}  // namespace olc::test

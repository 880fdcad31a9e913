// The emulator must notice what is wrong with a kernel, or its passing tests would mean nothing.
#include <cmath>

#include "support/text.hpp"
#include "test/emulator/fixture.hpp"

namespace olc::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr std::size_t kThreads = 256;

class Faults : public EmulatorTest {
protected:
    /// What each thread gets from the library's own block_sum of 0 to 255, with `from` in its header changed to `to`.
    std::vector<int> BlockSums(const std::string& from, const std::string& to) const {
        const auto header = ReplaceAll(Contents(SourcePath("kernels/olc/device/reduce.hpp")), "#pragma once", "");
        EXPECT_THAT(header, HasSubstr(from));
        const Buffer<int> out(Gpu(), kThreads);
        Load(ReplaceAll(header, from, to) +
                 "__global__ void k(int* out) { out[threadIdx.x] = olc::device::block_sum(int(threadIdx.x)); }",
             kThreads)(out);
        return out.ToVector();
    }

    /// What the emulator says of a kernel with that body, run by one thread on one int.
    std::string FaultOf(const std::string& body) const {
        int* memory = nullptr;
        EXPECT_EQ(hipMalloc(&memory, sizeof(int)), hipSuccess);
        Load("__global__ void k(int* out, int one) {" + body + '}', 1)(memory, 1);
        EXPECT_THROW(Gpu().Finish(), DeviceError);
        auto fault = stand_in::KernelFault();
        stand_in::Reset();
        stand_in::ExecuteKernels();
        EXPECT_EQ(hipFree(memory), hipSuccess);
        return fault;
    }

    const std::vector<int> right_sums_ = std::vector<int>(kThreads, kThreads*(kThreads - 1) / 2);
};

TEST_P(Faults, TheUnchangedReductionIsRight) { EXPECT_EQ(BlockSums("return result;", "return result;"), right_sums_); }

TEST_P(Faults, ARemovedBarrierIsARace) {
    for (const std::string next : {"\n\n    // With narrow", "\n    return result;"}) {
        EXPECT_THROW(BlockSums("__syncthreads();" + next, next), DeviceError);
        EXPECT_THAT(stand_in::KernelFault(), HasSubstr("with no barrier between them"));
        stand_in::Reset();
        stand_in::ExecuteKernels();
    }
}

TEST_P(Faults, AShuffleOfTheWrongWidthGivesWrongSums) {
    // The usual slip in code from NVIDIA is 32, which is right for one of the two kinds of wave.
    const std::string shuffle = "__shfl(word, source, Width)";
    EXPECT_EQ(BlockSums(shuffle, "__shfl(word, source, 32)") == right_sums_, Gpu().GetWavefrontWidth() == 32);
    EXPECT_NE(BlockSums(shuffle, "__shfl(word, source, 16)"), right_sums_);
}

TEST_P(Faults, EachAccessIsCheckedForBounds) {
    EXPECT_THAT(FaultOf("out[one] = 0;"), AllOf(HasSubstr("outside every allocation"), HasSubstr("global_store")));
    EXPECT_THAT(FaultOf("*out = out[-one];"), HasSubstr("outside every allocation"));
    EXPECT_THAT(FaultOf("__shared__ volatile int tile[4]; tile[4 * one] = 0;"), HasSubstr("byte 16 of LDS"));
    EXPECT_THAT(FaultOf("volatile int own[4]; own[64 * one] = 0;"), HasSubstr("of scratch is out of bounds"));
}

TEST_P(Faults, WhatItDoesNotKnowIsNotSkipped) {
    EXPECT_THAT(FaultOf("asm volatile(\"s_icache_inv\");"), HasSubstr("unknown instruction, at `s_icache_inv`"));
    EXPECT_THAT(FaultOf("__builtin_trap();"), HasSubstr("trapped"));
}

TEST_P(Faults, WhatWasNeverWrittenIsNan) {
    const Buffer<float> out(Gpu(), 3, MemoryKind::Zeroed);
    Load(R"(__global__ void k(float* out) {
                __shared__ volatile float tile[4];
                out[0] = tile[threadIdx.x];
                asm volatile("v_mov_b32 %0, v20" : "=v"(out[1]) : : "v20");
                asm volatile("v_mov_b32 %0, s40" : "=v"(out[2]) : : "s40");
            })",
         1)(out);
    EXPECT_THAT(out.ToVector(), ::testing::Each(::testing::IsNan()));
}

INSTANTIATE_TEST_SUITE_P(Emulator, Faults, EmulatorTest::Each(), EmulatorTest::Name);

}  // namespace
}  // namespace olc::test

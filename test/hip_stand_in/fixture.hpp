#pragma once

#include <olc/handle.hpp>

#include "test/hip_stand_in/stand_in.hpp"
#include "test/support/compilers.hpp"
#include "test/support/sandbox.hpp"

namespace olc::test {

/// Runs the real HIP back end on the stand-in runtime, and fails a test that breaks one of the runtime's contracts.
class StandInTest : public ::testing::Test {
protected:
    void SetUp() override {
        stand_in::Reset();
        OLC_REQUIRE_COMPILER(compiler_);
    }
    void TearDown() override { EXPECT_THAT(stand_in::Violations(), ::testing::IsEmpty()); }

    /// The tests share one cache, so that each program is compiled once.
    HandleOptions Options(int device = 0) const {
        return {
            .vendor = Vendor::Amd, .device = device, .compiler = compiler_.Options(BuildPath("test/stand-in-cache"))};
    }
    HandleOptions OwnStream() const {
        auto options = Options();
        options.own_stream = true;
        return options;
    }
    /// For the tests that count compiles.
    HandleOptions EmptyCache() const {
        auto options = Options();
        options.compiler.cache_dir = directory_ / "cache";
        options.compiler.disable_pch = true;  // it would not pay for itself
        return options;
    }
    static hipStream_t NewStream(unsigned flags = hipStreamDefault) {
        hipStream_t stream = nullptr;
        EXPECT_EQ(hipStreamCreateWithFlags(&stream, flags), hipSuccess);
        return stream;
    }

    const TestCompiler compiler_ = Hiprtc5().library.empty() ? Hiprtc6() : Hiprtc5();
    const TempDirectory directory_;
};

}  // namespace olc::test

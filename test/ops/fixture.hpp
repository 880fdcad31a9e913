#pragma once

#include <algorithm>

#include "test/ops/numbers.hpp"
#include "test/support/gpu.hpp"
#include "test/support/sandbox.hpp"

namespace olc::test {

/// A real GPU of either vendor, and numbers in `format_`.
class Operations : public testing::Test {
protected:
    void SetUp() override {
        OLC_REQUIRE_GPU();
        handle_ = std::make_unique<Handle>(
            HandleOptions{.own_stream = true, .compiler = {.cache_dir = BuildPath("test/gpu-cache")}});
    }

    const Handle& Gpu() const { return *handle_; }
    DeviceNumbers Upload(const Exacts& values) const { return {Gpu(), format_, values}; }
    DeviceNumbers Randoms(std::size_t count) { return Upload(RandomNumbers(random_, format_, count)); }
    KernelInvoke Probe(const std::string& kernel, const std::string& options = "") const {
        return Gpu().LoadKernel(SourcePath("test/ops/probes.hip"), kernel, "-DT=" + format_.name + ' ' + options);
    }

    Format format_ = FloatFormat();
    /// Fixed, unless --gtest_shuffle is given.
    Random random_{GTEST_FLAG_GET(shuffle) ? std::uint64_t(testing::UnitTest::GetInstance()->random_seed()) : 0};

private:
    std::unique_ptr<Handle> handle_;
};

class ForEachFormat : public Operations, public testing::WithParamInterface<Format> {
protected:
    ForEachFormat() { format_ = GetParam(); }
};

}  // namespace olc::test

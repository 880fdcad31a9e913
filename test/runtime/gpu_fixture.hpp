#pragma once

#include <olc/buffer.hpp>

#include "test/runtime/kernels.hpp"
#include "test/support/gpu.hpp"

namespace olc::test {

/// A handle with its own stream, on a real GPU of either vendor.
class GpuTest : public ::testing::Test {
protected:
    explicit GpuTest(std::optional<Vendor> vendor = {}) : vendor_(vendor) {}

    void SetUp() override {
        OLC_REQUIRE_GPU(vendor_);
        handle_.emplace(OwnStream());
    }
    HandleOptions OwnStream() const { return {.vendor = vendor_, .own_stream = true}; }
    /// One thread, until it is given another shape.
    static KernelInvoke Load(const Handle& handle, const char* kernel) {
        return handle.AddKernel("", "", Kernels(), kernel, 1, 1, "");
    }

    const std::optional<Vendor> vendor_;
    const ScopedVariable cache_{"OLC_CACHE_DIR", BuildPath("test/gpu-cache")};
    std::optional<Handle> handle_;
};

}  // namespace olc::test

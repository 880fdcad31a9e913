#pragma once

#include <cstdlib>
#include <string>

#include <gtest/gtest.h>

#include <olc/error.hpp>
#include <olc/handle.hpp>

namespace olc::test {

/// Why there is no GPU to test on, of `vendor` if one is named. Empty if there is one.
inline std::string WhyNoGpu(std::optional<Vendor> vendor = {}) {
    try {
        const Handle handle(HandleOptions{.vendor = vendor});
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

inline bool GpuIsRequired() {
    const char* value = std::getenv("OLC_TEST_REQUIRE_GPU");
    return value && std::string(value) == "1";
}

}  // namespace olc::test

/// Skips the test, saying why, if there is no GPU. With OLC_TEST_REQUIRE_GPU=1 it fails instead. It may name a vendor.
#define OLC_REQUIRE_GPU(...)                                                                \
    do {                                                                                    \
        if (const auto reason = ::olc::test::WhyNoGpu(__VA_ARGS__); !reason.empty()) {      \
            if (::olc::test::GpuIsRequired()) FAIL() << "OLC_TEST_REQUIRE_GPU: " << reason; \
            GTEST_SKIP() << reason;                                                         \
        }                                                                                   \
    } while (false)

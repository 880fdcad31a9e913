#include <olc/handle.hpp>

#include "test/runtime/kernels.hpp"
#include "test/support/compilers.hpp"

namespace olc::test {
namespace {

using ::testing::HasSubstr;

TEST(OldCudaDriver, HasEachFunctionThatOlcNeeds) {
    EXPECT_EQ(Handle(HandleOptions{.vendor = Vendor::Nvidia}).GetDeviceInfo().driver_version, 12);
}

TEST(OldCudaDriver, ACubinThatItRejectsComesWithAdvice) {
    OLC_REQUIRE_COMPILER(Nvrtc());
    const TempDirectory cache;
    const auto code = Compiler(Nvrtc().Options(cache.Path())).Compile({Kernels(), "sm_90"});
    EXPECT_THAT(ErrorOf([&] { Handle(HandleOptions{.vendor = Vendor::Nvidia}).LoadProgram(code); }),
                HasSubstr("set OLC_NVRTC_LIBRARY to a libnvrtc.so.12"));
}

}  // namespace
}  // namespace olc::test

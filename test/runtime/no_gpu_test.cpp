#include "test/support/gpu.hpp"
#include "test/support/sandbox.hpp"

namespace olc::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

TEST(NoGpu, HandleSaysWhatItTriedForEachVendor) {
    if (!ListDevices().empty()) GTEST_SKIP() << "this machine has a GPU";
    const auto expected = AllOf(HasSubstr("no usable GPU"), ::testing::ContainsRegex("AMD: .+NVIDIA: .+"));
    EXPECT_THAT(ErrorOf([] { Handle(); }), expected);
    EXPECT_THAT(ErrorOf([] { GetAvailableMemory(); }), expected);
}

TEST(NoGpu, ABadComputeUnitCountIsReportedFirst) {
    for (const char* value : {"0", "-4", "12x"}) {
        const ScopedVariable variable("OLC_DEVICE_CU", value);
        EXPECT_THAT(ErrorOf([] { Handle(); }), AllOf(HasSubstr("OLC_DEVICE_CU"), HasSubstr(value)));
    }
}

TEST(NoGpu, EmptyObjectsRefuseToBeUsed) {
    EXPECT_THAT(ErrorOf([] { KernelInvoke()(1); }), HasSubstr("empty"));
    EXPECT_THAT(ErrorOf([] { Program().GetVariable("x"); }), HasSubstr("empty"));
    EXPECT_THAT(ErrorOf([] { static_cast<void>(MemoryPool().Allocate(1)); }), HasSubstr("empty"));
}

}  // namespace
}  // namespace olc::test

#include <cuda.h>

#include "support/shared_library.hpp"
#include "test/memory/thrust_user.hpp"
#include "test/runtime/gpu_fixture.hpp"

namespace olc::test {
namespace {

class ThrustTest : public GpuTest {
protected:
    ThrustTest() : GpuTest(Vendor::Nvidia) {}
};

TEST_F(ThrustTest, AVectorUsesThePoolInTheOrderOfTheHandlesStream) {
    struct {
        SharedLibrary library{"libcuda.so.1"};
        OLC_IMPORT(cuDevicePrimaryCtxRetain);
        OLC_IMPORT(cuCtxSetCurrent);
        OLC_IMPORT(cuStreamCreate);
        OLC_IMPORT(cuStreamDestroy);
    } cuda;
    CUcontext context = nullptr;
    CUstream stream = nullptr;
    ASSERT_EQ(cuda.cuDevicePrimaryCtxRetain(&context, 0), CUDA_SUCCESS);
    ASSERT_EQ(cuda.cuCtxSetCurrent(context), CUDA_SUCCESS);
    // Not ordered with the default stream, where Thrust would otherwise construct the elements.
    ASSERT_EQ(cuda.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), CUDA_SUCCESS);
    const Handle handle(stream);
    const auto slow_store = Load(handle, "slow_store");
    std::vector<int> expected(1002, 14);
    expected[0] = 0;
    expected[1] = 6;

    // The first round loads Thrust's kernels, which waits for the device and would hide a race.
    for (int round = 0; round < 2; ++round) {
        handle.GetPool().Trim();
        slow_store(Buffer<int>(handle, 1000), -1, kSlow);  // into the memory that the vector gets next
        const auto [values, bytes_in_use] = UseThrust(handle, 1000);
        EXPECT_EQ(values, expected);
        EXPECT_GE(bytes_in_use, 1002 * sizeof(int));
        EXPECT_EQ(handle.GetPool().Statistics().in_use, 0U);
    }
    ASSERT_EQ(cuda.cuStreamDestroy(stream), CUDA_SUCCESS);
}

}  // namespace
}  // namespace olc::test

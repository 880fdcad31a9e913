// A host program in olCompile's style: HIP's own calls for memory, and a Handle for kernels.
#include <iostream>

#include <hip/hip_runtime_api.h>

#include <olc/olc.hpp>

#define CHECK(call) \
    if (const hipError_t result = (call); result != hipSuccess) throw std::runtime_error(hipGetErrorString(result))

int main() {
    olc::RegisterSource("ramp.cpp", R"(
        extern "C" __global__ void ramp(float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = STEP * blockIdx.x; })");

    hipStream_t stream = nullptr;
    float *ramp = nullptr, last = 0;
    CHECK(hipStreamCreate(&stream));
    CHECK(hipMalloc(&ramp, 1024 * sizeof(float)));

    const olCompile::Handle handle(stream);
    const std::vector<size_t> vld{256, 1, 1}, vgd{1024, 1, 1};
    for (int iteration = 0; iteration < 10; ++iteration) {
        handle.AddKernel("ramp", "n1024", "ramp.cpp", "ramp", vld, vgd, "-DSTEP=0.5f")(ramp);
    }
    CHECK(hipMemcpyAsync(&last, ramp + 1023, sizeof last, hipMemcpyDeviceToHost, handle.GetStream()));
    handle.Finish();

    std::cout << "the ramp ends at " << last << " on " << handle << '\n';
    CHECK(hipFree(ramp));
    CHECK(hipStreamDestroy(stream));
}

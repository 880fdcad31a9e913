// An app that owns its stream and memory through the CUDA runtime, and lends them to olc.
#include <iostream>

#include <cuda_runtime_api.h>

#include <olc/olc.hpp>

static void Check(cudaError_t result) {
    if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

int main() {
    cudaStream_t stream = nullptr;
    void* squares = nullptr;
    Check(cudaStreamCreate(&stream));
    Check(cudaMalloc(&squares, 64 * sizeof(int)));

    olc::RegisterSource("square.cu",
                        "__global__ void square(int* out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }");
    const olc::Handle handle(stream);
    handle.AddKernel("square", "64", "square.cu", "square", 64, 64, "")(squares);

    std::vector<int> host(64);
    Check(cudaMemcpyAsync(host.data(), squares, 64 * sizeof(int), cudaMemcpyDeviceToHost, handle.GetStream()));
    handle.Finish();
    std::cout << "63^2 = " << host.back() << '\n';
    Check(cudaFree(squares));
    Check(cudaStreamDestroy(stream));
}

#include <iostream>

#include <olc/olc.hpp>

int main() {
    olc::RegisterSource("add.hip", R"(
        __global__ void add(const float* a, const float* b, float* sum, size_t n) {
            size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
            if (i < n) sum[i] = a[i] + b[i];
        })");

    const size_t n = 1'000'000;
    olc::Handle gpu;
    olc::Buffer<float> a(gpu, std::vector<float>(n, 1)), b(gpu, std::vector<float>(n, 2)), sum(gpu, n);
    gpu.LoadKernel("add.hip", "add").ForElements(n)(a, b, sum, n);  // compiled once, then cached
    std::cout << "1 + 2 = " << sum.ToVector().back() << " on " << gpu.GetDeviceInfo().name << '\n';
}

// Instances of a kernel template, prefetched together and then filed and launched as olCompile's callers do.
#include <iostream>

#include <olc/olc.hpp>

int main() {
    olc::RegisterSource("power.hip", R"(
        template <class Value, int Exponent>
        __global__ void power(Value* values, int count) {
            const int i = blockIdx.x * BLOCK + threadIdx.x;
            if (i >= count) return;
            Value result = 1;
            for (int step = 0; step < Exponent; ++step) result *= values[i];
            values[i] = result;
        })");

    const olc::Handle gpu;
    auto ready = gpu.Prefetch({{"power.hip", "-DBLOCK=256", {"power<double, 2>", "power<double, 3>"}}});

    const int count = 1000;
    olc::Buffer<double> values(gpu, count);
    values.Fill(2);
    for (const std::string exponent : {"2", "3"}) {
        gpu.AddKernel("power", exponent, "power.hip", "power<double, " + exponent + ">", 256, olc::RoundUp(count, 256),
                      "-DBLOCK=256")(values, count);
    }
    gpu.GetKernel("power", "2")(values, count);

    const auto instances = ready[0].get().GetCodeObject().Kernels().size();
    std::cout << "((2^2)^3)^2 = " << values.ToVector().back() << ", from one program of " << instances
              << " instances\n";
}

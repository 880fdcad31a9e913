#pragma once

#include <olc/source.hpp>

#include "test/support/sandbox.hpp"

namespace olc::test {

struct Extent {
    int x, y, z;
};

inline std::string Input(const std::string& name) { return SourcePath("test/inputs/" + name); }

/// Registers the kernels that the tests launch, and returns the program's name.
inline std::string Kernels() {
    RegisterSource("kernels.hip", R"(
        #ifndef VALUE
        #define VALUE 1
        #endif
        __device__ int counter;
        namespace physics { __constant__ float gravity[3]; }

        extern "C" __global__ void store(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = VALUE; }
        extern "C" __global__ void nothing() {}
        extern "C" __global__ void __launch_bounds__(128) bounded(int* out) { *out = 1; }
        extern "C" __global__ void weigh(float* out) { *out = physics::gravity[2] * ++counter; }
        __global__ void add(int* out, int amount) { atomicAdd(out, amount); }

        extern "C" __global__ void each(int* out, size_t count) {
            const size_t stride = size_t{gridDim.x} * blockDim.x;
            for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) out[i] += 1;
        }

        extern "C" __global__ void reverse(int* data, unsigned offset, unsigned count) {
            __shared__ volatile int fixed[256];
            extern __shared__ __attribute__((aligned(16))) char dynamic[];
            int* tile = reinterpret_cast<int*>(dynamic + offset);
            fixed[threadIdx.x % 256] = 0;
            for (unsigned i = threadIdx.x; i < count; i += blockDim.x) tile[i] = data[i];
            __syncthreads();
            for (unsigned i = threadIdx.x; i < count; i += blockDim.x) data[i] = tile[count - 1 - i] + fixed[i % 256];
        }

        extern "C" __global__ void slow_store(int* out, int value, long long cycles) {
            // Step by step, because gfx11's counter has only 20 bits.
            for (long long before = clock64(), now; cycles > 0; before = now) {
                now = clock64();
                cycles -= (now - before) & 0xfffff;
            }
            *out = value;
        }
    )");
    return "kernels.hip";
}

/// A template whose instances all read one variable.
inline std::string Gains() {
    RegisterSource("gains.hip",
                   "__constant__ float gain; template <int N> __global__ void k(float* o) { *o = gain * N; }");
    return "gains.hip";
}

/// About a tenth of a second of slow_store.
inline constexpr long long kSlow = 200'000'000;

}  // namespace olc::test

// Pools, two streams joined by an event, a shared memory plan and a grid that fills the device.
#include <algorithm>
#include <iostream>
#include <numeric>

#include <olc/olc.hpp>

int main() {
    olc::RegisterSource("histogram.hip", R"(
        struct Region { unsigned offset, count; };
        __global__ void histogram(const unsigned* keys, size_t n, unsigned* totals, Region near) {
            extern __shared__ __attribute__((aligned(16))) char shared[];
            unsigned* bins = reinterpret_cast<unsigned*>(shared + near.offset);
            for (unsigned i = threadIdx.x; i < near.count; i += blockDim.x) bins[i] = 0;
            __syncthreads();
            for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += size_t{gridDim.x} * blockDim.x) {
                atomicAdd(keys[i] < near.count ? bins + keys[i] : totals + keys[i], 1);
            }
            __syncthreads();
            for (unsigned i = threadIdx.x; i < near.count; i += blockDim.x) atomicAdd(totals + i, bins[i]);
        })");

    olc::HandleOptions options;
    options.own_stream = true;
    const olc::Handle compute(options), transfer(options);
    const size_t n = 10'000'000, bin_count = 20'000;

    olc::Buffer<unsigned> staging(transfer, n, olc::MemoryKind::Pinned), keys(transfer, n);
    for (size_t i = 0; i < n; ++i) staging.Data()[i] = i % bin_count;
    keys.CopyFrom(staging);
    olc::Event uploaded(transfer);
    uploaded.Record(transfer);
    uploaded.MakeWait(compute);

    const auto histogram = compute.LoadKernel("histogram.hip", "histogram");
    olc::SharedMemoryPlan plan(histogram.MaxSharedMemory());
    const auto near = plan.AddFitting<unsigned>([&](size_t room) { return std::min(room, bin_count); });

    const olc::Buffer<unsigned> totals(compute, bin_count, olc::MemoryKind::Zeroed);
    const auto launch = histogram.WithSharedMemory(plan.Bytes()).ForElements(n, olc::GridPolicy::Full());
    const float milliseconds = launch.Timed(keys, n, totals, near);

    // This waits for `compute`, so `keys` may then be freed on `transfer`.
    const auto counts = totals.ToVector();
    std::cout << std::accumulate(counts.begin(), counts.end(), size_t{0}) << " keys counted in " << milliseconds
              << " ms by " << launch.GetShape().grid.x << " blocks, with " << near.count << " bins in shared memory\n";
}

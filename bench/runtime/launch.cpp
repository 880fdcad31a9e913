#include <cstdlib>

#include "bench/runtime/bench.hpp"

namespace {
thread_local std::size_t heap_allocations = 0;
}

// Replaced to count, here and in the library.
[[gnu::noinline]] void* operator new(std::size_t size) {
    ++heap_allocations;
    if (void* memory = std::malloc(size)) return memory;
    throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace olc::bench {

void BenchLaunches(const Cuda& cuda, const std::filesystem::path& scratch) {
    HandleOptions options{.stream = cuda.stream, .compiler = {.cache_dir = scratch / "launch"}};
    const Handle handle(options);
    std::string params = Variant(1);
    while (params.size() < 1024) params += fmt::format(" -DTUNING_PARAMETER_{}=128", params.size());
    const std::string algorithm = "convolution_forward", kernel = "variant";
    const std::vector<std::size_t> vld{256, 1, 1}, vgd{256, 1, 1};
    std::vector<std::string> configs;
    for (int index = 0; index < 10'000; ++index) {
        configs.push_back(fmt::format("n128_c256_h14_w14_k{}_fp32", index));
        handle.AddKernel(algorithm, configs.back(), kSource, kernel, vld, vgd, params);
    }
    const auto held = handle.GetKernel(algorithm, configs[0]);
    const CUfunction function = cuda.Load(held.GetProgram().GetCodeObject().Image());
    float* data = nullptr;
    unsigned long long count = 0;

    // A batch is short enough not to fill the driver's queue, so it times the host's work and not the GPU's.
    const auto time = [&](const auto& launch) {
        constexpr int kBatch = 250;
        const double seconds = Seconds([&] {
            for (int index = 0; index < kBatch; ++index) launch();
        });
        Check(cuda.cuCtxSetCurrent(cuda.context));
        Check(cuda.cuCtxSynchronize());
        return seconds / kBatch * 1e6;
    };
    const auto bare = [&] {
        std::array<void*, 3> arguments{&data, &data, &count};
        Check(cuda.cuLaunchKernel(function, 1, 1, 1, 256, 1, 1, 0, cuda.stream, arguments.data(), nullptr));
    };
    const auto compare = [&](const char* what, double target, CUcontext current, const auto& launch) {
        std::size_t allocations = 0;
        launch();
        const auto [baseline, own] = InTurns(
            401, [&] { return time(bare); },
            [&] {
                Check(cuda.cuCtxSetCurrent(current));
                const std::size_t before = heap_allocations;
                const double microseconds = time(launch);
                allocations += heap_allocations - before;
                return microseconds;
            });
        Report(fmt::format("{} ({} heap allocations)", what, allocations), "cuLaunchKernel", baseline, own, "us",
               Within(target));
    };

    const auto through_held = [&] { held(data, data, count); };
    compare("launch through a held invoker, checks on", 1.05, cuda.context, through_held);
    compare("the same, on a thread with no CUDA context", 1.05, nullptr, through_held);
    compare("AddKernel(...)(args) repeated, 1 KB of params, 10,000 filed", 1.1, cuda.context,
            [&] { handle.AddKernel(algorithm, configs[5000], kSource, kernel, vld, vgd, params)(data, data, count); });
    std::size_t next = 0;
    compare("the same, going through all 10,000", 0, cuda.context, [&] {
        next = (next + 7919) % configs.size();
        handle.AddKernel(algorithm, configs[next], kSource, kernel, vld, vgd, params)(data, data, count);
    });
    compare("launch by element count", 1.1, cuda.context, [&] { held.ForElements(256)(data, data, count); });
    compare("launch by element count, device-filling grid", 1.1, cuda.context,
            [&] { held.ForElements(256, GridPolicy::Full())(data, data, count); });
}

}  // namespace olc::bench

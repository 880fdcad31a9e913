#include <cmath>
#include <random>

#include "bench/runtime/bench.hpp"

namespace olc::bench {
namespace {

/// Sizes spread evenly over the powers of two from 256 B up to 2^`top`.
std::size_t MixedSize(std::mt19937_64& random, double top) {
    return static_cast<std::size_t>(std::exp2(std::uniform_real_distribution(8.0, top)(random)));
}

/// Keeps `live` blocks of mixed sizes; each step frees one at random and allocates another.
template <class Allocator>
class Churn {
public:
    Churn(Allocator allocator, std::size_t live, double top = 26) : allocator_(std::move(allocator)), top_(top) {
        while (blocks_.size() < live) blocks_.push_back(allocator_.Allocate(MixedSize(random_, top)));
        for (int round = 0; round < 5; ++round) (*this)();  // until it has stopped growing
    }
    Churn(const Churn&) = delete;
    Churn& operator=(const Churn&) = delete;
    ~Churn() {
        for (void* block : blocks_) allocator_.Free(block);
    }

    /// Nanoseconds for each pair.
    double operator()() {
        std::vector<std::pair<std::size_t, std::size_t>> steps(10'000);
        for (auto& step : steps) step = {random_() % blocks_.size(), MixedSize(random_, top_)};
        const double seconds = Seconds([&] {
            for (const auto& [index, size] : steps) {
                allocator_.Free(blocks_[index]);
                blocks_[index] = allocator_.Allocate(size);
            }
        });
        return seconds / steps.size() * 1e9;
    }

private:
    Allocator allocator_;
    double top_;
    std::mt19937_64 random_{1};
    std::vector<void*> blocks_;
};

struct DriverPool {
    void* Allocate(std::size_t bytes) const {
        CUdeviceptr memory = 0;
        Check(cuda.cuMemAllocAsync(&memory, bytes, cuda.stream));
        return reinterpret_cast<void*>(memory);
    }
    void Free(void* memory) const { Check(cuda.cuMemFreeAsync(reinterpret_cast<CUdeviceptr>(memory), cuda.stream)); }

    const Cuda& cuda;
};

double MedianOf(const std::function<double()>& measure) {
    std::vector<double> values(21);
    std::ranges::generate(values, measure);
    return Median(values);
}

double ChurnTime(const MemoryPool& pool, std::size_t live, double top = 26) {
    Churn churn(pool, live, top);
    return MedianOf(std::ref(churn));
}

/// The same churn, beside small blocks that stay, with a hole after each. 100,000 of up to 64 MB would not fit.
double CrowdedChurnTime(const MemoryPool& pool) {
    std::mt19937_64 random(2);
    std::vector<Buffer<char>> crowd, holes;
    while (crowd.size() < 99'900) {
        for (auto* list : {&crowd, &holes}) list->emplace_back(pool, MixedSize(random, 16));
    }
    holes.clear();
    return ChurnTime(pool, 100);
}

}  // namespace

void BenchPool(const Cuda& cuda) {
    CUmemoryPool driver_pool = nullptr;
    cuuint64_t threshold = UINT64_MAX;
    Check(cuda.cuDeviceGetDefaultMemPool(&driver_pool, 0));
    Check(cuda.cuMemPoolSetAttribute(driver_pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold));
    const auto pool = Handle(cuda.stream).GetPool();

    for (const std::size_t live : {1, 100, 1000}) {
        pool.Trim();
        pool.ResetPeaks();
        Churn theirs(DriverPool{cuda}, live);
        Churn ours(pool, live);
        const auto [baseline, own] = InTurns(21, std::ref(theirs), std::ref(ours));
        Report(fmt::format("allocate and free, 256 B to 64 MB, {} live", live), "cuMemAllocAsync, cuMemFreeAsync",
               baseline, own, "ns", Faster(4));
        const auto statistics = pool.Statistics();
        Report(fmt::format("memory held on that workload, {} live", live), "1.25 x peak in use + one arena",
               (1.25 * statistics.peak_in_use + MemoryPool::kArenaSize) / 0x1p20, statistics.peak_held / 0x1p20, "MiB",
               Within(1));
    }
    Check(cuda.cuCtxSynchronize());
    Check(cuda.cuMemPoolTrimTo(driver_pool, 0));

    const double few = ChurnTime(pool, 100), few_small = ChurnTime(pool, 100, 16);
    Report("allocate and free beside 100,000 live blocks", "olc with 100", few, CrowdedChurnTime(pool), "ns",
           Within(2));
    Report("allocate and free, 256 B to 64 KB, any of 100,000 live", "olc with 100", few_small,
           ChurnTime(pool, 100'000, 16), "ns", Within(2));
    pool.Trim();
}

}  // namespace olc::bench

#pragma once

#include <filesystem>
#include <functional>

#include <cuda.h>

#include <olc/olc.hpp>

#include "bench/support/report.hpp"
#include "support/shared_library.hpp"

namespace olc::bench {

inline const std::string kSource = OLC_BENCH_DIR "/runtime/variant.hip";
inline std::string Variant(std::size_t index) { return fmt::format("-DVARIANT={}", index); }

inline void Check(int result) {
    if (result != 0) throw Error(fmt::format("a baseline's call failed with {}", result));
}

/// The driver as an app would use it, with the primary context current and a stream of the app's own.
struct Cuda {
    Cuda() {
        Check(cuInit(0));
        Check(cuDevicePrimaryCtxRetain(&context, 0));
        Check(cuCtxSetCurrent(context));
        Check(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    }
    CUfunction Load(const std::string& image) const {
        CUmodule module = nullptr;
        Check(cuModuleLoadData(&module, image.data()));
        return KernelOf(module);
    }
    CUfunction LoadFile(const std::string& path) const {
        CUmodule module = nullptr;
        Check(cuModuleLoad(&module, path.c_str()));
        return KernelOf(module);
    }
    CUfunction KernelOf(CUmodule module) const {
        CUfunction function = nullptr;
        Check(cuModuleGetFunction(&function, module, "variant"));
        return function;
    }

    SharedLibrary library{"libcuda.so.1"};
    OLC_IMPORT(cuInit);
    OLC_IMPORT(cuDevicePrimaryCtxRetain);
    OLC_IMPORT(cuCtxSetCurrent);
    OLC_IMPORT(cuCtxSynchronize);
    OLC_IMPORT(cuStreamCreate);
    OLC_IMPORT(cuModuleLoad);
    OLC_IMPORT(cuModuleLoadData);
    OLC_IMPORT(cuModuleGetFunction);
    OLC_IMPORT(cuLaunchKernel);
    OLC_IMPORT(cuDeviceGetDefaultMemPool);
    OLC_IMPORT(cuMemPoolSetAttribute);
    OLC_IMPORT(cuMemPoolTrimTo);
    OLC_IMPORT(cuMemAllocAsync);
    OLC_IMPORT(cuMemFreeAsync);
    CUcontext context = nullptr;
    CUstream stream = nullptr;
};

/// The median of each of two measures, taken in turns so that both meet the same noise.
inline std::pair<double, double> InTurns(int rounds, const std::function<double()>& first,
                                         const std::function<double()>& second) {
    std::vector<double> firsts, seconds;
    for (int round = 0; round < rounds; ++round) {
        firsts.push_back(first());
        seconds.push_back(second());
    }
    return {Median(firsts), Median(seconds)};
}

/// `scratch` is an empty directory.
void BenchLaunches(const Cuda& cuda, const std::filesystem::path& scratch);
void BenchPool(const Cuda& cuda);
void BenchLoads(const Cuda& cuda, const std::filesystem::path& scratch);
/// The app whose start-up BenchLoads times, in a process of its own.
void RunApp(bool prefetch);

}  // namespace olc::bench

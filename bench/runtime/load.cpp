#include <atomic>
#include <fstream>
#include <sstream>
#include <thread>

#include <nvrtc.h>

#include "bench/runtime/bench.hpp"

namespace olc::bench {
namespace {

constexpr std::size_t kAppKernels = 200, kNewKernels = 256, kThreads = 16;

std::vector<ProgramRequest> Variants(std::size_t count) {
    std::vector<ProgramRequest> requests;
    while (requests.size() < count) requests.push_back({kSource, Variant(requests.size()), {"variant"}});
    return requests;
}

/// Compiles and loads as an app would with NVRTC alone.
void BuildWithNvrtc(const Cuda& cuda, const std::string& target) {
    const struct {
        SharedLibrary library{fmt::format("libnvrtc.so.{}", CUDA_VERSION / 1000)};
        OLC_IMPORT(nvrtcCreateProgram);
        OLC_IMPORT(nvrtcCompileProgram);
        OLC_IMPORT(nvrtcGetCUBINSize);
        OLC_IMPORT(nvrtcGetCUBIN);
        OLC_IMPORT(nvrtcDestroyProgram);
    } nvrtc;
    const auto source = (std::ostringstream() << std::ifstream(kSource).rdbuf()).str(), arch = "-arch=" + target;
    std::atomic<std::size_t> next = 0;
    std::vector<std::jthread> threads(kThreads);
    std::ranges::generate(threads, [&] {
        return std::jthread([&] {
            Check(cuda.cuCtxSetCurrent(cuda.context));
            for (std::size_t index = next++; index < kNewKernels; index = next++) {
                const auto variant = Variant(index);
                const std::array options{arch.c_str(), variant.c_str(), "--no-cache"};
                nvrtcProgram program = nullptr;
                std::size_t size = 0;
                Check(nvrtc.nvrtcCreateProgram(&program, source.c_str(), "variant.cu", 0, nullptr, nullptr));
                Check(nvrtc.nvrtcCompileProgram(program, options.size(), options.data()));
                Check(nvrtc.nvrtcGetCUBINSize(program, &size));
                std::string image(size, '\0');
                Check(nvrtc.nvrtcGetCUBIN(program, image.data()));
                Check(nvrtc.nvrtcDestroyProgram(&program));
                cuda.Load(image);
            }
        });
    });
}

struct AppTimes {
    double process = 0, after_context = 0, one_kernel = 0;
};

/// Empty if the app did not run, as where CuPy is not installed.
std::optional<AppTimes> TimeApp(const std::string& command, const std::filesystem::path& caches) {
    AppTimes times;
    bool ran = false;
    const auto line = fmt::format("OLC_CACHE_DIR='{0}/olc' CUPY_CACHE_DIR='{0}/cupy' CUDA_CACHE_PATH='{0}/cuda' {1}",
                                  caches.string(), command);
    times.process = Seconds([&] {
        std::FILE* output = ::popen(line.c_str(), "r");
        ran = output && std::fscanf(output, "%lf %lf", &times.after_context, &times.one_kernel) == 2;
        if (output) ::pclose(output);
    });
    return ran ? std::optional(times) : std::nullopt;
}

void BenchStartUp(const std::filesystem::path& scratch) {
    const auto self = fmt::format("'{}' app", std::filesystem::read_symlink("/proc/self/exe").string());
    const std::string python = "python3 '" OLC_BENCH_DIR "/runtime/cupy_app.py' ";
    // This also brings Python's files into memory, so that "cold" means the kernel cache alone.
    if (!TimeApp(python + "1", scratch / "trial")) return fmt::print(stderr, "no CuPy: its rows are left out\n");
    for (const std::string state : {"cold", "warm"}) {
        const auto cupy = TimeApp(python + std::to_string(kAppKernels), scratch / "python");
        const auto serial = TimeApp(self, scratch / "serial"),
                   prefetched = TimeApp(self + " prefetch", scratch / "prefetched");
        if (!cupy || !serial || !prefetched) throw Error("an app failed");
        const auto what = fmt::format("{} start-up with {} kernels", state, kAppKernels);
        Report(what + ", prefetched, whole process", "CuPy", cupy->process, prefetched->process, "s", Faster(2));
        Report(what + ", one by one, whole process", "CuPy", cupy->process, serial->process, "s", Faster());
        Report(what + ", prefetched, once the context is up", "CuPy", cupy->after_context, prefetched->after_context,
               "s", Faster());
        if (state == "cold") continue;
        Report("disk cache to launchable", "CuPy's warm RawKernel", cupy->one_kernel * 1e6, serial->one_kernel * 1e6,
               "us", Faster(1.8));
    }
}

}  // namespace

void RunApp(bool prefetch) {
    const Handle handle(HandleOptions{.vendor = Vendor::Nvidia});
    const Buffer<float> data(handle, 256);
    const auto requests = Variants(kAppKernels);
    std::vector<double> loads;
    const double seconds = Seconds([&] {
        if (prefetch) handle.Prefetch(requests);
        for (const auto& request : requests) {
            KernelInvoke invoke;
            loads.push_back(Seconds([&] {
                invoke = handle.AddKernel("app", request.params, kSource, "variant", 256, 256, request.params);
            }));
            invoke(data, data, 0ULL);
        }
        handle.Finish();
    });
    fmt::print("{} {}\n", seconds, Median(loads));
}

void BenchLoads(const Cuda& cuda, const std::filesystem::path& scratch) {
    const HandleOptions options{.stream = cuda.stream, .compiler = {.cache_dir = scratch / "load", .jobs = kThreads}};
    const auto requests = Variants(kNewKernels);
    std::vector<std::string> images;
    {
        const Handle cold(options);
        const double own = Seconds([&] {
            for (auto& future : cold.Prefetch(requests)) images.push_back(future.get().GetCodeObject().Image());
        });
        const double baseline = Seconds([&] { BuildWithNvrtc(cuda, cold.GetDeviceName()); });
        Report(fmt::format("{} new kernels, compiled and loaded", kNewKernels), "NVRTC on 16 threads, its cache off",
               baseline, own, "s", Faster(3));
    }
    const auto compare = [&](const char* baseline, const std::function<void(std::size_t)>& load) {
        const Handle warm(options);
        std::size_t index = 0;
        const auto [bare, own] = InTurns(
            kNewKernels, [&] { return Seconds([&] { load(index); }); },
            [&] {
                const auto& params = requests[index++].params;
                return Seconds([&] { warm.AddKernel("warm", params, kSource, "variant", 256, 256, params); });
            });
        Report("disk cache to launchable", baseline, bare * 1e6, own * 1e6, "us", Within(1.2));
    };
    std::vector<std::string> files;
    for (const auto& image : images) {
        std::ofstream(files.emplace_back(scratch / fmt::format("{}.cubin", files.size()))) << image;
    }
    compare("cuModuleLoadData, from memory", [&](std::size_t index) { cuda.Load(images[index]); });
    compare("cuModuleLoad, from a file", [&](std::size_t index) { cuda.LoadFile(files[index]); });
    BenchStartUp(scratch);
}

}  // namespace olc::bench

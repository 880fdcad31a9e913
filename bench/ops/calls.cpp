// The time of each asynchronous operation on 1,000 elements, beside a bare cuLaunchKernel. Each needs one kernel.
#include <functional>

#include <cuda.h>

#include <olc/buffer.hpp>
#include <olc/copy_tensor.hpp>
#include <olc/entrywise.hpp>
#include <olc/fused_cg.hpp>
#include <olc/reduce.hpp>
#include <olc/source.hpp>

#include "bench/support/report.hpp"
#include "support/shared_library.hpp"

namespace {

using namespace olc::ops;
using Work = std::function<void()>;

constexpr std::size_t kSize = 1000;
constexpr const char* kAdd = R"(
extern "C" __global__ void add(const float* x, const float* y, float* out, size_t size) {
    const size_t at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < size) out[at] = x[at] + y[at];
})";

struct Driver {
    olc::SharedLibrary library{"libcuda.so.1"};
    OLC_IMPORT(cuDevicePrimaryCtxRetain);
    OLC_IMPORT(cuCtxSetCurrent);
    OLC_IMPORT(cuModuleLoadData);
    OLC_IMPORT(cuModuleGetFunction);
    OLC_IMPORT(cuLaunchKernel);
};

void Check(CUresult result) {
    if (result != CUDA_SUCCESS) throw olc::Error(fmt::format("the driver returned {}", static_cast<int>(result)));
}

Work BareLaunch(const olc::Handle& handle, float* x, float* y, float* out) {
    const Driver driver;
    CUcontext context = nullptr;
    CUmodule module = nullptr;
    CUfunction function = nullptr;
    Check(driver.cuDevicePrimaryCtxRetain(&context, 0));
    Check(driver.cuCtxSetCurrent(context));
    Check(driver.cuModuleLoadData(&module, handle.LoadProgram("add.cu").GetCodeObject().Image().data()));
    Check(driver.cuModuleGetFunction(&function, module, "add"));
    return [=, size = kSize, launch = driver.cuLaunchKernel, stream = CUstream(handle.GetStream())]() mutable {
        void* arguments[] = {&x, &y, &out, &size};
        Check(launch(function, 4, 1, 1, 256, 1, 1, 0, stream, arguments, nullptr));
    };
}

/// Includes the wait for the GPU, so a slow kernel counts as much as a slow call.
double MicrosecondsEach(const olc::Handle& handle, const Work& work) {
    constexpr int kCalls = 500;
    return 1e6 / kCalls * olc::bench::Seconds([&] {
               for (int call = 0; call < kCalls; ++call) work();
               handle.Finish();
           });
}

}  // namespace

int main() try {
    const olc::Handle handle(olc::HandleOptions{.vendor = olc::Vendor::Nvidia, .device = 0, .own_stream = true});
    std::vector<float> values(4096);
    for (std::size_t index = 0; index < values.size(); ++index) values[index] = 1.0F / static_cast<float>(index + 1);
    olc::Buffer<float> xs(handle, values), ys(handle, values), outs(handle, values), scalars(handle, values);
    float *x = xs.Data(), *y = ys.Data(), *out = outs.Data(), *scalar = scalars.Data();
    const olc::Buffer<float*> directions(handle, std::vector<float*>{x, y, x, y});
    const auto chain = Operator::Expression("max((x - y) * a + b, 0)");
    const auto vector = [](float* data) { return Vector(data, kSize); };
    const auto matrix = [](float* data) { return Matrix(data, 25, 40, 32); };

    olc::RegisterSource("add.cu", kAdd);
    const auto held = handle.LoadKernel("add.cu", "add").WithBlocks(256, 4);
    const Work bare = BareLaunch(handle, x, y, out);
    const std::pair<const char*, Work> operations[] = {
        {"the bare kernel through a held invoker", [&] { held(x, y, out, kSize); }},
        {"exp", [&] { Apply(handle, "exp", vector(x), vector(out)); }},
        {"add", [&] { Apply(handle, "add", vector(x), vector(y), vector(out)); }},
        {"add of matrices", [&] { Apply(handle, "add", matrix(x), matrix(y), matrix(out)); }},
        {"chain of four",
         [&] {
             Apply(handle, chain, vector(x), vector(y), vector(out), {3, 1});
         }},
        {"sum", [&] { Reduce(handle, Reduction::Sum, vector(x), scalar); }},
        {"max", [&] { Reduce(handle, Reduction::Max, vector(x), scalar); }},
        {"dot", [&] { Dot(handle, vector(x), vector(y), scalar); }},
        {"copy", [&] { CopyTensor(handle, vector(x), vector(out)); }},
        {"transpose",
         [&] {
             CopyTensor(handle, Tensor(x, {25, 40}).Permuted({1, 0}), Tensor(out, {40, 25}));
         }},
        {"CG update_p", [&] { cg::UpdateP(handle, out, x, y, 0.5F, kSize); }},
        {"CG update_x", [&] { cg::UpdateX(handle, out, directions.Data(), scalar, directions.Size(), kSize); }},
        {"CG part2", [&] { cg::Part2Async(handle, out, x, y, 1e-6F, scalar, 0, kSize, scalar + 1); }},
    };
    for (const auto& [name, work] : operations) {
        work();
        std::vector<double> bare_times, olc_times;
        for (int round = 0; round < 101; ++round) {
            bare_times.push_back(MicrosecondsEach(handle, bare));
            olc_times.push_back(MicrosecondsEach(handle, work));
        }
        olc::bench::Report(fmt::format("one call: {}, 1,000 floats", name), "cuLaunchKernel",
                           olc::bench::Median(bare_times), olc::bench::Median(olc_times), "us",
                           olc::bench::Within(1.2));
    }
} catch (const olc::Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}

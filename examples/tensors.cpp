// Views, fused entrywise operations, a transposing copy, and a kernel that uses the device headers.
#include <cstdio>
#include <numeric>
#include <vector>

#include <olc/buffer.hpp>
#include <olc/copy_tensor.hpp>
#include <olc/entrywise.hpp>
#include <olc/reduce.hpp>
#include <olc/source.hpp>

namespace ops = olc::ops;

constexpr const char* kLength = R"(
#include <olc/device/reduce.hpp>

extern "C" __global__ void length(const float* x, float* result) {
    namespace device = olc::device;
    const float value = x[device::thread_rank()];
    const float squares = device::block_sum(value * value);
    if (device::thread_rank() == 0) *result = device::sqrt(squares);
})";

constexpr const char* kClamp = R"(
struct Clamp {
    template <class T>
    __device__ T operator()(T x, T low, T high) const {
        return olc::device::min(olc::device::max(x, low), high);
    }
};)";

int main() try {
    const olc::Handle handle;
    std::vector<float> values(120);
    std::iota(values.begin(), values.end(), 0.0F);
    olc::Buffer<float> a(handle, values), b(handle, values), result(handle, 1);

    // The first 3 rows of two column-major matrices that have 10 rows and 12 columns.
    const auto x = ops::Matrix(a.Data(), 3, 12, 10), y = ops::Matrix(b.Data(), 3, 12, 10);
    ops::Apply(handle, "add", x, y, y);
    const auto chain = ops::Operator::Expression("max(a * (x - y) + b, 0)");
    ops::Apply(handle, chain, x, y, y, {0.5, 10});
    ops::Apply(handle, ops::Operator::Functor(kClamp, "Clamp"), y, y, {0, 6});
    const double sum = ops::Reduce(handle, ops::Reduction::Sum, y);

    const auto nchw = ops::Tensor(a.Data(), {2, 3, 4, 5});
    const auto nhwc = ops::Tensor(b.Data(), {2, 4, 5, 3});
    ops::CopyTensor(handle, nchw.Permuted({0, 2, 3, 1}), nhwc);

    olc::RegisterSource("length.hip", kLength);
    handle.LoadKernel("length.hip", "length").WithBlocks({3, 5}, 1)(b, result);

    const float second = b.ToVector()[1], norm = result.ToVector()[0];
    std::printf("sum %g; the first pixel's second channel %g; the first row's norm %g\n", sum, second, norm);
    return sum == 31.5 && second == 20 && norm > 106 && norm < 107 ? 0 : 1;
} catch (const olc::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}

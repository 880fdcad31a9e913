// Kernels that call the device headers as an app's would. T is the type under test.
#include <olc/device/array.hpp>
#include <olc/device/atomic.hpp>
#include <olc/device/limits.hpp>
#include <olc/device/math.hpp>
#include <olc/device/reduce.hpp>

namespace d = olc::device;

#ifndef WIDTH
#define WIDTH d::wave_width
#endif

/// Results are checked one function at a time elsewhere; this one shows that all of them compile for each target.
extern "C" __global__ void every_function(const T* in, T* out) {
    const T x = in[0], y = in[1];
    const d::array<T, 31> results = {d::abs(x),
                                     d::round(x),
                                     d::ceil(x),
                                     d::floor(x),
                                     d::sqrt(x),
                                     d::rsqrt(x),
                                     d::exp(x),
                                     d::expm1(x),
                                     d::log(x),
                                     d::log1p(x),
                                     d::cos(x),
                                     d::sin(x),
                                     d::tan(x),
                                     d::acos(x),
                                     d::asin(x),
                                     d::atan(x),
                                     d::cosh(x),
                                     d::sinh(x),
                                     d::tanh(x),
                                     d::acosh(x),
                                     d::asinh(x),
                                     d::atanh(x),
                                     d::erf(x),
                                     d::erfinv(x),
                                     d::min(x, y),
                                     d::max(x, y),
                                     d::mod(x, y),
                                     d::pow(x, y),
                                     d::isfinite(x) ? x : y,
                                     d::isinf(x) ? x : y,
                                     d::isnan(x) ? x : y};
    for (const T& result : results) *out++ = result;
}

extern "C" __global__ void limits(T* out) {
    using of = d::limits<T>;
    const d::array<T, 5> values = {of::min(), of::max(), of::lowest(), of::epsilon(), of::infinity()};
    for (int index = 0; index < values.size(); ++index) out[index] = values[index];
}

extern "C" __global__ void reverse(d::array<T, 3> values, T* out) {
    for (const T* value = values.end(); value != values.data();) *out++ = *--value;
}

extern "C" __global__ void count(T* counters, unsigned counter_count, T* before) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    before[thread] = d::atomic_add(counters + thread % counter_count, T(1.0f));
}

/// AMD's way for half, which an NVIDIA GPU would otherwise never run.
extern "C" __global__ void count_by_swap(__half* counters, unsigned counter_count, __half* before) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    before[thread] = d::detail::atomic_add_by_swap(counters + thread % counter_count, __half(1.0f));
}

/// Each thread stores what it was given. The calls follow each other with no barrier.
extern "C" __global__ void sums(const T* in, d::array<T, 4>* out) {
    const T value = in[d::thread_rank()];
    out[d::thread_rank()] = {d::wave_sum<WIDTH>(value), d::block_sum<WIDTH>(value),
                             d::block_reduce<WIDTH>(value, d::minimum()), d::block_sum<WIDTH>(d::abs(value))};
}

/// A run of threads. Joining two is not commutative, and goes wrong unless the second follows the first directly.
struct Run {
    unsigned short first = 0, last = 0, unbroken = 1;
};

extern "C" __global__ void runs(d::array<Run, 2>* out) {
    const auto join = [](Run left, Run right) {
        return Run{left.first, right.last, left.unbroken && right.unbroken && left.last + 1 == right.first};
    };
    const unsigned short rank = d::thread_rank();
    out[rank] = {d::wave_reduce<WIDTH>(Run{rank, rank}, join), d::block_reduce<WIDTH>(Run{rank, rank}, join)};
}

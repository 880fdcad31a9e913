// x += the sum over j < count of alpha[j] * p[j]. A thread takes OLC_WIDTH elements of type OLC_TYPE.
#include <olc/ops/arguments.hpp>
#include <olc/ops/packet.hpp>

namespace olc::kernels {

using T = OLC_TYPE;
using index = unsigned long long;

template <int Width, bool Aligned>
__device__ __forceinline__ void update(T* x, const T* const* __restrict__ p, const T* __restrict__ alpha,
                                       unsigned count, index first) {
    packet<T, Width> sum = {}, solution;
    solution.template load<Aligned>(x + first);
#pragma unroll 4
    for (unsigned j = 0; j < count; ++j) {
        packet<T, Width> direction;
        direction.template load<Aligned>(p[j] + first);
#pragma unroll
        for (int lane = 0; lane < Width; ++lane) sum.values[lane] += alpha[j] * direction.values[lane];
    }
#pragma unroll
    for (int lane = 0; lane < Width; ++lane) solution.values[lane] += sum.values[lane];
    solution.template store<Aligned>(x + first);
}

extern "C" __global__ void __launch_bounds__(block_size)
    olc_cg_update_x(T* x, const T* const* __restrict__ p, const T* __restrict__ alpha, unsigned count, index size) {
    // The host cannot see the pointers in p, so the choice of loads is made here.
    index address_bits = reinterpret_cast<index>(x);
    for (unsigned j = 0; j < count; ++j) address_bits |= reinterpret_cast<index>(p[j]);
    const bool aligned = address_bits % (OLC_WIDTH * sizeof(T)) == 0;

    constexpr index tile = block_size * OLC_WIDTH;
    for (index start = blockIdx.x * tile; start < size; start += gridDim.x * tile) {
        const index first = start + threadIdx.x * OLC_WIDTH;
        if (first + OLC_WIDTH > size) {
            for (index element = first; element < size; ++element) update<1, false>(x, p, alpha, count, element);
        } else if (aligned) {
            update<OLC_WIDTH, true>(x, p, alpha, count, first);
        } else {
            update<OLC_WIDTH, false>(x, p, alpha, count, first);
        }
    }
}

}  // namespace olc::kernels

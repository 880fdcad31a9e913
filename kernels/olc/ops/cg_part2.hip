// a -= alpha * c, and each block's sum of b * a * a. OLC_SWEEP: the arguments of sweep<>, for the operands a, b and c.
#include <olc/device/reduce.hpp>
#include <olc/ops/sweep.hpp>

namespace olc::kernels {

using plan = sweep<OLC_SWEEP>;
using T = plan::element;

extern "C" __global__ void __launch_bounds__(block_size)
    olc_cg_part2(operands memory, plan::shape points, T* sums, T alpha, T* alpha_slot) {
    if (blockIdx.x == 0 && threadIdx.x == 0) *alpha_slot = alpha;
    T sum = 0;
    plan::run<access::update>(memory, points, [&](auto& values) {
        auto& [a, b, c] = values.values;
        a -= alpha * c;
        sum += b * a * a;
    });
    sum = device::block_sum(sum);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

}  // namespace olc::kernels

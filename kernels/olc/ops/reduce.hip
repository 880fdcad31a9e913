// Leaves one result for each block. No atomic operation takes part, so the order of the arithmetic is fixed.
//
// OLC_SWEEP      the arguments of sweep<>; two operands are multiplied first
// OLC_OPERATOR   plus, minimum or maximum
#include <olc/device/reduce.hpp>
#include <olc/ops/sweep.hpp>

namespace olc::kernels {

using plan = sweep<OLC_SWEEP>;
using Total = device::wide_t<plan::element>;

__device__ inline Total identity(device::plus) { return 0; }
__device__ inline Total identity(device::minimum) { return device::limits<Total>::infinity(); }
__device__ inline Total identity(device::maximum) { return -device::limits<Total>::infinity(); }

extern "C" __global__ void __launch_bounds__(block_size)
    olc_reduce(operands memory, plan::shape points, Total* results) {
    const device::OLC_OPERATOR op{};
    Total total = identity(op);
    plan::run<access::read>(memory, points, [&](const auto& values) {
        Total term = device::widen(values[0]);
        if constexpr (plan::operand_count == 2) term *= device::widen(values[1]);
        total = op(total, term);
    });
    total = device::block_reduce(total, op);
    if (threadIdx.x == 0) results[blockIdx.x] = total;
}

}  // namespace olc::kernels

// Copies in the output's order. OLC_SWEEP: the arguments of sweep<>.
#include <olc/ops/sweep.hpp>

namespace olc::kernels {

using plan = sweep<OLC_SWEEP>;

extern "C" __global__ void __launch_bounds__(block_size) olc_copy(operands memory, plan::shape points) {
    plan::run<access::write>(memory, points, [](auto& values) { values[0] = values[1]; });
}

}  // namespace olc::kernels

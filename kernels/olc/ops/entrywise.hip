// Stores a function of one or two inputs and some scalars.
//
// OLC_SWEEP       the arguments of sweep<>
// OLC_SCALARS     how many scalars follow the inputs in the call
// OLC_EXPRESSION  the function's value, in terms of OLC_PARAMETERS; or
// OLC_FUNCTOR     the function's type, from a source that then includes this file
#include <olc/device/math.hpp>
#include <olc/ops/sweep.hpp>

#ifdef OLC_EXPRESSION
// In this namespace, a plain exp or max is the library's.
namespace olc::device {
struct expression {
    template <class T>
    __device__ __forceinline__ T operator()(OLC_PARAMETERS) const {
        return (OLC_EXPRESSION);
    }
};
}  // namespace olc::device
using olc_functor = olc::device::expression;
#else
using olc_functor = OLC_FUNCTOR;
#endif

namespace olc::kernels {

using plan = sweep<OLC_SWEEP>;
using T = plan::element;

/// Collects the functor's arguments one at a time, then calls it.
template <class... Arguments>
__device__ __forceinline__ auto call(const array<T, plan::operand_count>& values, const scalars& extra,
                                     Arguments... arguments) {
    constexpr int inputs = plan::operand_count - 1, next = sizeof...(Arguments);
    if constexpr (next < inputs) {
        return call(values, extra, arguments..., device::widen(values[1 + next]));
    } else if constexpr (next < inputs + OLC_SCALARS) {
        return call(values, extra, arguments..., device::wide_t<T>(extra.values[next - inputs]));
    } else {
        return device::wide_t<T>(olc_functor()(arguments...));
    }
}

extern "C" __global__ void __launch_bounds__(block_size)
    olc_entrywise(operands memory, plan::shape points, scalars extra) {
    plan::run<access::write>(memory, points, [&](auto& values) { values[0] = T(call(values, extra)); });
}

}  // namespace olc::kernels

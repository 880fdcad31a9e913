#include <climits>

#include <olc/fused_cg.hpp>

#include "src/ops/two_pass.hpp"

namespace olc::ops::cg {

template <class Real>
void UpdateP(const Handle& handle, Real* p, const IfReal<Real>* z, const IfReal<Real>* p_old, IfReal<Real> beta,
             std::size_t size) {
    if (size > 0 && (!p || !z || !p_old)) throw Error("p, z or p_old is a null pointer");
    Apply(handle, "axpy", Vector(p_old, size), Vector(z, size), Vector(p, size), {beta});
}

template <class Real>
void UpdateX(const Handle& handle, Real* x, const IfReal<Real>* const* p, const IfReal<Real>* alpha, std::size_t count,
             std::size_t size) {
    if (Shape(Shape::Use::Write, {{"x", Vector(x, size)}}).Empty() || count == 0) return;
    if (!p || !alpha) throw Error("p or alpha is a null pointer");
    if (count > INT_MAX) throw Error("the count of directions is over the limit of 2^31 - 1");
    const UpdateXClass kernel_class{Element::Of<Real>().type};
    const auto blocks = std::min(BlocksFor(size, kernels::block_size * kernel_class.Width()), kMaxBlocks);
    KernelFor(handle, "olc/ops/cg_update_x.hip", kernel_class, blocks)(x, p, alpha, static_cast<unsigned>(count),
                                                                       std::uint64_t{size});
}

template <class Real>
void Part2Async(const Handle& handle, Real* a, const IfReal<Real>* b, const IfReal<Real>* c, IfReal<Real> alpha,
                IfReal<Real>* alphas, std::size_t slot, std::size_t size, IfReal<Real>* sum) {
    if (!alphas) throw Error("alphas is a null pointer");
    const Sweep sweep(
        Shape(Shape::Use::Write, {{"a", Vector(a, size)}, {"b", Vector(b, size)}, {"c", Vector(c, size)}}),
        Sweep::Unaligned::KeepOrder);
    ReduceInTwoPasses(handle, sweep, Reduction::Sum, sum, [&](std::size_t blocks, Real* sums) {
        sweep.Launch(KernelFor(handle, "olc/ops/cg_part2.hip", Part2Class{sweep.Class()}, blocks), sums, alpha,
                     alphas + slot);
    });
}

template <class Real>
Real Part2(const Handle& handle, Real* a, const IfReal<Real>* b, const IfReal<Real>* c, IfReal<Real> alpha,
           IfReal<Real>* alphas, std::size_t slot, std::size_t size, const Combine& combine) {
    const Real sum =
        AwaitResult<Real>(handle, [&](Real* to) { Part2Async(handle, a, b, c, alpha, alphas, slot, size, to); });
    return combine ? static_cast<Real>(combine(sum)) : sum;
}

using std::size_t;
template void UpdateP(const Handle&, float*, const float*, const float*, float, size_t);
template void UpdateP(const Handle&, double*, const double*, const double*, double, size_t);
template void UpdateX(const Handle&, float*, const float* const*, const float*, size_t, size_t);
template void UpdateX(const Handle&, double*, const double* const*, const double*, size_t, size_t);
template float Part2(const Handle&, float*, const float*, const float*, float, float*, size_t, size_t, const Combine&);
template double Part2(const Handle&, double*, const double*, const double*, double, double*, size_t, size_t,
                      const Combine&);
template void Part2Async(const Handle&, float*, const float*, const float*, float, float*, size_t, size_t, float*);
template void Part2Async(const Handle&, double*, const double*, const double*, double, double*, size_t, size_t,
                         double*);

}  // namespace olc::ops::cg

#pragma once

#include <cstddef>
#include <functional>
#include <type_traits>

#include <olc/handle.hpp>

/// The vector steps of a conjugate gradient that keeps its last directions and adds them to x in batches.
/// Real is float or double. Each pointer is to memory that the device can reach, and each vector has `size` elements.
namespace olc::ops::cg {

template <class Real>
using IfReal = std::enable_if_t<std::is_same_v<Real, float> || std::is_same_v<Real, double>, Real>;

/// Turns this rank's sum into the sum over all ranks, for example with MPI_Allreduce.
using Combine = std::function<double(double)>;

/// Queues p = beta * p_old + z. `p` may be `p_old` or `z`.
template <class Real>
OLC_API void UpdateP(const Handle& handle, Real* p, const IfReal<Real>* z, const IfReal<Real>* p_old, IfReal<Real> beta,
                     std::size_t size);

/// Queues x += the sum over j < count of alpha[j] * p[j]. The arrays `p` and `alpha` are read on the device.
template <class Real>
OLC_API void UpdateX(const Handle& handle, Real* x, const IfReal<Real>* const* p, const IfReal<Real>* alpha,
                     std::size_t count, std::size_t size);

/// Does a -= alpha * c and alphas[slot] = alpha, waits, and returns the sum of b * a * a over the updated `a`.
/// `combine` is called once, on this thread, even if `size` is 0.
template <class Real>
OLC_API Real Part2(const Handle& handle, Real* a, const IfReal<Real>* b, const IfReal<Real>* c, IfReal<Real> alpha,
                   IfReal<Real>* alphas, std::size_t slot, std::size_t size, const Combine& combine = {});

/// Queues the same work and leaves this rank's sum at `sum`, where a GPU-aware all-reduce can take it.
template <class Real>
OLC_API void Part2Async(const Handle& handle, Real* a, const IfReal<Real>* b, const IfReal<Real>* c, IfReal<Real> alpha,
                        IfReal<Real>* alphas, std::size_t slot, std::size_t size, IfReal<Real>* sum);

}  // namespace olc::ops::cg

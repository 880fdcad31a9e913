#pragma once

#include <olc/handle.hpp>
#include <olc/view.hpp>

namespace olc::ops {

/// Queues a copy of each element of `from` to the same indices of `to`, on the handle's stream.
///
/// The views have the same extents and the same element type, which may be any. They must not overlap, unless they are
/// the same view. To transpose, pass a Permuted view.
OLC_API void CopyTensor(const Handle& handle, const ConstView& from, const View& to);

}  // namespace olc::ops

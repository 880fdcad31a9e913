#pragma once

#include <olc/handle.hpp>
#include <olc/view.hpp>

/// Reductions of half, float or double views to one number. Half accumulates in float. On one kind of GPU, the same
/// values in the same layout always give the same bits, wherever they lie in memory.
namespace olc::ops {

/// A NaN among the values gives NaN. No values give 0, infinity and minus infinity.
enum class Reduction : std::uint8_t { Sum, Min, Max };

/// Where a result goes, in memory that the device can reach: a float for half and float inputs, else a double.
struct Result {
    Result(float* address) : data(address), type(Type::Float) {}
    Result(double* address) : data(address), type(Type::Double) {}

    void* data;
    Type type;
};

/// These queue the work on the handle's stream and return.
OLC_API void Reduce(const Handle& handle, Reduction reduction, const ConstView& x, Result result);
OLC_API void Dot(const Handle& handle, const ConstView& x, const ConstView& y, Result result);

/// These wait for the handle's stream.
[[nodiscard]] OLC_API double Reduce(const Handle& handle, Reduction reduction, const ConstView& x);
[[nodiscard]] OLC_API double Dot(const Handle& handle, const ConstView& x, const ConstView& y);

}  // namespace olc::ops

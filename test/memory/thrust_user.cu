#include <thrust/functional.h>
#include <thrust/reverse.h>
#include <thrust/transform.h>

#include <olc/thrust.hpp>

#include "test/memory/thrust_user.hpp"

namespace olc::test {

ThrustResult UseThrust(const Handle& handle, std::size_t count) {
    ThrustVector<int> first(count, 7, ThrustAllocator<int>(handle));
    first.resize(count + 1, 3);
    ThrustVector<int> values = std::move(first);
    values.resize(count + 2);
    values.shrink_to_fit();

    const auto policy = ThrustPolicy(handle.GetStream());
    thrust::transform(policy, values.begin(), values.end(), values.begin(), values.begin(), thrust::plus<int>());
    thrust::reverse(policy, values.begin(), values.end());
    ThrustResult result{std::vector<int>(values.size()), handle.GetPool().Statistics().in_use};
    thrust::copy(values.begin(), values.end(), result.values.begin());
    return result;
}

}  // namespace olc::test

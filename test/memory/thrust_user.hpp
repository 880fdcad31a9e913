#pragma once

#include <vector>

#include <olc/handle.hpp>

namespace olc::test {

struct ThrustResult {
    std::vector<int> values;
    std::size_t bytes_in_use;
};

/// Makes a vector of `count` sevens, appends 3 and 0, doubles each and reverses them, all through the handle.
ThrustResult UseThrust(const Handle& handle, std::size_t count);

}  // namespace olc::test

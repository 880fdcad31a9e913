#pragma once

#include <functional>

#include "cache/lease.hpp"

namespace olc {

/// Calls `check`, and now and then renews `lease`, which must outlive the result.
inline std::function<void()> Renewing(cache::Lease& lease, std::function<void()> check) {
    using Clock = std::chrono::steady_clock;
    return [&lease, check = std::move(check), renewed = std::make_shared<Clock::time_point>(Clock::now())] {
        check();
        if (Clock::now() - *renewed < cache::kLeaseLifetime / 5) return;
        lease.Renew();
        *renewed = Clock::now();
    };
}

}  // namespace olc

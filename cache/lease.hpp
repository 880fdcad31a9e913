#pragma once

#include <chrono>
#include <memory>

namespace olc::cache {

/// A lease that is not renewed for this long passes to the next who asks.
inline constexpr std::chrono::seconds kLeaseLifetime{5};

/// The sole right to produce an entry. It only saves work: no result depends on it.
/// The base class stands for leave to go ahead with no such right, where none can be had.
class Lease {
public:
    Lease() = default;
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    virtual ~Lease() = default;

    virtual void Renew() {}
    /// No entry will come. Those who wait then go ahead all at once, not one after another.
    virtual void GiveUp() {}
};

/// Null while another holds the lease.
using LeaseAttempt = std::unique_ptr<Lease>;

}  // namespace olc::cache

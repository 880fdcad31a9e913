#pragma once

#include <mutex>

#include "cache/bundle.hpp"
#include "cache/local_store.hpp"
#include "cache/location.hpp"
#include "cache/remote_store.hpp"
#include "cache/segment_store.hpp"

namespace olc::cache {

/// Nearest first.
enum class Tier { Local, Bundle, Network, Remote };
inline constexpr std::array<std::string_view, 4> kHitCounters = {"local", "bundle", "network", "remote"};
inline constexpr std::string_view kMissCounter = "misses", kSavedCounter = "saved_us";

/// How far an operation goes: to what this machine holds, or over the network too.
enum class Reach { Machine, Cluster };

struct Hit {
    Entry entry;
    Tier tier;
};

struct CacheConfig {
    bool enabled = true;
    Placement placement;
    std::uint64_t max_size = std::uint64_t{2} << 30;
    std::vector<std::string> bundles{};
    std::optional<RemoteConfig> remote{};
};

/// All tiers as one. Its calls never throw: a failure is a miss and at most one warning. Thread-safe.
class BinaryCache {
public:
    /// `log` must outlive the cache.
    BinaryCache(const CacheConfig& config, const Logger& log);
    BinaryCache(const BinaryCache&) = delete;
    BinaryCache& operator=(const BinaryCache&) = delete;
    ~BinaryCache() { Flush(); }

    /// The nearest entry on this machine. A record may have more items elsewhere.
    std::optional<Hit> Get(const Key& key) { return std::move(GetHere({&key, 1}, false)[0]); }
    /// With Reach::Cluster, a record is the merge of all tiers, and hits from over the network are fetched together
    /// and copied to this machine.
    std::vector<std::optional<Hit>> Get(std::span<const Key> keys, Reach reach);
    /// Whether other processes will find them.
    bool Put(std::span<const Entry> entries, Reach reach);
    LeaseAttempt TryLease(const Key& key, Reach reach);
    /// The most recently used local results of that name.
    std::vector<Entry> Named(std::string_view name);

    void CountHit(Tier tier, std::chrono::microseconds saved);
    void CountMiss();
    /// Writes what is only noted in memory, and publishes to the network file system.
    void Flush();

    /// The parts, for administration. These throw, and are null where absent.
    const Location& GetLocation() const { return location_; }
    LocalStore* Local() { return local_.get(); }
    LocalStore* Frozen() { return frozen_.get(); }
    SegmentStore* Network() { return network_.get(); }
    RemoteStore* Remote() { return remote_.get(); }

private:
    std::vector<std::optional<Hit>> GetHere(std::span<const Key> keys, bool whole_records);
    template <class Work>
    bool Tolerate(const Work& work);

    SingleWarning warn_;
    Location location_;
    std::unique_ptr<LocalStore> local_, frozen_;
    std::vector<Bundle> bundles_;
    std::unique_ptr<SegmentStore> network_;
    std::unique_ptr<RemoteStore> remote_;
    std::once_flag leases_swept_;
};

}  // namespace olc::cache

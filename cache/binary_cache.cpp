#include "cache/binary_cache.hpp"

#include "cache/file_lease.hpp"
#include "cache/record.hpp"

namespace olc::cache {
namespace {

/// One process a machine asks the server, so the two leases are held together.
class BothLeases : public Lease {
public:
    BothLeases(LeaseAttempt machine, LeaseAttempt cluster) : leases_{std::move(machine), std::move(cluster)} {}

    void Renew() override {
        for (auto& lease : leases_) lease->Renew();
    }
    void GiveUp() override {
        for (auto& lease : leases_) lease->GiveUp();
    }

private:
    std::array<LeaseAttempt, 2> leases_;
};

bool IsRecord(const Hit& hit) { return hit.entry.GetLabel().kind == Kind::Record; }

/// Returns whether `entry` told anything new.
bool Add(std::optional<Hit>& hit, std::optional<Entry> entry, Tier tier) {
    if (entry && hit) entry = Combine(*entry, hit->entry);
    if (!entry || (hit && entry->Bytes() == hit->entry.Bytes())) return false;
    hit = {std::move(*entry), tier};
    return true;
}

}  // namespace

template <class Work>
bool BinaryCache::Tolerate(const Work& work) {
    try {
        work();
        return true;
    } catch (const std::exception& error) {
        warn_(std::string("carrying on without part of the cache: ") + error.what());
        return false;
    }
}

BinaryCache::BinaryCache(const CacheConfig& config, const Logger& log) : warn_(log) {
    if (!config.enabled) return;
    location_ = Locate(config.placement, warn_);
    if (location_.writable.empty()) {
        constexpr std::uint64_t kMaxSizeInMemory = 64 << 20;
        local_ = std::make_unique<LocalStore>(DatabaseFile::kInMemory, false, kMaxSizeInMemory, warn_);
    } else {
        local_ = std::make_unique<LocalStore>((location_.writable / DatabaseFile::kName).string(), false,
                                              config.max_size, warn_);
    }
    if (!location_.frozen_database.empty()) {
        frozen_ = std::make_unique<LocalStore>(location_.frozen_database.string(), true, 0, warn_);
    }
    for (const auto& path : config.bundles) Tolerate([&] { bundles_.emplace_back(path); });
    if (!location_.segments.empty()) network_ = std::make_unique<SegmentStore>(location_.segments, config.max_size);
    if (config.remote) remote_ = std::make_unique<RemoteStore>(*config.remote, log);
}

std::vector<std::optional<Hit>> BinaryCache::GetHere(std::span<const Key> keys, bool whole_records) {
    std::vector<std::optional<Hit>> hits(keys.size());
    if (!local_) return hits;
    Tolerate([&] {
        auto hit = hits.begin();
        for (auto& entry : local_->Get(keys, whole_records)) Add(*hit++, std::move(entry), Tier::Local);
    });
    for (std::size_t index = 0; index < keys.size(); ++index) {
        auto& hit = hits[index];
        const auto is_open = [&] { return !hit || (whole_records && IsRecord(*hit)); };
        if (frozen_ && is_open()) Tolerate([&] { Add(hit, frozen_->Get(keys[index]), Tier::Local); });
        for (const Bundle& bundle : bundles_) {
            if (is_open()) Tolerate([&] { Add(hit, bundle.Get(keys[index]), Tier::Bundle); });
        }
    }
    return hits;
}

std::vector<std::optional<Hit>> BinaryCache::Get(std::span<const Key> keys, Reach reach) {
    auto hits = GetHere(keys, reach == Reach::Cluster);
    if (reach == Reach::Machine) return hits;

    std::vector<Entry> fetched;
    const auto accept = [&](std::size_t index, std::optional<Entry> entry, Tier tier) {
        if (Add(hits[index], std::move(entry), tier)) fetched.push_back(hits[index]->entry);
    };
    const auto is_open = [&](std::size_t index) { return !hits[index] || IsRecord(*hits[index]); };
    std::vector<std::size_t> open;
    std::vector<Key> open_keys;
    for (std::size_t index = 0; index < keys.size(); ++index) {
        if (is_open(index) && network_) Tolerate([&] { accept(index, network_->Get(keys[index]), Tier::Network); });
        if (!is_open(index)) continue;
        open.push_back(index);
        open_keys.push_back(keys[index]);
    }
    if (remote_) {
        auto entries = remote_->Get(open_keys);
        for (std::size_t at = 0; at < open.size(); ++at) accept(open[at], std::move(entries[at]), Tier::Remote);
    }
    if (!fetched.empty()) Put(fetched, Reach::Machine);
    return hits;
}

bool BinaryCache::Put(std::span<const Entry> entries, Reach reach) {
    bool findable = local_ && Tolerate([&] { local_->Put(entries); }) && !location_.writable.empty();
    if (reach == Reach::Machine) return findable;
    if (network_) Tolerate([&] { network_->Put(entries); });
    if (remote_) findable |= remote_->Put(entries);
    return findable;
}

LeaseAttempt BinaryCache::TryLease(const Key& key, Reach reach) {
    auto machine = std::make_unique<Lease>();
    if (!location_.writable.empty()) {
        Tolerate([&] {
            std::call_once(leases_swept_, SweepFileLeases, location_.writable);
            machine = TryFileLease(location_.writable, key);
        });
    }
    if (!machine || !remote_ || reach == Reach::Machine) return machine;
    auto cluster = remote_->TryLease(key);
    if (!cluster) return nullptr;
    return std::make_unique<BothLeases>(std::move(machine), std::move(cluster));
}

std::vector<Entry> BinaryCache::Named(std::string_view name) {
    constexpr std::int64_t kLimit = 64;
    std::vector<Entry> entries;
    if (local_) Tolerate([&] { entries = local_->Named(name, kLimit); });
    return entries;
}

void BinaryCache::CountHit(Tier tier, std::chrono::microseconds saved) {
    if (!local_) return;
    local_->Count(kHitCounters[static_cast<std::size_t>(tier)], 1);
    // The cost may come from anyone's bundle, and must not overflow the sum.
    local_->Count(kSavedCounter, std::clamp<std::int64_t>(saved.count(), 0, 86'400'000'000));
}

void BinaryCache::CountMiss() {
    if (local_) local_->Count(kMissCounter, 1);
}

void BinaryCache::Flush() {
    if (local_) Tolerate([&] { local_->Flush(); });
    if (network_) Tolerate([&] { network_->Flush(); });
}

}  // namespace olc::cache

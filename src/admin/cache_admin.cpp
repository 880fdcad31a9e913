#include <charconv>
#include <limits>

#include <olc/cache_admin.hpp>

#include "cache/file_lease.hpp"
#include "src/admin/diagnosis.hpp"
#include "src/compile/lookup.hpp"

namespace olc {
namespace {

using cache::Entry;
using cache::Kind;

struct IdRange {
    std::int64_t first = 0, last = std::numeric_limits<std::int64_t>::max();
};

cache::EntryStream StreamOf(cache::LocalStore& store, std::size_t& damaged, IdRange ids = {}) {
    return
        [&store, &damaged, ids, page = cache::LocalStore::Page{.next_id = ids.first}, at = std::size_t{0}]() mutable {
            while (at == page.entries.size() && page.next_id && *page.next_id <= ids.last) {
                page = store.ReadPage(*page.next_id);
                damaged += page.damaged;
                at = 0;
            }
            return at < page.entries.size() ? std::optional(std::move(page.entries[at++])) : std::nullopt;
        };
}

bool IsProgram(const Entry& entry) { return entry.GetLabel().kind == Kind::Result; }

CachedProgram Summarize(const Entry& entry) {
    const auto& label = entry.GetLabel();
    return {ShortHex(entry.GetKey()), label.name, label.group, entry.Bytes().size(), label.cost};
}

std::uint64_t Drain(const cache::EntryStream& stream) {
    std::uint64_t count = 0;
    while (stream()) ++count;
    return count;
}

}  // namespace

class CacheAdmin::Impl {
public:
    explicit Impl(const CompilerOptions& options) : settings(options), cache(settings.cache, settings.log) {}

    cache::LocalStore& Local() {
        if (!cache.Local()) throw Error("the cache is turned off by OLC_DISABLE_CACHE");
        return *cache.Local();
    }

    /// Each entry of this host's database and of what the cache directory shares, once. Entries outside `ids` may
    /// be left out.
    void ForEach(const cache::EntryVisitor& visit, IdRange ids = {}) {
        std::size_t damaged = 0;
        std::vector streams{StreamOf(Local(), damaged, ids)};
        if (cache.Frozen()) streams.push_back(StreamOf(*cache.Frozen(), damaged, ids));
        if (cache.Network()) {
            for (auto& segment : cache.Network()->Segments()) streams.push_back(cache::StreamOf(segment, damaged));
        }
        cache::Merge(streams, visit);
    }

    const Settings settings;
    cache::BinaryCache cache;
};

CacheAdmin::CacheAdmin(const CompilerOptions& options) : impl_(std::make_unique<Impl>(options)) {}

CacheAdmin::~CacheAdmin() = default;

CacheStatistics CacheAdmin::Statistics() {
    const auto totals = impl_->Local().GetTotals();
    auto counters = impl_->Local().GetCounters();
    const auto counter = [&](std::string_view name) { return static_cast<std::uint64_t>(counters[std::string(name)]); };
    const auto& config = impl_->settings.cache;
    auto* network = impl_->cache.Network();
    CacheStatistics statistics{config.placement.directory.string(),
                               totals.results,
                               totals.file_size,
                               config.max_size,
                               network ? network->Size() : 0,
                               counter(cache::kHitCounters[0]),
                               counter(cache::kHitCounters[1]),
                               counter(cache::kHitCounters[2]),
                               counter(cache::kHitCounters[3]),
                               counter(cache::kMissCounter),
                               std::chrono::microseconds(counter(cache::kSavedCounter))};
    if (network || impl_->cache.Frozen()) {
        statistics.programs = 0;
        List([&](const CachedProgram&) { ++statistics.programs; });
    }
    return statistics;
}

void CacheAdmin::List(const std::function<void(const CachedProgram&)>& visit) {
    impl_->ForEach([&](const Entry& entry) {
        if (IsProgram(entry)) visit(Summarize(entry));
    });
}

CachedProgramDetails CacheAdmin::Show(const std::string& key) {
    const auto lowest = (key + std::string(16, '0')).substr(0, 16);
    std::uint64_t prefix = 0;
    if (key.empty() || std::from_chars(lowest.data(), lowest.data() + 16, prefix, 16).ptr != lowest.data() + 16) {
        throw Error(fmt::format("'{}' is not a key; `olc-cache list` shows them", key));
    }
    const std::uint64_t open_digits = key.size() < 16 ? ~std::uint64_t{0} >> (4 * key.size()) : 0;
    std::optional<Entry> match;
    impl_->ForEach(
        [&](const Entry& entry) {
            if (!IsProgram(entry) || !Hex(entry.GetKey()).starts_with(key)) return;
            if (match) throw Error(fmt::format("more than one key starts with {}", key));
            match = entry;
        },
        {static_cast<std::int64_t>(prefix >> 1), static_cast<std::int64_t>((prefix | open_digits) >> 1)});
    if (!match) throw Error(fmt::format("no cached program has the key {}", key));

    auto contents = Deserialize(match->Payload());
    contents.origin = Origin::LocalCache;
    contents.key = ShortHex(match->GetKey());
    CachedProgramDetails details{Summarize(*match), {}, CodeObject(std::move(contents))};
    for (auto& [what, value] : IngredientsOf(*match)) details.inputs.emplace_back(std::move(what), std::move(value));
    return details;
}

VerifyResult CacheAdmin::Verify() {
    std::size_t damaged = impl_->Local().CheckStructure() ? 0 : 1;
    if (auto* network = impl_->cache.Network()) damaged += network->Repair();
    std::uint64_t sound = Drain(StreamOf(impl_->Local(), damaged));
    if (auto* frozen = impl_->cache.Frozen()) sound += Drain(StreamOf(*frozen, damaged));
    if (auto* network = impl_->cache.Network()) {
        for (const auto& segment : network->Segments()) sound += segment->Count();
    }
    for (const auto& path : impl_->settings.cache.bundles) {
        sound += Drain(cache::StreamOf(std::make_shared<cache::Bundle>(path), damaged));
    }
    return {sound, damaged};
}

std::uint64_t CacheAdmin::Prune(std::optional<std::uint64_t> max_size, std::optional<std::chrono::seconds> max_age) {
    constexpr std::chrono::seconds kLongestAge = std::chrono::years(50);
    const auto size = max_size.value_or(impl_->settings.cache.max_size);
    const auto cutoff = std::chrono::system_clock::now() - std::min(max_age.value_or(kLongestAge), kLongestAge);
    auto evicted = impl_->Local().Prune(size, cutoff);
    if (auto* network = impl_->cache.Network()) evicted += network->Prune(size, cutoff);
    return evicted;
}

void CacheAdmin::Clear() {
    impl_->Local().Clear();
    if (auto* network = impl_->cache.Network()) network->Clear();
    const auto& location = impl_->cache.GetLocation();
    if (!location.writable.empty()) cache::SweepFileLeases(location.writable);
    if (auto* frozen = impl_->cache.Frozen()) frozen->Clear();
}

std::uint64_t CacheAdmin::Export(const std::string& path, const std::vector<std::string>& targets) {
    const std::vector<TargetProperties> devices(targets.begin(), targets.end());
    const auto wanted = [&](const Entry& entry) {
        if (entry.GetLabel().kind == Kind::Scratch) return false;
        return devices.empty() ||
               std::ranges::any_of(devices, [code = TargetProperties(entry.GetLabel().group)](const auto& device) {
                   return device.Name() == code.Name() ? device.Refined(code).has_value() : device.Runs(code);
               });
    };
    cache::BundleWriter writer(path);
    std::uint64_t programs = 0;
    impl_->ForEach([&](const Entry& entry) {
        if (!wanted(entry)) return;
        writer.Add(entry.WithoutCost());
        programs += IsProgram(entry) ? 1 : 0;
    });
    writer.Seal();
    return programs;
}

std::uint64_t CacheAdmin::Import(const std::string& path) {
    constexpr std::size_t kBytesAtOnce = 2 << 20;
    const auto bundle = std::make_shared<cache::Bundle>(path);
    if (const auto size = fs::file_size(path); size > impl_->settings.cache.max_size) {
        throw Error(fmt::format("{} takes {} bytes, more than the cache may; raise OLC_CACHE_MAX_SIZE", path, size));
    }
    std::vector<Entry> batch;
    std::size_t batch_bytes = 0, damaged = 0;
    auto* network = impl_->cache.Network();
    const auto store = [&] {
        network ? network->Put(batch) : impl_->Local().Put(batch);
        batch.clear();
        batch_bytes = 0;
    };
    std::uint64_t programs = 0;
    for (const auto stream = cache::StreamOf(bundle, damaged); auto entry = stream();) {
        if (entry->GetLabel().kind == Kind::Scratch) continue;
        programs += IsProgram(*entry) ? 1 : 0;
        batch_bytes += entry->Bytes().size();
        batch.push_back(std::move(*entry));
        if (batch_bytes >= kBytesAtOnce) store();
    }
    store();
    if (network) network->Flush();
    if (damaged > 0)
        throw Error(
            fmt::format("{} holds {} damaged entries; its {} sound programs were imported", path, damaged, programs));
    return programs;
}

std::vector<Finding> CacheAdmin::Diagnose() { return olc::Diagnose(impl_->settings, impl_->cache); }

}  // namespace olc

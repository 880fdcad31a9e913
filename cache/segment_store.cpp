#include "cache/segment_store.hpp"

#include <algorithm>
#include <numeric>

#include <fcntl.h>

#include "cache/record.hpp"

namespace olc::cache {
namespace {

using namespace std::chrono_literals;

constexpr const char* kSuffix = ".olc-segment";
constexpr std::size_t kMaxPendingBytes = 8 << 20, kMaxSmallSegments = 12, kMaxOpenSegments = 256;
constexpr auto kMaxPendingAge = 2s, kListingLifetime = 1s;

std::chrono::system_clock::time_point ModifiedAt(const FileStamp& stamp) {
    return std::chrono::system_clock::time_point(std::chrono::nanoseconds(stamp.modified_ns));
}

void RemoveIfOlder(const fs::path& path, std::chrono::seconds age) {
    const auto stamp = FileStamp::Of(path.string());
    if (stamp && ModifiedAt(*stamp) < std::chrono::system_clock::now() - age) RemoveFile(path);
}

/// Asks other hosts not to start the same merge. It only saves work: nobody waits for it, and nothing breaks if it is
/// missed or left behind.
class MergeNotice {
public:
    explicit MergeNotice(const fs::path& directory) : path_(directory / "olc-merging") {
        RemoveIfOlder(path_, 30s);
        posted_ = static_cast<bool>(File::TryOpen(path_.string(), O_WRONLY | O_CREAT | O_EXCL));
    }
    MergeNotice(const MergeNotice&) = delete;
    MergeNotice& operator=(const MergeNotice&) = delete;
    ~MergeNotice() {
        if (posted_) RemoveFile(path_);
    }

    bool IsOurs() const { return posted_; }

private:
    fs::path path_;
    bool posted_;
};

}  // namespace

fs::path SegmentStore::NewSegmentPath() const { return directory_ / (RandomHex() + kSuffix); }

/// False if a listed segment was merged away before it could be opened.
bool SegmentStore::TryRefresh() {
    bool complete = true;
    std::vector<Segment> current;
    for (const auto& path : ListDirectory(directory_)) {
        if (path.native().ends_with(BundleWriter::kUnsealedSuffix)) RemoveIfOlder(path, 1h);
        if (!path.native().ends_with(kSuffix)) continue;
        // A burst of ranks must not use up the app's descriptors; merges soon bring the number down.
        if (current.size() == kMaxOpenSegments) break;
        const auto known = std::ranges::find(segments_, path, [](const Segment& s) { return s.bundle->Path(); });
        if (known != segments_.end()) {
            current.push_back(*known);
            continue;
        }
        try {
            current.push_back({std::make_shared<Bundle>(path), FileStamp::Of(path.string()).value_or(FileStamp{})});
        } catch (const FormatError&) {
            RemoveFile(path);
            ++removed_as_damaged_;
        } catch (const SystemError& error) {
            complete = complete && error.Code() != ENOENT && error.Code() != ESTALE;
        } catch (const Error&) {
            continue;  // a newer olc's
        }
    }
    segments_ = std::move(current);
    return complete;
}

void SegmentStore::Refresh() {
    for (int attempt = 0; attempt < 3 && !TryRefresh(); ++attempt) continue;
    listed_at_ = std::chrono::steady_clock::now();
}

std::optional<Entry> SegmentStore::Search(const Key& key, bool& troubled) {
    std::optional<Entry> best;
    for (Segment& segment : segments_) {
        try {
            auto entry = segment.bundle->Get(key);
            if (!entry) continue;
            if (!std::exchange(segment.touched, true))
                ::utimensat(AT_FDCWD, segment.bundle->Path().c_str(), nullptr, 0);
            best = best ? Combine(*entry, *best) : std::move(*entry);
            if (best->GetLabel().kind == Kind::Result) break;
        } catch (const Error&) {
            troubled = true;
        }
    }
    return best;
}

std::optional<Entry> SegmentStore::Get(const Key& key) {
    const std::scoped_lock lock(mutex_);
    bool troubled = false;
    auto entry = Search(key, troubled);
    if (entry && entry->GetLabel().kind != Kind::Record) return entry;
    if (!troubled && std::chrono::steady_clock::now() - listed_at_ < kListingLifetime) return entry;
    Refresh();
    return Search(key, troubled);
}

void SegmentStore::Put(std::span<const Entry> entries) {
    const std::scoped_lock lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (pending_.empty()) pending_since_ = now;
    for (const Entry& entry : entries) {
        pending_bytes_ += entry.Bytes().size();
        const auto [held, is_new] = pending_.try_emplace(IdOf(entry.GetKey()), entry);
        if (!is_new) held->second = Combine(held->second, entry);
    }
    if (pending_bytes_ >= kMaxPendingBytes || now - pending_since_ >= kMaxPendingAge) Publish();
}

void SegmentStore::Flush() {
    const std::scoped_lock lock(mutex_);
    Publish();
}

void SegmentStore::Publish() {
    if (pending_.empty()) return;
    auto entries = std::exchange(pending_, {});
    pending_bytes_ = 0;

    // The nodes of one job all compile the same programs, and only the first need publish them.
    Refresh();
    std::erase_if(entries, [this](const auto& pending) {
        bool troubled = false;
        const auto published = Search(pending.second.GetKey(), troubled);
        return published && (published->GetLabel().kind == Kind::Result ||
                             Combine(*published, pending.second).Bytes() == published->Bytes());
    });
    if (entries.empty()) return;

    MakePrivateDirectories(directory_);
    BundleWriter writer(NewSegmentPath());
    for (const auto& [id, entry] : entries) writer.Add(entry);
    writer.Seal();
    Refresh();
    Compact();
    Evict(max_size_, {});
}

// Merges the smallest segments with those of their own order of size, so each byte is rewritten only a few times.
// Segments stop growing near a sixteenth of the cap, since eviction takes them whole.
void SegmentStore::Compact() {
    auto small = segments_;
    std::erase_if(small, [&](const Segment& segment) { return segment.stamp.size > max_size_ / 16; });
    if (small.size() <= kMaxSmallSegments) return;
    const MergeNotice notice(directory_);
    if (!notice.IsOurs() && small.size() < kMaxOpenSegments / 2) return;
    std::ranges::sort(small, {}, [](const Segment& segment) { return segment.stamp.size; });
    std::uint64_t total = 0;
    std::size_t count = 0;
    while (count < small.size() && total <= max_size_ / 16 &&
           (count < kMaxSmallSegments / 2 || small[count].stamp.size <= total)) {
        total += small[count++].stamp.size;
    }
    try {
        Replace(std::span(small).first(count));
    } catch (const SystemError& error) {
        if (error.Code() != ESTALE && error.Code() != ENOENT) throw;  // else another host merged them first
    }
}

void SegmentStore::Replace(std::span<const Segment> inputs) {
    std::size_t damaged = 0;
    std::vector<EntryStream> streams;
    for (const Segment& input : inputs) streams.push_back(StreamOf(input.bundle, damaged));
    BundleWriter writer(NewSegmentPath());
    Merge(streams, [&](const Entry& entry) { writer.Add(entry); });
    writer.Seal();
    for (const Segment& input : inputs) RemoveFile(input.bundle->Path());
    Refresh();
}

std::size_t SegmentStore::Evict(std::uint64_t max_size, std::chrono::system_clock::time_point cutoff) {
    std::uint64_t total = 0;
    for (const Segment& segment : segments_) total += segment.stamp.size;
    if (total <= max_size && cutoff == decltype(cutoff){}) return 0;
    for (Segment& segment : segments_)
        segment.stamp = FileStamp::Of(segment.bundle->Path().string()).value_or(segment.stamp);
    std::ranges::sort(segments_, std::greater(), [](const Segment& segment) { return segment.stamp.modified_ns; });
    std::size_t evicted = 0;
    while (!segments_.empty() && (total > max_size || ModifiedAt(segments_.back().stamp) < cutoff)) {
        total -= std::min(total, segments_.back().stamp.size);
        evicted += segments_.back().bundle->Count();
        RemoveFile(segments_.back().bundle->Path());
        segments_.pop_back();
    }
    return evicted;
}

std::vector<std::shared_ptr<const Bundle>> SegmentStore::Segments() {
    const std::scoped_lock lock(mutex_);
    Refresh();
    std::vector<std::shared_ptr<const Bundle>> bundles(segments_.size());
    std::ranges::transform(segments_, bundles.begin(), &Segment::bundle);
    return bundles;
}

std::size_t SegmentStore::Repair() {
    const std::scoped_lock lock(mutex_);
    Refresh();
    std::size_t total = 0;
    for (const Segment& segment : std::vector(segments_)) {
        std::size_t damaged = 0;
        for (const auto stream = StreamOf(segment.bundle, damaged); stream();) continue;
        if (damaged > 0) Replace({&segment, 1});
        total += damaged;
    }
    return total + std::exchange(removed_as_damaged_, 0);
}

std::size_t SegmentStore::Prune(std::uint64_t max_size, std::chrono::system_clock::time_point cutoff) {
    const std::scoped_lock lock(mutex_);
    Refresh();
    return Evict(max_size, cutoff);
}

void SegmentStore::Clear() {
    while (Prune(0, {}) > 0) continue;
}

std::uint64_t SegmentStore::Size() {
    const std::scoped_lock lock(mutex_);
    Refresh();
    return std::transform_reduce(segments_.begin(), segments_.end(), std::uint64_t{0}, std::plus(),
                                 [](const Segment& segment) { return segment.stamp.size; });
}

}  // namespace olc::cache

#pragma once

#include <map>
#include <mutex>

#include "cache/bundle.hpp"

namespace olc::cache {

/// The tier on a network file system: a directory of bundles, each written once and published by rename.
///
/// No step needs a lock. A merge deletes its inputs only after its output is published, so two hosts that merge at
/// once leave duplicates, which the next merge removes, and never a gap. Thread-safe.
class SegmentStore {
public:
    static constexpr const char* kDirectoryName = "segments";

    SegmentStore(fs::path directory, std::uint64_t max_size) : directory_(std::move(directory)), max_size_(max_size) {}

    std::optional<Entry> Get(const Key& key);
    /// Gathers entries, and publishes them once they are many or have waited a while.
    void Put(std::span<const Entry> entries);
    void Flush();

    /// The segments as they are now.
    std::vector<std::shared_ptr<const Bundle>> Segments();
    /// Rewrites those that hold damage. Returns how many entries and files were damaged.
    std::size_t Repair();
    /// Removes whole segments, least recently used first. Returns how many entries went.
    std::size_t Prune(std::uint64_t max_size, std::chrono::system_clock::time_point cutoff);
    void Clear();
    std::uint64_t Size();

private:
    struct Segment {
        std::shared_ptr<const Bundle> bundle;
        FileStamp stamp;
        bool touched = false;
    };

    void Refresh();
    bool TryRefresh();
    std::optional<Entry> Search(const Key& key, bool& troubled);
    void Publish();
    void Compact();
    void Replace(std::span<const Segment> inputs);
    std::size_t Evict(std::uint64_t max_size, std::chrono::system_clock::time_point cutoff);
    fs::path NewSegmentPath() const;

    const fs::path directory_;
    const std::uint64_t max_size_;
    std::mutex mutex_;
    std::vector<Segment> segments_;
    std::size_t removed_as_damaged_ = 0;
    std::chrono::steady_clock::time_point listed_at_, pending_since_;
    std::map<std::int64_t, Entry> pending_;  ///< by IdOf
    std::size_t pending_bytes_ = 0;
};

}  // namespace olc::cache

#pragma once

#include <map>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "cache/database_file.hpp"
#include "cache/entry.hpp"
#include "support/logger.hpp"

namespace olc::cache {

using Counters = std::map<std::string, std::int64_t, std::less<>>;

/// Entries in SQLite under a size cap, least recently used out first. Thread-safe. Throws where the file is unusable.
class LocalStore {
public:
    struct Totals {
        std::uint64_t results = 0, entries = 0, file_size = 0;
    };
    struct Page {
        std::vector<Entry> entries;
        std::optional<std::int64_t> next_id;
        std::size_t damaged = 0;
    };

    LocalStore(const std::string& path, bool frozen, std::uint64_t max_size, SingleWarning& warn);

    /// A hit is only noted in memory; the next write, or Flush, carries the note.
    /// Without `latest`, a record may be an earlier state of itself.
    std::vector<std::optional<Entry>> Get(std::span<const Key> keys, bool latest = false);
    std::optional<Entry> Get(const Key& key, bool latest = false) { return std::move(Get({&key, 1}, latest)[0]); }
    void Put(std::span<const Entry> entries);
    void Count(std::string_view counter, std::int64_t amount);
    void Flush();

    /// Some entries from `first_id` on, in key order. Damaged ones are dropped. No lock is held between pages.
    Page ReadPage(std::int64_t first_id);
    /// The most recently used results of that name.
    std::vector<Entry> Named(std::string_view name, std::int64_t limit);
    Totals GetTotals();
    Counters GetCounters();
    /// Checks SQLite's own structure; a damaged file starts afresh. Returns whether it was sound.
    bool CheckStructure();
    /// Evicts down to `max_size`, and all last used before `cutoff`. Returns how many went.
    std::size_t Prune(std::uint64_t max_size, std::chrono::system_clock::time_point cutoff);
    void Clear();
    const std::string& Path() const { return file_.Path(); }

private:
    std::optional<Entry> Peek(const Key& key);
    std::optional<Entry> Checked(const Key& key, std::optional<std::string> bytes);
    void Drop(std::span<const std::int64_t> ids);
    void WriteNotes(Database& database);

    const bool frozen_;
    const std::uint64_t max_size_;
    SingleWarning& warn_;
    DatabaseFile file_, unlocked_file_;
    std::mutex notes_mutex_;
    std::unordered_map<std::int64_t, std::int64_t> last_used_;
    Counters counted_;
};

}  // namespace olc::cache

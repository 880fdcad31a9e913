#include "cache/local_store.hpp"

#include <algorithm>
#include <limits>

#include "cache/record.hpp"

namespace olc::cache {
namespace {

constexpr std::size_t kPageBytes = 1 << 20;

std::int64_t Microseconds(std::chrono::system_clock::time_point time = std::chrono::system_clock::now()) {
    return std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count();
}

std::uint64_t BytesInUse(Database& database) {
    return database.Scalar(
        "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, "
        "pragma_freelist_count, pragma_page_size");
}

std::optional<std::string> Select(Database& database, const Key& key) {
    auto row = database.Select("SELECT bytes FROM entries WHERE id = ?", IdOf(key));
    return row.Step() ? std::optional(row.Bytes(0)) : std::nullopt;
}

std::optional<std::string> Select(DatabaseFile& file, const Key& key) {
    std::optional<std::string> bytes;
    file.Use([&](Database& database) { bytes = Select(database, key); });
    return bytes;
}

std::optional<Entry> Verified(std::optional<std::string> bytes, const Key& key) {
    return bytes ? Entry::Parse(std::move(*bytes), key) : std::nullopt;
}

void Store(Database& database, const Entry& entry) {
    const auto id = IdOf(entry.GetKey());
    database.Run("REPLACE INTO entries VALUES(?, ?)", id, Blob{entry.Bytes()});
    database.Run("REPLACE INTO usage VALUES(?, ?, ?, ?, ?)", id, static_cast<std::int64_t>(entry.GetLabel().kind),
                 entry.GetLabel().name, static_cast<std::int64_t>(entry.Bytes().size()), Microseconds());
}

void Erase(Database& database, std::int64_t id) {
    database.Run("DELETE FROM entries WHERE id = ?", id);
    database.Run("DELETE FROM usage WHERE id = ?", id);
}

/// Evicts up to `limit` entries, oldest first, while there is an excess or they are older than `cutoff`.
std::size_t Evict(Database& database, std::uint64_t max_size, std::int64_t cutoff, std::size_t limit) {
    std::size_t evicted = 0;
    while (evicted < limit) {
        auto excess = static_cast<std::int64_t>(std::max(BytesInUse(database), max_size) - max_size);
        std::vector<std::int64_t> victims;
        for (auto oldest = database.Select("SELECT id, size, last_used FROM usage ORDER BY last_used");
             evicted + victims.size() < limit && oldest.Step() && (excess > 0 || oldest.Integer(2) < cutoff);) {
            victims.push_back(oldest.Integer(0));
            // An entry can take up to twice its size in pages; going by that never evicts too much.
            excess -= 2 * oldest.Integer(1);
        }
        if (victims.empty()) break;
        std::ranges::sort(victims);  // in the order of the pages, so that each is written once
        for (const auto id : victims) Erase(database, id);
        evicted += victims.size();
    }
    // At once, because SQLite searches its whole list of free pages for each page that it moves.
    if (database.Scalar("PRAGMA freelist_count") > 0) database.Run("PRAGMA incremental_vacuum");
    return evicted;
}

}  // namespace

LocalStore::LocalStore(const std::string& path, bool frozen, std::uint64_t max_size, SingleWarning& warn)
    : frozen_(frozen),
      max_size_(max_size),
      warn_(warn),
      file_(path, frozen, std::ref(warn)),
      unlocked_file_(path, true, nullptr) {}

// Taking SQLite's lock is a third of a hit's time, and makes readers and writers wait for each other. So the first
// look takes none. It may see old or half-written pages, but an entry that passes its checksum is right for its key
// whenever it was written; anything else is settled by a second look, under the lock. Links and records can be
// outdated: a link is always read under the lock, and a record when its reader asks for the latest.
std::optional<Entry> LocalStore::Peek(const Key& key) {
    if (frozen_ || Path() == DatabaseFile::kInMemory) return std::nullopt;
    try {
        auto entry = Verified(Select(unlocked_file_, key), key);
        if (entry && entry->GetLabel().kind == Kind::Link) entry.reset();
        return entry;
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::optional<Entry> LocalStore::Checked(const Key& key, std::optional<std::string> bytes) {
    if (!bytes) return std::nullopt;
    auto entry = Verified(std::move(bytes), key);
    if (!entry) {
        warn_("dropped a damaged entry from " + Path());
        Drop(std::array{IdOf(key)});
    } else if (entry->GetLabel().kind != Kind::Link) {
        unlocked_file_.Close();  // the pages that it holds are out of date
    }
    return entry;
}

std::vector<std::optional<Entry>> LocalStore::Get(std::span<const Key> keys, bool latest) {
    std::vector<std::optional<Entry>> entries(keys.size());
    std::vector<std::pair<std::size_t, std::optional<std::string>>> unsure;
    for (std::size_t index = 0; index < keys.size(); ++index) {
        const auto& entry = entries[index] = Peek(keys[index]);
        if (!entry || (latest && entry->GetLabel().kind == Kind::Record)) unsure.emplace_back(index, std::nullopt);
    }
    if (!unsure.empty()) {
        // Taking the lock costs far more than a miss does, so all share one. After an error the connection is closed.
        file_.Use([&](Database& database) {
            if (unsure.size() > 1) database.Run("BEGIN");
            for (auto& [index, bytes] : unsure) bytes = Select(database, keys[index]);
            if (unsure.size() > 1) database.Run("COMMIT");
        });
    }
    for (auto& [index, bytes] : unsure) entries[index] = Checked(keys[index], std::move(bytes));

    const std::scoped_lock lock(notes_mutex_);
    for (const auto& entry : entries) {
        if (entry) last_used_[IdOf(entry->GetKey())] = Microseconds();
    }
    return entries;
}

void LocalStore::Clear() {
    file_.Remove();
    unlocked_file_.Close();
}

void LocalStore::Put(std::span<const Entry> entries) {
    file_.Use([&](Database& database) {
        database.Transact([&] {
            WriteNotes(database);
            for (const Entry& entry : entries) {
                // What can never fit must not push all else out first.
                if (entry.Bytes().size() > max_size_ / 2) continue;
                const auto held = Verified(Select(database, entry.GetKey()), entry.GetKey());
                held ? Store(database, Combine(*held, entry)) : Store(database, entry);
            }
            Evict(database, max_size_, 0, std::numeric_limits<std::size_t>::max());
        });
    });
}

void LocalStore::Drop(std::span<const std::int64_t> ids) {
    if (frozen_ || ids.empty()) return;
    file_.Use([&](Database& database) {
        database.Transact([&] {
            for (const auto id : ids) Erase(database, id);
        });
    });
}

void LocalStore::Count(std::string_view counter, std::int64_t amount) {
    const std::scoped_lock lock(notes_mutex_);
    const auto known = counted_.find(counter);
    (known != counted_.end() ? known->second : counted_[std::string(counter)]) += amount;
}

void LocalStore::WriteNotes(Database& database) {
    std::unique_lock lock(notes_mutex_);
    const auto last_used = std::exchange(last_used_, {});
    const auto counted = std::exchange(counted_, {});
    lock.unlock();
    for (const auto& [id, time] : last_used) database.Run("UPDATE usage SET last_used = ? WHERE id = ?", time, id);
    for (const auto& [name, amount] : counted) {
        database.Run("INSERT INTO counters VALUES(?1, ?2) ON CONFLICT DO UPDATE SET value = value + ?2", name, amount);
    }
}

void LocalStore::Flush() {
    if (const std::scoped_lock lock(notes_mutex_); frozen_ || (last_used_.empty() && counted_.empty())) return;
    file_.Use([&](Database& database) { database.Transact([&] { WriteNotes(database); }); });
}

LocalStore::Page LocalStore::ReadPage(std::int64_t first_id) {
    Page page;
    std::vector<std::int64_t> damaged;
    file_.Use([&](Database& database) {
        page = {};
        std::size_t bytes = 0;
        for (auto row = database.Select("SELECT id, bytes FROM entries WHERE id >= ? ORDER BY id", first_id);
             row.Step();) {
            const auto id = row.Integer(0);
            if (bytes >= kPageBytes && id > first_id) {
                page.next_id = id;
                break;
            }
            if (auto entry = Entry::Parse(row.Bytes(1)); entry && IdOf(entry->GetKey()) == id) {
                bytes += entry->Bytes().size();
                page.entries.push_back(std::move(*entry));
            } else {
                damaged.push_back(id);
            }
        }
    });
    Drop(damaged);
    page.damaged = damaged.size();
    return page;
}

std::vector<Entry> LocalStore::Named(std::string_view name, std::int64_t limit) {
    std::vector<Entry> entries;
    file_.Use([&](Database& database) {
        for (auto row = database.Select("SELECT bytes FROM entries WHERE id IN (SELECT id FROM usage WHERE name = ? "
                                        "AND kind = 0 ORDER BY last_used DESC LIMIT ?)",
                                        name, limit);
             row.Step();) {
            if (auto entry = Entry::Parse(row.Bytes(0))) entries.push_back(std::move(*entry));
        }
    });
    return entries;
}

LocalStore::Totals LocalStore::GetTotals() {
    Totals totals;
    file_.Use([&](Database& database) {
        totals.results = database.Scalar("SELECT count(*) FROM usage WHERE kind = 0");
        totals.entries = database.Scalar("SELECT count(*) FROM usage");
        totals.file_size = database.Scalar("PRAGMA page_count") * database.Scalar("PRAGMA page_size");
    });
    return totals;
}

Counters LocalStore::GetCounters() {
    Counters counters;
    file_.Use([&](Database& database) {
        for (auto row = database.Select("SELECT name, value FROM counters"); row.Step();) {
            counters[row.Bytes(0)] = row.Integer(1);
        }
    });
    return counters;
}

bool LocalStore::CheckStructure() {
    int attempts = 0;
    file_.Use([&](Database& database) {
        ++attempts;
        auto verdict = database.Select("PRAGMA quick_check(1)");
        if (verdict.Step() && verdict.Bytes(0) != "ok") throw SqliteError("its pages disagree", SQLITE_CORRUPT);
    });
    return attempts == 1;
}

std::size_t LocalStore::Prune(std::uint64_t max_size, std::chrono::system_clock::time_point cutoff) {
    // Each transaction takes about a second, and lets running apps write in between.
    constexpr std::size_t kEntriesAtOnce = 32768;
    std::size_t total = 0;
    for (std::size_t evicted = kEntriesAtOnce; evicted >= kEntriesAtOnce; total += evicted) {
        file_.Use([&](Database& database) {
            database.Transact([&] { evicted = Evict(database, max_size, Microseconds(cutoff), kEntriesAtOnce); });
        });
    }
    return total;
}

}  // namespace olc::cache

#include "cache/database_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "cache/entry.hpp"
#include "support/file.hpp"
#include "support/fork_guard.hpp"
#include "support/paths.hpp"

namespace olc::cache {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t kApplicationId = 0x4f4c4343;  // "OLCC"

// Usage has its own table so that recording a hit does not rewrite the entry.
constexpr const char* kTables = R"(
    CREATE TABLE entries(id INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
    CREATE TABLE usage(id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, name TEXT NOT NULL, size INTEGER NOT NULL,
                       last_used INTEGER NOT NULL);
    CREATE INDEX usage_by_age ON usage(last_used);
    CREATE INDEX usage_by_name ON usage(name);
    CREATE TABLE counters(name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
)";

bool IsDamage(const SqliteError& error, const std::string& path) {
    // A damaged header can claim that a writable file is not.
    if (error.ExtendedCode() == SQLITE_READONLY) return ::access(path.c_str(), W_OK) == 0;
    // Our statements are fixed and valid, so a plain error or a broken constraint means that the tables are not ours.
    const int code = error.Code();
    return code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR || code == SQLITE_CONSTRAINT;
}

}  // namespace

DatabaseFile::DatabaseFile(std::string path, bool frozen, std::function<void(std::string_view)> on_repair)
    : path_(std::move(path)), frozen_(frozen), on_repair_(std::move(on_repair)) {}

DatabaseFile::~DatabaseFile() { Close(); }

void DatabaseFile::Close() {
    const std::scoped_lock lock(mutex_);
    const ForkGuard guard;
    database_.reset();
}

void DatabaseFile::Open() {
    database_.reset();
    if (!frozen_) MakePrivateDirectories(fs::path(path_).parent_path());
    database_ = std::make_unique<Database>(path_, frozen_);
    database_->SetPatience(lock_seems_stuck_ ? 2ms : 3s);
    // No fsync: a killed process leaves a whole file, and after a power cut the checksums find any damage.
    // Each statement's undo log would otherwise go to a file in TMPDIR, at six writes an entry.
    database_->RunScript(
        "PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = OFF;"
        "PRAGMA cache_size = -4096; PRAGMA cell_size_check = ON");
    CheckFormat();
}

void DatabaseFile::CheckFormat() {
    Database& database = *database_;
    if (!frozen_ && database.Scalar("PRAGMA user_version") == 0) {
        database.RunScript("PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL");
        database.Transact([&] {
            if (database.Scalar("PRAGMA user_version") != 0) return;
            database.RunScript(fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {}", kTables,
                                           kApplicationId, kFormatVersion)
                                   .c_str());
        });
    }
    const auto version = database.Scalar("PRAGMA user_version");
    if (version > kFormatVersion && database.Scalar("PRAGMA application_id") == kApplicationId) {
        throw Error(fmt::format("{} was written by a newer olc (format {}) and is left untouched", path_, version));
    }
    if (version < 1 || version > kFormatVersion) throw SqliteError("not an olc cache", SQLITE_NOTADB);
    // The tables are the same. The mark keeps an older olc from dropping the new entries as damaged.
    if (!frozen_ && version < kFormatVersion) {
        database.RunScript(fmt::format("PRAGMA user_version = {}", kFormatVersion).c_str());
    }
}

bool DatabaseFile::Unlink() const {
    return path_ == kInMemory || (RemoveFile(path_ + "-journal") && RemoveFile(path_));
}

void DatabaseFile::Use(const std::function<void(Database&)>& work) {
    const std::scoped_lock lock(mutex_);
    const ForkGuard guard;
    for (bool may_retry = true;; may_retry = false) {
        try {
            // A connection to a replaced file would take the new file's journal for its own.
            if (!database_ || (!frozen_ && database_->HasMoved())) Open();
            work(*database_);
            if (std::exchange(lock_seems_stuck_, false)) database_->SetPatience(3s);
            return;
        } catch (const SqliteError& error) {
            const bool moved = database_ && database_->HasMoved();
            database_.reset();
            // A stopped process can hold its lock for ever. That costs one wait, not one for each kernel.
            lock_seems_stuck_ = error.Code() == SQLITE_BUSY;
            if (frozen_ || !may_retry || !(moved || IsDamage(error, path_))) {
                throw Error(fmt::format("cannot use {}: {}", path_, error.what()));
            }
            if (moved) continue;
            Unlink();
            on_repair_(fmt::format("{} was damaged ({}) and starts afresh", path_, error.what()));
        } catch (...) {
            database_.reset();
            throw;
        }
    }
}

void DatabaseFile::Remove() {
    Use([this](Database&) {
        if (!Unlink()) throw SystemError("cannot remove " + path_);
    });
}

}  // namespace olc::cache

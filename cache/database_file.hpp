#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "cache/sqlite.hpp"

namespace olc::cache {

/// The cache's SQLite file: opens it on demand, gives it its tables and replaces it when it is damaged. Thread-safe.
///
/// It uses a rollback journal, not WAL. WAL maps an index file, whose truncation kills every reader with SIGBUS;
/// it cannot be read on a full disk; and before SQLite 3.51.3 a checkpoint can race a write.
class DatabaseFile {
public:
    static constexpr const char* kName = "olc.sqlite";
    static constexpr const char* kInMemory = ":memory:";

    /// `on_repair` is told whenever a damaged file is replaced.
    DatabaseFile(std::string path, bool frozen, std::function<void(std::string_view)> on_repair);
    DatabaseFile(const DatabaseFile&) = delete;
    DatabaseFile& operator=(const DatabaseFile&) = delete;
    ~DatabaseFile();

    /// Runs `work`, and once more on a fresh database if it meets damage. Throws what no repair can mend.
    void Use(const std::function<void(Database&)>& work);
    /// The next use opens the file anew.
    void Close();
    /// Deletes the file, unless a newer olc wrote it.
    void Remove();

    const std::string& Path() const { return path_; }

private:
    void Open();
    void CheckFormat();
    bool Unlink() const;

    const std::string path_;
    const bool frozen_;
    const std::function<void(std::string_view)> on_repair_;
    std::mutex mutex_;
    std::unique_ptr<Database> database_;
    bool lock_seems_stuck_ = false;
};

}  // namespace olc::cache

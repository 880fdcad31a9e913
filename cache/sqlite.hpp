#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include <sqlite3.h>

#include <olc/error.hpp>

namespace olc::cache {

class SqliteError : public Error {
public:
    SqliteError(const std::string& message, int extended_code) : Error(message), code_(extended_code) {}
    int Code() const { return code_ & 0xff; }
    int ExtendedCode() const { return code_; }

private:
    int code_;
};

struct Blob {
    std::string_view bytes;
};

/// One run of a prepared statement. Its locks go when it does. Bound text must outlive it.
class Query {
public:
    explicit Query(sqlite3_stmt* statement) : statement_(statement, sqlite3_reset) {}

    void Bind(int index, std::int64_t value);
    void Bind(int index, std::string_view text);
    void Bind(int index, Blob blob);
    /// Moves to the next row, if there is one.
    bool Step();
    std::int64_t Integer(int column) const;
    std::string Bytes(int column) const;

private:
    void Check(int code) const;
    std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> statement_;
};

/// A connection and its prepared statements. Not thread-safe.
class Database {
public:
    /// A frozen database is read without locks and never written.
    Database(const std::string& path, bool frozen);

    /// `sql` must be a literal: its address finds the statement prepared earlier.
    template <class... Values>
    Query Select(const char* sql, const Values&... values) {
        Query query(Prepare(sql));
        [[maybe_unused]] int index = 0;
        (query.Bind(++index, values), ...);
        return query;
    }
    template <class... Values>
    void Run(const char* sql, const Values&... values) {
        for (auto query = Select(sql, values...); query.Step();) continue;
    }
    std::int64_t Scalar(const char* sql);
    void RunScript(const char* sql);

    template <class Work>
    void Transact(const Work& work) {
        Run("BEGIN IMMEDIATE");
        try {
            work();
            Run("COMMIT");
        } catch (...) {
            sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
            throw;
        }
    }

    /// Whether the path now leads to another file, or to none.
    bool HasMoved() const;
    /// How long to wait for each lock of another process.
    void SetPatience(std::chrono::milliseconds patience) { patience_ = patience; }

private:
    sqlite3_stmt* Prepare(const char* sql);
    static int WaitForLock(void* self, int attempts);

    std::chrono::milliseconds patience_{};
    std::chrono::steady_clock::time_point waiting_since_;
    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> connection_{nullptr, sqlite3_close};
    std::unordered_map<const char*, std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>> statements_;
};

}  // namespace olc::cache

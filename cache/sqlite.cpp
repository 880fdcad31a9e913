#include "cache/sqlite.hpp"

#include <algorithm>
#include <thread>

#include "support/text.hpp"

namespace olc::cache {
namespace {

[[noreturn]] void Fail(sqlite3* connection) {
    throw SqliteError(sqlite3_errmsg(connection), sqlite3_extended_errcode(connection));
}

std::string FrozenUri(const std::string& path) {
    return "file:" + ReplaceAll(ReplaceAll(ReplaceAll(path, "%", "%25"), "?", "%3f"), "#", "%23") + "?immutable=1";
}

}  // namespace

void Query::Check(int code) const {
    if (code != SQLITE_OK) Fail(sqlite3_db_handle(statement_.get()));
}

void Query::Bind(int index, std::int64_t value) { Check(sqlite3_bind_int64(statement_.get(), index, value)); }

void Query::Bind(int index, std::string_view text) {
    Check(sqlite3_bind_text64(statement_.get(), index, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Query::Bind(int index, Blob blob) {
    Check(sqlite3_bind_blob64(statement_.get(), index, blob.bytes.data(), blob.bytes.size(), SQLITE_STATIC));
}

bool Query::Step() {
    const int code = sqlite3_step(statement_.get());
    if (code != SQLITE_ROW && code != SQLITE_DONE) Check(code);
    return code == SQLITE_ROW;
}

std::int64_t Query::Integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string Query::Bytes(int column) const {
    const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
    return start ? std::string(start, sqlite3_column_bytes(statement_.get(), column)) : std::string();
}

Database::Database(const std::string& path, bool frozen) {
    const int mode = frozen ? SQLITE_OPEN_READONLY | SQLITE_OPEN_URI : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    sqlite3* connection = nullptr;
    const int code =
        sqlite3_open_v2((frozen ? FrozenUri(path) : path).c_str(), &connection, mode | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(connection);
    if (code != SQLITE_OK) Fail(connection);
    sqlite3_busy_handler(connection, WaitForLock, this);
}

// SQLite's own handler soon sleeps 100 ms at a time, while a transaction here takes a thousandth of that.
int Database::WaitForLock(void* self, int attempts) {
    auto& database = *static_cast<Database*>(self);
    const auto now = std::chrono::steady_clock::now();
    if (attempts == 0) database.waiting_since_ = now;
    if (now - database.waiting_since_ >= database.patience_) return 0;
    std::this_thread::sleep_for(std::chrono::microseconds(50 * std::min(attempts + 1, 40)));
    return 1;
}

sqlite3_stmt* Database::Prepare(const char* sql) {
    if (const auto known = statements_.find(sql); known != statements_.end()) return known->second.get();
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr) != SQLITE_OK) Fail(connection_.get());
    statements_.try_emplace(sql, statement, sqlite3_finalize);
    return statement;
}

std::int64_t Database::Scalar(const char* sql) {
    auto query = Select(sql);
    return query.Step() ? query.Integer(0) : 0;
}

void Database::RunScript(const char* sql) {
    if (sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr) != SQLITE_OK) Fail(connection_.get());
}

bool Database::HasMoved() const {
    int moved = 0;
    sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved != 0;
}

}  // namespace olc::cache

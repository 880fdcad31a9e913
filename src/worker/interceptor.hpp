#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "src/action/protocol.hpp"

namespace olc::worker {

/// Where a file call leads.
struct Route {
    enum class Kind {
        File,    ///< to `path`, on disk
        Folder,  ///< no file, but said to be a directory, so that clang goes on to try the full name of a header in it
        Nothing,
    } kind;
    std::string path{};
};

/// While one lives, the compiler's file calls outside the worker's own directory are answered by the library.
/// Thread-safe. There is at most one at a time.
class Interceptor {
public:
    /// Sees each call first, with open's flags or O_PATH for one that only inspects. Empty leaves the call be.
    using Rule = std::function<std::optional<Route>(Interceptor&, std::string_view path, int flags)>;

    /// What the compiler is told that its directory is. Relative paths lead to the app's.
    static constexpr const char* kWorkingDirectory = "/.olc/work";

    /// `shown_directory` replaces kWorkingDirectory unless it is empty.
    explicit Interceptor(Rule rule, const std::string& shown_directory = "");
    Interceptor(const Interceptor&) = delete;
    Interceptor& operator=(const Interceptor&) = delete;
    ~Interceptor();

    /// Null while there is none.
    static Interceptor* Current() { return current_; }
    Route Direct(const char* path, int flags);
    const std::string& ShownDirectory() const { return shown_directory_; }
    bool SawReads() const { return saw_reads_; }
    /// Whether it wrote other than temporary files, or used a path whose meaning depends on the process.
    bool NeedsApp() const { return needs_app_; }
    void NoteClock() { read_clock_ = true; }
    bool ReadClock() const { return read_clock_; }
    /// What ctime has told the compiler.
    void NoteTimeText(const char* text);
    /// Whether `output` has that date or time as a string.
    bool HoldsTime(std::string_view output);

    /// For a rule: whether `path` is the worker's or the kernel's, and what the library has there.
    bool IsLocal(std::string_view path) const;
    Route Ask(const std::string& path);

private:
    void Keep(protocol::Answer answer);

    // The C library's calls have no other way to find it.
    static inline std::atomic<Interceptor*> current_ = nullptr;

    const Rule rule_;
    const std::string directory_, shown_directory_;
    std::mutex mutex_;
    std::unordered_map<std::string, std::string> copies_;  ///< for each path that was answered; empty where absent
    std::vector<std::string> passing_copies_;
    std::vector<std::string> time_texts_;
    std::atomic<bool> read_clock_ = false, saw_reads_ = false, needs_app_ = false;
};

}  // namespace olc::worker

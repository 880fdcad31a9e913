#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <olc/code_object.hpp>
#include <olc/options.hpp>

namespace olc {

struct CacheStatistics {
    std::string directory;
    std::uint64_t programs = 0, size = 0, max_size = 0;
    std::uint64_t network_size = 0;  ///< of the files that all hosts share
    std::uint64_t local_hits = 0, bundle_hits = 0, network_hits = 0, remote_hits = 0, misses = 0;
    std::chrono::microseconds time_saved{};
};

struct CachedProgram {
    std::string key, source, target;
    std::uint64_t size = 0;
    std::chrono::microseconds compile_time{};
};

struct CachedProgramDetails {
    CachedProgram program;
    /// What went into it, as (what, value): target, options, compiler, the source and each header.
    std::vector<std::pair<std::string, std::string>> inputs;
    CodeObject code;
};

struct VerifyResult {
    std::uint64_t sound = 0, damaged = 0;
};

/// One line of a diagnosis.
struct Finding {
    enum class State { Good, Absent, Bad };
    std::string subject;
    State state;
    std::string detail;
};

/// Inspects and maintains the cache that a Compiler with the same options uses. Unlike a Compiler, it throws when the
/// cache cannot be used. It is safe beside running apps, but is itself not thread-safe.
class OLC_API CacheAdmin {
public:
    explicit CacheAdmin(const CompilerOptions& options = {});
    ~CacheAdmin();

    CacheStatistics Statistics();
    /// In key order.
    void List(const std::function<void(const CachedProgram&)>& visit);
    /// `key` may be shortened, as long as it stays unique.
    CachedProgramDetails Show(const std::string& key);
    /// Reads all entries, those of the bundles in use too, and removes the damaged ones where it may.
    VerifyResult Verify();
    /// Evicts down to `max_size` or the cap, and all that has been unused for `max_age`. Returns how many entries went.
    std::uint64_t Prune(std::optional<std::uint64_t> max_size = {}, std::optional<std::chrono::seconds> max_age = {});
    /// Removes olc's own files and no others.
    void Clear();
    /// Writes a sealed bundle of all programs, or of those that a device of one of `targets` runs. Returns their
    /// number.
    std::uint64_t Export(const std::string& path, const std::vector<std::string>& targets = {});
    /// Returns the number of programs in the bundle. If some are damaged, it takes the others and then throws.
    std::uint64_t Import(const std::string& path);
    /// The compilers, the cache's place, the bundles and the server.
    std::vector<Finding> Diagnose();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace olc

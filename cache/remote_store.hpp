#pragma once

#include <atomic>
#include <mutex>

#include "cache/entry.hpp"
#include "cache/lease.hpp"
#include "cache/redis_client.hpp"
#include "support/logger.hpp"

namespace olc::cache {

struct RemoteConfig {
    RedisAddress address;
    std::string secret{};
    bool read_only = false;
    std::chrono::milliseconds retry_after = std::chrono::seconds(30);
};

/// What the server stores: the entry, then its HMAC-SHA256, which is zero without a secret.
/// An entry holds its key, so the signature covers both.
std::string SignEntry(const Entry& entry, std::string_view secret);
/// Empty unless `value` is a whole entry for `key` and, given a secret, signed with it.
std::optional<Entry> OpenSignedEntry(std::string value, const Key& key, std::string_view secret);

/// The tier on a Redis or Valkey server. It never throws: after a failure it warns once and stands aside for a
/// while. Thread-safe.
class RemoteStore {
public:
    RemoteStore(RemoteConfig config, const Logger& log);

    std::vector<std::optional<Entry>> Get(std::span<const Key> keys);
    /// Whether the server took them.
    bool Put(std::span<const Entry> entries);
    LeaseAttempt TryLease(const Key& key);
    /// Why the server cannot be used, or nothing.
    std::optional<std::string> Probe();

private:
    class RemoteLease;
    enum class Access { Read, Write };

    /// Empty on failure.
    std::vector<RedisReply> Run(Access access, std::span<const RedisCommand> commands);
    std::string NameOf(const Key& key, std::string_view role) const;

    const RemoteConfig config_;
    const std::string scope_;
    SingleWarning warn_;
    std::mutex mutex_;
    RedisClient client_;
    std::chrono::steady_clock::time_point reads_resume_at_, writes_resume_at_;
};

}  // namespace olc::cache

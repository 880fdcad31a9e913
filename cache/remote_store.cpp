#include "cache/remote_store.hpp"

#include <algorithm>

#include <openssl/crypto.h>

namespace olc::cache {
namespace {

constexpr std::size_t kPipelineDepth = 512;
constexpr const char* kGivenUp = "given up";

// Each script acts only while the lease is still the caller's: it may have expired and passed on.
constexpr const char* kRewriteLease =
    "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) end";
constexpr const char* kDeleteLease = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end";

std::string LeaseMilliseconds() { return std::to_string(std::chrono::milliseconds(kLeaseLifetime).count()); }

int ShardOf(const Key& key) { return key[0]; }

}  // namespace

std::string SignEntry(const Entry& entry, std::string_view secret) {
    const Digest signature = secret.empty() ? Digest{} : HmacSha256(secret, entry.Bytes());
    return entry.Bytes() + std::string(BytesOf(signature));
}

std::optional<Entry> OpenSignedEntry(std::string value, const Key& key, std::string_view secret) {
    if (value.size() < sizeof(Digest)) return std::nullopt;
    const auto signature = LoadAt<Digest>(value, value.size() - sizeof(Digest));
    value.resize(value.size() - sizeof(Digest));
    if (!secret.empty() && CRYPTO_memcmp(signature.data(), HmacSha256(secret, value).data(), sizeof(Digest)) != 0) {
        return std::nullopt;
    }
    return Entry::Parse(std::move(value), key);
}

class RemoteStore::RemoteLease : public Lease {
public:
    RemoteLease(RemoteStore& store, const Key& key, std::string token)
        : store_(store), shard_(ShardOf(key)), name_(store.NameOf(key, "lease")), token_(std::move(token)) {}
    ~RemoteLease() override { Evaluate(kDeleteLease, ""); }

    void Renew() override { Evaluate(kRewriteLease, token_); }
    void GiveUp() override { Evaluate(kRewriteLease, kGivenUp); }

private:
    void Evaluate(const char* script, const std::string& value) {
        const RedisCommand command{shard_, {"EVAL", script, "1", name_, token_, value, LeaseMilliseconds()}};
        store_.Run(Access::Write, {&command, 1});
    }

    RemoteStore& store_;
    int shard_;
    std::string name_, token_;
};

// Each secret has its own names, so that groups that share a server do not overwrite each other's entries.
RemoteStore::RemoteStore(RemoteConfig config, const Logger& log)
    : config_(std::move(config)),
      scope_(config_.secret.empty() ? "open" : Hex(HmacSha256(config_.secret, "scope")).substr(0, 4)),
      warn_(log),
      client_(config_.address) {}

// The braces make a cluster place a key by its shard alone, so one redirect teaches where the whole shard lives.
std::string RemoteStore::NameOf(const Key& key, std::string_view role) const {
    return fmt::format("olc:{}:{}:{}:{{{}}}:{}", kFormatVersion, scope_, role, ShardOf(key), Hex(key));
}

std::vector<RedisReply> RemoteStore::Run(Access access, std::span<const RedisCommand> commands) {
    const std::scoped_lock lock(mutex_);
    const auto now = std::chrono::steady_clock::now;
    auto& resume_at = access == Access::Read ? reads_resume_at_ : writes_resume_at_;
    if (now() < std::max(reads_resume_at_, resume_at) || (access == Access::Write && config_.read_only)) return {};
    std::string reason;
    try {
        auto replies = client_.Run(commands);
        // A value of another type under one of our names spoils that entry only.
        const auto failure = std::ranges::find_if(replies, [](const RedisReply& reply) {
            return reply.type == RedisReply::Type::Failure && !reply.text.starts_with("WRONGTYPE");
        });
        if (failure == replies.end()) return replies;
        reason = failure->text;
        resume_at = now() + config_.retry_after;  // a full or read-only server still serves hits
    } catch (const Error& error) {
        reason = error.what();
        reads_resume_at_ = now() + config_.retry_after;
    }
    warn_(fmt::format("carrying on without the remote cache at {} for now: {}", config_.address.Endpoint(), reason));
    return {};
}

std::vector<std::optional<Entry>> RemoteStore::Get(std::span<const Key> keys) {
    std::vector<std::optional<Entry>> entries(keys.size());
    for (std::size_t first = 0; first < keys.size(); first += kPipelineDepth) {
        std::vector<RedisCommand> commands;
        for (const Key& key : keys.subspan(first, std::min(kPipelineDepth, keys.size() - first))) {
            commands.push_back({ShardOf(key), {"GET", NameOf(key, "entry")}});
        }
        std::size_t index = first;
        for (RedisReply& reply : Run(Access::Read, commands)) {
            if (reply.type == RedisReply::Type::Value) {
                entries[index] = OpenSignedEntry(std::move(reply.text), keys[index], config_.secret);
                if (!entries[index]) warn_("ignored a damaged or wrongly signed entry in the remote cache");
            }
            ++index;
        }
    }
    return entries;
}

bool RemoteStore::Put(std::span<const Entry> entries) {
    std::vector<RedisCommand> commands;
    for (const Entry& entry : entries) {
        const Key& key = entry.GetKey();
        commands.push_back({ShardOf(key), {"SET", NameOf(key, "entry"), SignEntry(entry, config_.secret)}});
    }
    return !Run(Access::Write, commands).empty();
}

LeaseAttempt RemoteStore::TryLease(const Key& key) {
    const auto name = NameOf(key, "lease");
    auto token = RandomHex();
    const RedisCommand commands[] = {{ShardOf(key), {"SET", name, token, "NX", "PX", LeaseMilliseconds()}},
                                     {ShardOf(key), {"GET", name}}};
    const auto replies = Run(Access::Write, commands);
    if (replies.empty() || replies[1].type == RedisReply::Type::Failure || replies[1].text == kGivenUp) {
        return std::make_unique<Lease>();
    }
    if (replies[1].text != token) return nullptr;
    return std::make_unique<RemoteLease>(*this, key, std::move(token));
}

std::optional<std::string> RemoteStore::Probe() {
    const std::scoped_lock lock(mutex_);
    try {
        const RedisCommand command{ShardOf({}), {"GET", NameOf({}, "entry")}};
        const auto reply = client_.Run({&command, 1})[0];
        if (reply.type == RedisReply::Type::Failure) return reply.text;
        return std::nullopt;
    } catch (const Error& error) {
        return error.what();
    }
}

}  // namespace olc::cache

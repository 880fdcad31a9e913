#include "cache/redis_client.hpp"

#include <chrono>
#include <numeric>

#include <fcntl.h>
#include <hiredis/hiredis.h>
#include <poll.h>
#include <sys/socket.h>

#include "cache/entry.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace olc::cache {
namespace {

using Clock = std::chrono::steady_clock;

// An exchange may take this long, plus the time that its bytes need at the lowest rate still worth waiting for.
constexpr std::chrono::seconds kTimeout{1};
constexpr std::chrono::nanoseconds kTimePerByte{500};
constexpr std::size_t kMaxReplySize = kMaxEntrySize + 1024;
constexpr int kMaxRedirects = 5;

class ConnectionClosed : public Error {
public:
    ConnectionClosed() : Error("the connection was closed") {}
};

std::string Encode(const std::vector<std::string>& words) {
    std::vector<const char*> starts;
    std::vector<std::size_t> sizes;
    for (const auto& word : words) {
        starts.push_back(word.data());
        sizes.push_back(word.size());
    }
    char* encoded = nullptr;
    const auto size = redisFormatCommandArgv(&encoded, static_cast<int>(words.size()), starts.data(), sizes.data());
    if (size < 0) throw std::bad_alloc();
    const std::unique_ptr<char, decltype(&redisFreeCommand)> owner(encoded, redisFreeCommand);
    return {encoded, static_cast<std::size_t>(size)};
}

RedisReply Decode(const redisReply& reply) {
    if (reply.type == REDIS_REPLY_NIL) return {};
    return {reply.type == REDIS_REPLY_ERROR ? RedisReply::Type::Failure : RedisReply::Type::Value,
            reply.str ? std::string(reply.str, reply.len) : std::string()};
}

}  // namespace

/// hiredis connects, encodes and parses. The bytes move here, because its own writes can raise SIGPIPE in the app and
/// its time-outs restart with each byte.
class RedisClient::Connection {
public:
    explicit Connection(const RedisAddress& address)
        : context_(redisConnectWithTimeout(address.host.c_str(), address.port, {kTimeout.count(), 0}), redisFree) {
        if (!context_) throw std::bad_alloc();
        if (context_->err) throw Error(context_->errstr);
        context_->fd = AboveStandardDescriptors(context_->fd);
        ::fcntl(context_->fd, F_SETFD, FD_CLOEXEC);
        if (!address.password.empty()) {
            const auto login = address.user.empty() ? Encode({"AUTH", address.password})
                                                    : Encode({"AUTH", address.user, address.password});
            // The server's own words could repeat the password.
            if (Exchange(login, 1)[0].type != RedisReply::Type::Value) throw Error("the credentials were refused");
        }
        if (address.database != 0) {
            const auto reply = Exchange(Encode({"SELECT", std::to_string(address.database)}), 1)[0];
            if (reply.type != RedisReply::Type::Value) throw Error(reply.text);
        }
    }

    std::vector<RedisReply> Exchange(std::string_view request, std::size_t reply_count) {
        std::vector<RedisReply> replies;
        std::size_t unparsed = 0;
        std::string buffer(std::size_t{64} << 10, '\0');
        for (auto deadline = Clock::now() + kTimeout; replies.size() < reply_count;) {
            Wait(request.empty() ? POLLIN : POLLIN | POLLOUT, std::min(deadline, Clock::now() + kTimeout));
            const auto sent = request.empty() ? 0 : Moved(::send(Socket(), request.data(), request.size(), kFlags));
            const auto received = Moved(::recv(Socket(), buffer.data(), buffer.size(), kFlags));
            request.remove_prefix(sent);
            deadline += kTimePerByte * (sent + received);
            if ((unparsed += received) > kMaxReplySize) throw Error("a reply is over the size limit");
            redisReaderFeed(context_->reader, buffer.data(), received);
            while (replies.size() < reply_count) {
                void* parsed = nullptr;
                if (redisReaderGetReply(context_->reader, &parsed) != REDIS_OK) throw Error("it does not speak Redis");
                if (!parsed) break;
                const std::unique_ptr<void, decltype(&freeReplyObject)> owner(parsed, freeReplyObject);
                replies.push_back(Decode(*static_cast<redisReply*>(parsed)));
                unparsed = 0;
            }
        }
        return replies;
    }

private:
    static constexpr int kFlags = MSG_DONTWAIT | MSG_NOSIGNAL;

    int Socket() const { return context_->fd; }

    static std::size_t Moved(ssize_t count) {
        if (count > 0) return count;
        if (count < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
        throw ConnectionClosed();
    }

    void Wait(short events, Clock::time_point deadline) const {
        for (pollfd watch{Socket(), events, 0};;) {
            const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
            if (left <= 0) throw Error("it did not answer in time");
            if (::poll(&watch, 1, static_cast<int>(left)) > 0) return;
        }
    }

    std::unique_ptr<redisContext, decltype(&redisFree)> context_;
};

RedisClient::RedisClient(RedisAddress address) : address_(std::move(address)) {}

RedisClient::~RedisClient() = default;

RedisClient::Connection& RedisClient::ConnectionTo(const std::string& endpoint) {
    auto& connection = connections_[endpoint];
    if (!connection) connection = std::make_unique<Connection>(address_.At(endpoint));
    return *connection;
}

std::vector<RedisReply> RedisClient::Run(std::span<const RedisCommand> commands) {
    // Servers close idle connections, so a close on one that was open before earns a second try.
    for (bool may_retry = !connections_.empty();; may_retry = false) {
        try {
            return RunAndFollow(commands);
        } catch (const Error& error) {
            connections_.clear();
            endpoint_of_shard_.clear();
            if (!may_retry || !dynamic_cast<const ConnectionClosed*>(&error)) throw;
        }
    }
}

std::vector<RedisReply> RedisClient::RunAndFollow(std::span<const RedisCommand> commands) {
    struct Delivery {
        std::size_t index;
        bool asking;
    };
    std::map<std::string, std::vector<Delivery>> deliveries;
    for (std::size_t index = 0; index < commands.size(); ++index) {
        const auto home = endpoint_of_shard_.try_emplace(commands[index].shard, address_.Endpoint()).first;
        deliveries[home->second].push_back({index, false});
    }
    std::vector<RedisReply> results(commands.size());
    for (int round = 0; !deliveries.empty(); ++round) {
        if (round > kMaxRedirects) throw Error("the cluster keeps redirecting");
        for (const auto& [endpoint, batch] : std::exchange(deliveries, {})) {
            std::string request;
            std::size_t reply_count = 0;
            for (const auto [index, asking] : batch) {
                if (asking) request += Encode({"ASKING"});
                request += Encode(commands[index].words);
                reply_count += asking ? 2 : 1;
            }
            auto replies = ConnectionTo(endpoint).Exchange(request, reply_count);
            auto next = replies.begin();
            for (const auto [index, asking] : batch) {
                if (asking) ++next;
                const RedisReply& reply = results[index] = std::move(*next++);
                if (reply.type != RedisReply::Type::Failure || !StartsWithAny(reply.text, {"MOVED ", "ASK "})) continue;
                const auto target = address_.At(endpoint).At(reply.text.substr(reply.text.rfind(' ') + 1)).Endpoint();
                const bool moved = reply.text.starts_with("MOVED");
                if (moved) endpoint_of_shard_[commands[index].shard] = target;
                deliveries[target].push_back({index, !moved});
            }
        }
    }
    return results;
}

}  // namespace olc::cache

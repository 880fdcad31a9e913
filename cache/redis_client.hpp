#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cache/redis_address.hpp"

namespace olc::cache {

struct RedisCommand {
    /// Commands of one shard live on one node of a cluster.
    int shard = 0;
    std::vector<std::string> words;
};

struct RedisReply {
    enum class Type { Nil, Value, Failure } type = Type::Nil;
    std::string text;
};

/// Pipelines commands to a server or a cluster, within a time limit. Not thread-safe.
class RedisClient {
public:
    explicit RedisClient(RedisAddress address);
    ~RedisClient();

    /// One reply a command, redirects followed. Throws if a node is unreachable, slow or refuses the credentials.
    std::vector<RedisReply> Run(std::span<const RedisCommand> commands);

private:
    class Connection;

    std::vector<RedisReply> RunAndFollow(std::span<const RedisCommand> commands);
    Connection& ConnectionTo(const std::string& endpoint);

    RedisAddress address_;
    std::map<std::string, std::unique_ptr<Connection>> connections_;
    std::map<int, std::string> endpoint_of_shard_;
};

}  // namespace olc::cache

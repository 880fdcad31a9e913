#pragma once

#include <string>
#include <string_view>

namespace olc::cache {

struct RedisAddress {
    std::string user, password, host;
    int port = 6379, database = 0;

    /// Reads `redis://[[user]:password@]host[:port][/db]`. Errors never repeat the text, which may hold a password.
    static RedisAddress Parse(std::string_view url);
    /// The same credentials at `host:port`, as a cluster names its nodes. An empty host means this one.
    RedisAddress At(std::string_view endpoint) const;
    /// Safe to show.
    std::string Endpoint() const { return host + ":" + std::to_string(port); }
};

}  // namespace olc::cache

#include "cache/redis_address.hpp"

#include <olc/error.hpp>

#include "support/text.hpp"

namespace olc::cache {
namespace {

constexpr auto kNowhere = std::string_view::npos;

[[noreturn]] void Refuse(const char* part) {
    throw Error(std::string("expected redis://[user:password@]host:port[/db], but the ") + part + " is not valid");
}

std::string PercentDecode(std::string_view text) {
    std::string decoded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned char byte = text[at];
        if (byte == '%') {
            const auto digits = text.substr(at + 1, 2);
            if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() != 2) {
                Refuse("escape after a % in the credentials");
            }
            at += 2;
        }
        decoded += static_cast<char>(byte);
    }
    return decoded;
}

}  // namespace

RedisAddress RedisAddress::At(std::string_view endpoint) const {
    RedisAddress address = *this;
    if (const auto colon = endpoint.rfind(':'); colon != kNowhere && !endpoint.ends_with(']')) {
        address.port = ParseNumber<std::uint16_t>(endpoint.substr(colon + 1)).value_or(0);
        if (address.port == 0) Refuse("port");
        endpoint = endpoint.substr(0, colon);
    }
    if (endpoint.ends_with(']') && Consume(endpoint, "[")) endpoint.remove_suffix(1);
    if (!endpoint.empty()) address.host = endpoint;
    const auto allowed = [](char c) { return IsWordCharacter(c) || c == '.' || c == '-' || c == ':'; };
    if (address.host.empty() || !std::ranges::all_of(address.host, allowed)) Refuse("host");
    return address;
}

RedisAddress RedisAddress::Parse(std::string_view url) {
    if (!Consume(url, "redis://")) Refuse("scheme");
    RedisAddress address;
    if (const auto at = url.rfind('@'); at != kNowhere) {
        const auto credentials = url.substr(0, at);
        const auto colon = credentials.find(':');
        if (colon != kNowhere) address.user = PercentDecode(credentials.substr(0, colon));
        address.password = PercentDecode(colon != kNowhere ? credentials.substr(colon + 1) : credentials);
        url.remove_prefix(at + 1);
    }
    if (const auto slash = url.find('/'); slash != kNowhere) {
        const auto database = slash + 1 == url.size() ? 0 : ParseNumber<std::uint16_t>(url.substr(slash + 1));
        if (!database) Refuse("database number");
        address.database = *database;
        url = url.substr(0, slash);
    }
    // Unbracketed colons are most likely credentials that lack their @, which must not be shown as a host.
    if (!url.starts_with('[') && std::ranges::count(url, ':') > 1) Refuse("host");
    return address.At(url);
}

}  // namespace olc::cache

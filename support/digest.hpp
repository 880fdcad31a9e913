#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/bytes.hpp"

namespace olc {

using Digest = std::array<std::uint8_t, 32>;

Digest Sha256(std::string_view bytes);
Digest HmacSha256(std::string_view secret, std::string_view bytes);
std::uint64_t Checksum(std::string_view bytes);
/// Ten times as fast as SHA-256, for large files that nobody forges.
std::string Fingerprint(std::string_view bytes);

std::string Hex(std::string_view bytes);
inline std::string Hex(const Digest& digest) { return Hex(BytesOf(digest)); }
/// The first 16 digits: enough to name a thing to a person or in a file name.
inline std::string ShortHex(const Digest& digest) { return Hex(BytesOf(digest).substr(0, 8)); }
std::string RandomHex();

/// Hashes a sequence of values so that no two sequences run together.
template <class... Values>
Digest DigestOf(const Values&... values) {
    return Sha256(ByteWriter(128)(values...).View());
}

}  // namespace olc

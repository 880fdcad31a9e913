#include "support/digest.hpp"

#include <random>

// OpenSSL 3's newer calls load its providers first, which costs a warm olc-compile a third of its time.
#define OPENSSL_API_COMPAT 0x10100000L
#include <boost/algorithm/hex.hpp>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <xxhash.h>

namespace olc {

Digest Sha256(std::string_view bytes) {
    Digest digest;
    SHA256_CTX context;
    SHA256_Init(&context);
    SHA256_Update(&context, bytes.data(), bytes.size());
    SHA256_Final(digest.data(), &context);
    return digest;
}

Digest HmacSha256(std::string_view secret, std::string_view bytes) {
    Digest digest;
    if (!HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
              reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data(), nullptr)) {
        throw Error("OpenSSL cannot compute an HMAC");
    }
    return digest;
}

std::uint64_t Checksum(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string Fingerprint(std::string_view bytes) { return Hex(BytesOf(XXH3_128bits(bytes.data(), bytes.size()))); }

std::string Hex(std::string_view bytes) { return boost::algorithm::hex_lower(std::string(bytes)); }

std::string RandomHex() {
    std::random_device source;
    return Hex(BytesOf(std::array{source(), source(), source()}));
}

}  // namespace olc

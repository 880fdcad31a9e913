#pragma once

#include <random>

#include "cache/entry.hpp"

namespace olc::test {

inline cache::Key SampleKey(unsigned number) { return DigestOf("sample", number); }

/// Bytes that do not compress and that follow from the number alone, so any reader can check them.
inline std::string SamplePayload(unsigned number, std::size_t size = 3000) {
    std::minstd_rand random(number + 1);
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random() >> 8);
    return bytes;
}

inline std::array<cache::Entry, 1> Sample(unsigned number, cache::Kind kind = cache::Kind::Result) {
    return {cache::Entry(SampleKey(number), {kind, "sample", "gfx90a"}, SamplePayload(number))};
}

}  // namespace olc::test

#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "support/digest.hpp"

namespace olc::detail {

using PairView = std::pair<std::string_view, std::string_view>;

struct PairHash {
    using is_transparent = void;
    std::size_t operator()(const PairView& key) const { return Checksum(key.first) * 31 + Checksum(key.second); }
};

struct PairEqual {
    using is_transparent = void;
    bool operator()(const PairView& one, const PairView& other) const { return one == other; }
};

/// A map from two strings that is searched with a PairView, so that a lookup copies nothing.
template <class Value>
using PairMap = std::unordered_map<std::pair<std::string, std::string>, Value, PairHash, PairEqual>;

/// The value for `key`, which is added if it is not there.
template <class Value>
Value& Obtain(PairMap<Value>& map, const PairView& key) {
    const auto found = map.find(key);
    return found != map.end() ? found->second : map[{std::string(key.first), std::string(key.second)}];
}

}  // namespace olc::detail

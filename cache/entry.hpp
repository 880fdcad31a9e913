#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "support/digest.hpp"

namespace olc::cache {

using Key = Digest;

/// The version of the entry, database and bundle formats. Format 2 adds records to format 1, and derives its keys in
/// another way, so what format 1 holds can be read but is never looked up.
inline constexpr std::uint32_t kFormatVersion = 2;
/// The limit on an entry, compressed or not.
inline constexpr std::size_t kMaxEntrySize = std::size_t{256} << 20;

/// The first 63 bits of a key: the row in the database and the sort order of bundles.
inline std::int64_t IdOf(const Key& key) {
    return static_cast<std::int64_t>(__builtin_bswap64(LoadAt<std::uint64_t>(BytesOf(key), 0)) >> 1);
}

enum class Kind : std::uint8_t {
    Result,   ///< what users wait for
    Link,     ///< a step on the way to a result
    Scratch,  ///< useful on this machine only; never shared or exported
    Record,   ///< changes over time, and is merged rather than replaced
};

/// What describes an entry to people.
struct Label {
    Kind kind = Kind::Result;
    std::string name{}, group{};
    std::chrono::microseconds cost{};  ///< the time that a hit saves
};

/// A verified entry, as every tier stores it:
///
///     "OLCE", u32 version, key[32], u8 kind, i64 cost, name, group, zstd(details), zstd(payload), u64 XXH3
///
/// Strings follow a u32 length. The checksum covers all before it, the key too, so an entry that lands under
/// another key is noticed. Details are compressed apart because a hit does not read them.
class Entry {
public:
    Entry(const Key& key, Label label, std::string_view payload, std::string_view details = {});
    /// Empty unless `bytes` are a whole entry of this version or an older one.
    static std::optional<Entry> Parse(std::string bytes);
    /// The same, and empty for an entry of another key.
    static std::optional<Entry> Parse(std::string bytes, const Key& key);

    const Key& GetKey() const { return key_; }
    const Label& GetLabel() const { return label_; }
    const std::string& Bytes() const { return bytes_; }
    std::string Payload() const;
    std::string Details() const;
    /// Without the one field that differs between two runs of the same compile.
    Entry WithoutCost() const;

private:
    struct Frames {
        std::string_view details, payload;
    };

    Entry() = default;
    void Seal(Frames frames);
    Frames GetFrames() const;

    std::uint32_t version_ = kFormatVersion;
    Key key_{};
    Label label_;
    std::size_t frames_offset_ = 0;
    std::string bytes_;
};

using EntryVisitor = std::function<void(const Entry&)>;

}  // namespace olc::cache

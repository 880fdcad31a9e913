#pragma once

#include <vector>

#include "cache/entry.hpp"

namespace olc::cache {

/// A value that changes over time: named items, of which those of the highest rank are kept.
///
/// Merging takes each name's item of the highest rank. The outcome does not depend on the order of merges, so tiers
/// and hosts need no lock to agree. In an entry, the payload is `u32 capacity, {name[32], u64 rank}...` and the details
/// are the items' values, so a reader that knows an item by its name decompresses no value.
class Record {
public:
    struct Item {
        Digest name;
        std::uint64_t rank;
    };

    explicit Record(std::uint32_t capacity) : capacity_(capacity) {}
    /// These throw FormatError.
    explicit Record(const Entry& entry);
    static std::vector<Item> ItemsOf(const Entry& entry);

    /// The highest rank first.
    const std::vector<Item>& Items() const { return items_; }
    const std::string& Value(std::size_t index) const { return values_[index]; }

    void Put(const Item& item, std::string value);
    Entry ToEntry(const Key& key, Label label) const;

private:
    std::uint32_t capacity_ = 0;
    std::vector<Item> items_;
    std::vector<std::string> values_;
};

/// What stays where two entries have one key: the merge of two records, else the lower kind, else `newer`.
Entry Combine(const Entry& older, const Entry& newer);

}  // namespace olc::cache

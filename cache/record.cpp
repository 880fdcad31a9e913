#include "cache/record.hpp"

#include <algorithm>
#include <tuple>

namespace olc::cache {
namespace {

constexpr std::uint32_t kMaxCapacity = 1 << 16;

void ReadIndex(const Entry& entry, std::uint32_t& capacity, std::vector<Record::Item>& items) {
    const auto payload = entry.Payload();
    ByteReader reader(payload);
    reader(capacity, items);
    if (entry.GetLabel().kind != Kind::Record || capacity > kMaxCapacity || items.size() > capacity) {
        throw FormatError("an entry is not a record");
    }
}

}  // namespace

Record::Record(const Entry& entry) : values_(ByteReader(entry.Details()).Read<std::vector<std::string>>()) {
    ReadIndex(entry, capacity_, items_);
    if (items_.size() != values_.size()) throw FormatError("a record lacks values");
}

std::vector<Record::Item> Record::ItemsOf(const Entry& entry) {
    std::uint32_t capacity = 0;
    std::vector<Item> items;
    ReadIndex(entry, capacity, items);
    return items;
}

void Record::Put(const Item& item, std::string value) {
    if (const std::size_t same = std::ranges::find(items_, item.name, &Item::name) - items_.begin();
        same < items_.size()) {
        if (std::tie(items_[same].rank, values_[same]) >= std::tie(item.rank, value)) return;
        items_.erase(items_.begin() + same);
        values_.erase(values_.begin() + same);
    }
    const auto place = std::ranges::find_if(
        items_, [&](const Item& other) { return std::tie(other.rank, other.name) < std::tie(item.rank, item.name); });
    values_.insert(values_.begin() + (place - items_.begin()), std::move(value));
    items_.insert(place, item);
    if (items_.size() <= capacity_) return;
    items_.pop_back();
    values_.pop_back();
}

Entry Record::ToEntry(const Key& key, Label label) const {
    label.kind = Kind::Record;
    return {key, std::move(label), ByteWriter()(capacity_, items_).View(), ByteWriter()(values_).View()};
}

Entry Combine(const Entry& older, const Entry& newer) {
    const auto kind = newer.GetLabel().kind;
    if (older.GetKey() != newer.GetKey() || older.Bytes() == newer.Bytes()) return newer;
    if (older.GetLabel().kind != kind) return older.GetLabel().kind < kind ? older : newer;
    if (kind != Kind::Record) return newer;
    try {
        Record merged(newer);
        const Record other(older);
        for (std::size_t index = 0; index < other.Items().size(); ++index) {
            merged.Put(other.Items()[index], other.Value(index));
        }
        return merged.ToEntry(newer.GetKey(), newer.GetLabel());
    } catch (const FormatError&) {
        return newer;
    }
}

}  // namespace olc::cache

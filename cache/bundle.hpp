#pragma once

#include <memory>
#include <span>
#include <vector>

#include "cache/entry.hpp"
#include "support/file.hpp"
#include "support/paths.hpp"

/// A bundle is a sealed file of entries that is read in place, with no locks:
///
///     "OLCB", u32 version | entries in key order | {i64 id, u64 offset, u64 size} for each | u64 count, "OLCB"
///
/// Each entry checks itself, so damage anywhere is at worst a miss. The file is read, not mapped, because a mapping
/// of a file that is truncated, or deleted on another host, kills the process.
namespace olc::cache {

struct BundleSlot {
    std::int64_t id;
    std::uint64_t offset, size;
};

/// Thread-safe.
class Bundle {
public:
    /// Throws FormatError for a damaged file, and a plain Error for one of a newer format.
    explicit Bundle(const fs::path& path);

    std::optional<Entry> Get(const Key& key) const;
    /// Empty if that entry is damaged.
    std::optional<Entry> At(std::uint64_t position) const;
    std::uint64_t Count() const { return count_; }
    const fs::path& Path() const { return path_; }

private:
    BundleSlot SlotAt(std::uint64_t position) const;
    std::optional<Entry> Load(const BundleSlot& slot) const;

    fs::path path_;
    File file_;
    std::uint64_t count_ = 0, index_offset_ = 0;
};

/// Writes a bundle in constant memory. It appears under its name, whole, when it is sealed.
class BundleWriter {
public:
    static constexpr const char* kUnsealedSuffix = ".olc-partial";

    explicit BundleWriter(fs::path path);
    BundleWriter(const BundleWriter&) = delete;
    BundleWriter& operator=(const BundleWriter&) = delete;
    ~BundleWriter();

    /// Entries must come in key order.
    void Add(const Entry& entry);
    void Seal();
    std::uint64_t Count() const { return count_; }

private:
    void Spill();

    fs::path path_, unsealed_path_;
    File file_, index_file_;
    std::string pending_bytes_, pending_index_;
    std::uint64_t offset_ = 0, count_ = 0;
};

/// Yields entries in key order, then nothing.
using EntryStream = std::function<std::optional<Entry>()>;

/// Skips damaged entries and adds their number to `damaged`.
EntryStream StreamOf(std::shared_ptr<const Bundle> bundle, std::size_t& damaged);
/// Visits each key of `streams` once, in order, with its entries combined.
void Merge(std::span<const EntryStream> streams, const EntryVisitor& visit);

}  // namespace olc::cache

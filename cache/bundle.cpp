#include "cache/bundle.hpp"

#include <algorithm>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "cache/record.hpp"

namespace olc::cache {
namespace {

constexpr std::string_view kMagic = "OLCB";
constexpr std::size_t kHeaderSize = 8, kFooterSize = 12, kBufferSize = 1 << 20;

}  // namespace

Bundle::Bundle(const fs::path& path) : path_(path), file_(File::Open(path.string(), O_RDONLY | O_NONBLOCK)) {
    const auto status = file_.Status();
    const auto size = static_cast<std::uint64_t>(status.st_size);
    const auto header = S_ISREG(status.st_mode) ? file_.ReadAt(0, kHeaderSize) : std::string();
    if (size < kHeaderSize + kFooterSize || !header.starts_with(kMagic)) {
        throw FormatError(path.string() + " is not an olc bundle");
    }
    if (const auto version = LoadAt<std::uint32_t>(header, kMagic.size()); version > kFormatVersion) {
        throw Error(fmt::format("{} was written by a newer olc (format {})", path.string(), version));
    }
    const auto footer = file_.ReadAt(size - kFooterSize, kFooterSize);
    count_ = LoadAt<std::uint64_t>(footer, 0);
    if (!footer.ends_with(kMagic) || count_ > (size - kHeaderSize - kFooterSize) / sizeof(BundleSlot)) {
        throw FormatError(path.string() + " is truncated or damaged");
    }
    index_offset_ = size - kFooterSize - count_ * sizeof(BundleSlot);
}

BundleSlot Bundle::SlotAt(std::uint64_t position) const {
    return LoadAt<BundleSlot>(file_.ReadAt(index_offset_ + position * sizeof(BundleSlot), sizeof(BundleSlot)), 0);
}

std::optional<Entry> Bundle::Load(const BundleSlot& slot) const {
    if (slot.offset > index_offset_ || slot.size > std::min(index_offset_ - slot.offset, kMaxEntrySize)) return {};
    auto entry = Entry::Parse(file_.ReadAt(slot.offset, slot.size));
    if (entry && IdOf(entry->GetKey()) != slot.id) entry.reset();
    return entry;
}

std::optional<Entry> Bundle::At(std::uint64_t position) const { return Load(SlotAt(position)); }

std::optional<Entry> Bundle::Get(const Key& key) const {
    const auto id = IdOf(key);
    for (std::uint64_t low = 0, high = count_; low < high;) {
        const auto middle = low + (high - low) / 2;
        const auto slot = SlotAt(middle);
        if (slot.id == id) {
            auto entry = Load(slot);
            if (!entry) throw FormatError(path_.string() + " holds a damaged entry");
            if (entry->GetKey() != key) break;
            return entry;
        }
        if (slot.id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return std::nullopt;
}

BundleWriter::BundleWriter(fs::path path)
    : path_(std::move(path)), unsealed_path_(path_.string() + "." + RandomHex() + kUnsealedSuffix) {
    const auto index_path = path_.string() + "." + RandomHex() + kUnsealedSuffix;
    index_file_ = File::TryOpen(index_path, O_RDWR | O_CREAT | O_EXCL);
    if (!index_file_) throw SystemError("cannot write " + path_.string());
    RemoveFile(index_path);
    file_ = File::Open(unsealed_path_.string(), O_WRONLY | O_CREAT | O_EXCL, 0444);
    pending_bytes_.append(kMagic).append(BytesOf(kFormatVersion));
    offset_ = kHeaderSize;
}

BundleWriter::~BundleWriter() { RemoveFile(unsealed_path_); }

void BundleWriter::Add(const Entry& entry) {
    pending_index_ += BytesOf(BundleSlot{IdOf(entry.GetKey()), offset_, entry.Bytes().size()});
    pending_bytes_ += entry.Bytes();
    offset_ += entry.Bytes().size();
    ++count_;
    if (pending_bytes_.size() >= kBufferSize) Spill();
}

void BundleWriter::Spill() {
    file_.Write(pending_bytes_);
    ::sync_file_range(file_.Get(), 0, 0, SYNC_FILE_RANGE_WRITE);  // the disk works while the rest is gathered
    index_file_.Write(pending_index_);
    pending_bytes_.clear();
    pending_index_.clear();
}

void BundleWriter::Seal() {
    Spill();
    for (std::uint64_t at = 0; at < count_ * sizeof(BundleSlot); at += kBufferSize) {
        file_.Write(index_file_.ReadAt(at, std::min(kBufferSize, count_ * sizeof(BundleSlot) - at)));
    }
    file_.Write(std::string(BytesOf(count_)).append(kMagic));
    // Another host must not see the name before the bytes.
    if (::fdatasync(file_.Get()) != 0 || ::rename(unsealed_path_.c_str(), path_.c_str()) != 0) {
        throw SystemError("cannot write " + path_.string());
    }
}

EntryStream StreamOf(std::shared_ptr<const Bundle> bundle, std::size_t& damaged) {
    return [bundle = std::move(bundle), &damaged, position = std::uint64_t{0}]() mutable -> std::optional<Entry> {
        while (position < bundle->Count()) {
            if (auto entry = bundle->At(position++)) return entry;
            ++damaged;
        }
        return std::nullopt;
    };
}

void Merge(std::span<const EntryStream> streams, const EntryVisitor& visit) {
    std::vector<std::optional<Entry>> heads;
    for (const auto& stream : streams) heads.push_back(stream());
    const auto rank = [](const std::optional<Entry>& head) {
        return std::pair(!head, head ? IdOf(head->GetKey()) : 0);
    };
    std::optional<Entry> gathered;
    for (auto first = std::ranges::min_element(heads, {}, rank); first != heads.end() && *first;
         first = std::ranges::min_element(heads, {}, rank)) {
        auto entry = std::exchange(*first, streams[first - heads.begin()]());
        if (!gathered || rank(gathered) < rank(entry)) {
            if (gathered) visit(*gathered);
            gathered = std::move(entry);
        } else if (rank(gathered) == rank(entry)) {
            gathered = Combine(*entry, *gathered);
        }
    }
    if (gathered) visit(*gathered);
}

}  // namespace olc::cache

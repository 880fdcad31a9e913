#include "cache/entry.hpp"

#include <atomic>

#include <sched.h>
#include <zstd.h>

namespace olc::cache {
namespace {

constexpr std::array kMagic = {'O', 'L', 'C', 'E'};
constexpr std::size_t kChecksumSize = sizeof(std::uint64_t);

std::string Compress(std::string_view bytes) {
    // Negative levels leave out Huffman coding, whose tables would cost a hit more than all else in it.
    constexpr int kLevel = -1;
    if (bytes.size() > kMaxEntrySize) throw Error("an entry is over the cache's limit of 256 MiB");
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    const auto size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), kLevel);
    if (ZSTD_isError(size)) throw Error(ZSTD_getErrorName(size));
    frame.resize(size);
    return frame;
}

/// Borrows the context that the last hit on this CPU left. A thread-local one would be dead in a static destructor.
class DecompressionContext {
public:
    DecompressionContext() {
        if (!context_) context_ = ZSTD_createDCtx();
        if (!context_) throw std::bad_alloc();
    }
    DecompressionContext(const DecompressionContext&) = delete;
    DecompressionContext& operator=(const DecompressionContext&) = delete;
    ~DecompressionContext() { ZSTD_freeDCtx(spare_.exchange(context_)); }

    ZSTD_DCtx* Get() const { return context_; }

private:
    static inline std::array<std::atomic<ZSTD_DCtx*>, 64> spares{};
    std::atomic<ZSTD_DCtx*>& spare_ = spares[static_cast<unsigned>(::sched_getcpu()) % spares.size()];
    ZSTD_DCtx* context_ = spare_.exchange(nullptr);
};

std::string Decompress(std::string_view frame) {
    const DecompressionContext context;
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > kMaxEntrySize) throw FormatError("an entry states no usable size");
    std::string bytes(size, '\0');
    if (ZSTD_decompressDCtx(context.Get(), bytes.data(), size, frame.data(), frame.size()) != size) {
        throw FormatError("an entry does not decompress");
    }
    return bytes;
}

}  // namespace

Entry::Entry(const Key& key, Label label, std::string_view payload, std::string_view details)
    : key_(key), label_(std::move(label)) {
    Seal({Compress(details), Compress(payload)});
}

void Entry::Seal(Frames frames) {
    ByteWriter writer;
    writer(kMagic, version_, key_, label_.kind, label_.cost, label_.name, label_.group);
    frames_offset_ = writer.View().size();
    writer(frames.details, frames.payload);
    bytes_ = writer(Checksum(writer.View())).Take();
}

std::optional<Entry> Entry::Parse(std::string bytes) {
    if (bytes.size() < kChecksumSize || bytes.size() > kMaxEntrySize) return std::nullopt;
    const auto body = std::string_view(bytes).substr(0, bytes.size() - kChecksumSize);
    if (Checksum(body) != LoadAt<std::uint64_t>(bytes, body.size())) return std::nullopt;
    try {
        ByteReader reader(body);
        if (reader.Read<std::array<char, 4>>() != kMagic) return std::nullopt;
        Entry entry;
        reader(entry.version_);
        if (entry.version_ == 0 || entry.version_ > kFormatVersion) return std::nullopt;
        Frames frames;
        reader(entry.key_, entry.label_.kind, entry.label_.cost, entry.label_.name, entry.label_.group, frames.details,
               frames.payload);
        entry.frames_offset_ = frames.details.data() - body.data() - sizeof(std::uint32_t);
        entry.bytes_ = std::move(bytes);
        return entry;
    } catch (const FormatError&) {
        return std::nullopt;
    }
}

std::optional<Entry> Entry::Parse(std::string bytes, const Key& key) {
    auto entry = Parse(std::move(bytes));
    if (entry && entry->GetKey() != key) entry.reset();
    return entry;
}

Entry::Frames Entry::GetFrames() const {
    Frames frames;
    ByteReader(std::string_view(bytes_).substr(frames_offset_))(frames.details, frames.payload);
    return frames;
}

std::string Entry::Payload() const { return Decompress(GetFrames().payload); }

std::string Entry::Details() const { return Decompress(GetFrames().details); }

Entry Entry::WithoutCost() const {
    Entry entry;
    entry.version_ = version_;
    entry.key_ = key_;
    entry.label_ = label_;
    entry.label_.cost = {};
    entry.Seal(GetFrames());
    return entry;
}

}  // namespace olc::cache

#include "src/source/source_text.hpp"

#include <fcntl.h>

#include "cache/location.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool NeedsNormalizing(std::string_view bytes) {
    return (bytes.starts_with(kByteOrderMark) || bytes.find('\r') != bytes.npos) && bytes.find('\0') == bytes.npos;
}

std::string Normalized(std::string_view bytes) {
    Consume(bytes, kByteOrderMark);
    auto text = ReplaceAll(std::string(bytes), "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
    return text;
}

}  // namespace

SourceText::SourceText(Verbatim, std::string bytes) : text(std::move(bytes)), digest(Sha256(text)) {}

SourceText::SourceText(std::string bytes) : text(std::move(bytes)) {
    if (NeedsNormalizing(text)) {
        original_.reset(new SourceText(Verbatim(), std::move(text)));
        text = Normalized(original_->text);
    }
    digest = Sha256(text);
}

std::pair<std::uint64_t, std::uint64_t> SourceFile::Identity() const {
    if (stamp) return {stamp->device, stamp->inode};
    return {~std::uint64_t{0}, reinterpret_cast<std::uintptr_t>(text.get())};
}

std::optional<SourceReader::Known> SourceReader::Recall(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    const auto known = known_.find(path);
    return known == known_.end() ? std::nullopt : std::optional(known->second);
}

bool SourceReader::IsOnLocalDisk(const std::string& path, const FileStamp& stamp) {
    if (const std::scoped_lock lock(mutex_); is_local_.contains(stamp.device)) return is_local_[stamp.device];
    const bool is_local = !cache::FileSystemOf(path).networked;
    const std::scoped_lock lock(mutex_);
    return is_local_[stamp.device] = is_local;
}

std::optional<SourceFile> SourceReader::Read(const std::string& path) {
    const auto known = Recall(path);
    // Elsewhere it is opened, which unlike stat makes NFS ask the server whether the file has changed.
    if (known && known->settled && known->is_local && FileStamp::Of(path) == known->file.stamp) return known->file;
    const File file = File::TryOpen(path, O_RDONLY | O_NONBLOCK);
    if (!file) {
        const SystemError failure("cannot read " + path);
        // A directory on the include path that we may not search holds nothing, as for any compiler.
        if (failure.Code() == ENOENT || !FileStamp::Of(path)) return std::nullopt;
        throw SystemError(failure);
    }
    const auto status = file.Status();
    if (!S_ISREG(status.st_mode)) return std::nullopt;
    const auto stamp = FileStamp::From(status);
    if (stamp.size > kMaxSourceSize) throw Error(path + " is larger than the limit of 64 MiB");

    if (known && known->settled && known->file.stamp == stamp) return known->file;
    SharedText text = known ? known->file.text : nullptr;
    const bool settled = stamp.Settled(), is_local = IsOnLocalDisk(path, stamp);
    if (auto bytes = file.ReadAt(0, stamp.size); !text || text->Original().text != bytes) {
        text = std::make_shared<SourceText>(std::move(bytes));
    }

    constexpr std::uint64_t kMaxBytesKnown = 4 * kMaxSourceSize, kOverheadPerFile = 512;
    const std::scoped_lock lock(mutex_);
    if (bytes_known_ > kMaxBytesKnown) {
        known_.clear();
        bytes_known_ = 0;
    }
    if (known_.insert_or_assign(path, Known{{text, stamp}, settled, is_local}).second)
        bytes_known_ += stamp.size + kOverheadPerFile;
    return SourceFile{text, stamp};
}

}  // namespace olc

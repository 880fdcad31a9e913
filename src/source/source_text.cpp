#include "src/source/source_text.hpp"

#include <fcntl.h>

#include "support/text.hpp"

namespace olc {
namespace {

std::string Normalized(std::string bytes) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
    if (bytes.find('\r') == std::string::npos) return bytes;
    bytes = ReplaceAll(bytes, "\r\n", "\n");
    std::ranges::replace(bytes, '\r', '\n');
    return bytes;
}

}  // namespace

SourceText::SourceText(std::string bytes)
    : text(Normalized(std::move(bytes))), digest(Sha256(text)), scan(ScanDirectives(text)) {}

std::optional<SourceReader::Result> SourceReader::Read(const std::string& path) {
    // Opening, unlike stat, makes NFS ask the server whether the file has changed.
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

    SharedText text;
    {
        const std::scoped_lock lock(mutex_);
        if (const auto known = known_.find(path); known != known_.end()) {
            if (known->second.settled && known->second.result.stamp == stamp) return known->second.result;
            text = known->second.result.text;
        }
    }
    const bool settled = stamp.Settled();
    if (auto bytes = file.ReadAt(0, stamp.size); !text || text->text != bytes) {
        text = std::make_shared<SourceText>(std::move(bytes));
    }

    constexpr std::uint64_t kMaxBytesKnown = 4 * kMaxSourceSize, kOverheadPerFile = 512;
    const std::scoped_lock lock(mutex_);
    if (bytes_known_ > kMaxBytesKnown) {
        known_.clear();
        bytes_known_ = 0;
    }
    if (known_.insert_or_assign(path, Known{{text, stamp}, settled}).second)
        bytes_known_ += stamp.size + kOverheadPerFile;
    return Result{text, stamp};
}

}  // namespace olc

#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "support/digest.hpp"
#include "support/file.hpp"

namespace olc {

inline constexpr std::uint64_t kMaxSourceSize = std::uint64_t{64} << 20;

/// A file's contents, hashed.
struct SourceText {
    explicit SourceText(std::string bytes);

    /// The file as it was saved.
    const SourceText& Original() const { return original_ ? *original_ : *this; }

    std::string text;  ///< with no byte-order mark and with LF line ends, unless it is binary
    Digest digest;

private:
    struct Verbatim {};
    SourceText(Verbatim, std::string bytes);

    std::unique_ptr<const SourceText> original_;
};

using SharedText = std::shared_ptr<const SourceText>;
/// Files in memory, by their relative paths.
using SourceMap = std::map<std::string, SharedText, std::less<>>;

struct SourceFile {
    SharedText text;
    std::optional<FileStamp> stamp{};  ///< empty for a file in memory

    /// Equal for two paths to one file.
    std::pair<std::uint64_t, std::uint64_t> Identity() const;
};

/// Reads source files, and skips the read where a file is provably as it was. Thread-safe.
class SourceReader {
public:
    /// Empty if no file is there.
    std::optional<SourceFile> Read(const std::string& path);

private:
    struct Known {
        SourceFile file;
        bool settled, is_local;
    };

    std::optional<Known> Recall(const std::string& path);
    bool IsOnLocalDisk(const std::string& path, const FileStamp& stamp);

    std::mutex mutex_;
    std::unordered_map<std::string, Known> known_;
    std::map<std::uint64_t, bool> is_local_;  ///< by device
    std::uint64_t bytes_known_ = 0;
};

}  // namespace olc

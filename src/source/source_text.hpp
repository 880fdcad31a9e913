#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "src/source/directives.hpp"
#include "support/digest.hpp"
#include "support/file.hpp"

namespace olc {

inline constexpr std::uint64_t kMaxSourceSize = std::uint64_t{64} << 20;

/// A source or header with no byte-order mark and LF line ends, hashed and scanned.
struct SourceText {
    explicit SourceText(std::string bytes);

    std::string text;
    Digest digest;
    DirectiveScan scan;
};

using SharedText = std::shared_ptr<const SourceText>;

/// Reads source files, and skips the read where a file is provably as it was. Thread-safe.
class SourceReader {
public:
    struct Result {
        SharedText text;
        FileStamp stamp;
    };

    /// Empty if no file is there.
    std::optional<Result> Read(const std::string& path);

private:
    struct Known {
        Result result;
        bool settled;
    };

    std::mutex mutex_;
    std::unordered_map<std::string, Known> known_;
    std::uint64_t bytes_known_ = 0;
};

}  // namespace olc

#pragma once

#include <set>

#include "src/dialect/recipe.hpp"

namespace olc {

inline constexpr std::uint64_t kMaxManifestSize = std::uint64_t{256} << 20;

/// Appends each program that is asked for to a manifest, once, however many processes record to it.
/// It never throws. Thread-safe.
class Recorder {
public:
    explicit Recorder(const Settings& settings)
        : path_(settings.record), kernel_path_(settings.kernel_path), warn_(settings.log) {}

    void Record(const CompileRequest& request, const Recipe& recipe, const Reads& reads);

private:
    std::string Describe(const CompileRequest& request, const Recipe& recipe, const Reads& reads) const;
    void Append(const std::string& id, const std::string& block);

    const std::string path_;
    const std::vector<std::string> kernel_path_;
    SingleWarning warn_;
    std::mutex mutex_;
    std::set<std::string, std::less<>> recorded_;
    FileStamp read_so_far_;
};

}  // namespace olc

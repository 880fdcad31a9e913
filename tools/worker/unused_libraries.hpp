#pragma once

#include <string>

namespace olc::worker {

/// For each compile, ROCm 6's comgr writes out all its device libraries and removes them again: 3 MB of OpenCL and a
/// file for each GPU there is, which is a tenth of a small compile's time. While one of these lives, the files that a
/// HIP compile for `target` does not read are discarded as they are written. Should a compiler want one after all, it
/// fails, and the plain compile takes over.
class UnusedLibrariesDiscarded {
public:
    explicit UnusedLibrariesDiscarded(const std::string& target);
    UnusedLibrariesDiscarded(const UnusedLibrariesDiscarded&) = delete;
    UnusedLibrariesDiscarded& operator=(const UnusedLibrariesDiscarded&) = delete;
    ~UnusedLibrariesDiscarded();

private:
    std::string own_isa_file_;
};

}  // namespace olc::worker

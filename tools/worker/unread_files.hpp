#pragma once

#include <string>

namespace olc::worker {

/// For each compile, comgr writes out the built-in header and, from ROCm 6, all its device libraries: 3 MB of OpenCL
/// and a file for each GPU there is. That is a tenth of a small compile's time. While one of these lives, the files
/// that a compile for `target` with a precompiled header does not read are discarded as they are written. Should a
/// compiler want one after all, it fails, and the plain compile takes over.
class UnreadFilesDiscarded {
public:
    explicit UnreadFilesDiscarded(const std::string& target);
    UnreadFilesDiscarded(const UnreadFilesDiscarded&) = delete;
    UnreadFilesDiscarded& operator=(const UnreadFilesDiscarded&) = delete;
    ~UnreadFilesDiscarded();

private:
    std::string own_isa_file_;
};

}  // namespace olc::worker

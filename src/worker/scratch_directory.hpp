#pragma once

#include <string>
#include <vector>

#include "support/file.hpp"

namespace olc::worker {

/// A private directory that becomes the process's working and temporary directory, and is removed at the end.
class ScratchDirectory {
public:
    /// Made under the first of `roots` that is writable and has room.
    explicit ScratchDirectory(const std::vector<std::string>& roots);
    ScratchDirectory(const ScratchDirectory&) = delete;
    ScratchDirectory& operator=(const ScratchDirectory&) = delete;
    ~ScratchDirectory();

private:
    bool TryCreate(const std::string& root);

    std::string path_;
    File lock_;
};

}  // namespace olc::worker

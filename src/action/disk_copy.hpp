#pragma once

#include "src/action/action.hpp"

namespace olc {

/// A view laid out in a temporary directory, for a tool whose file calls cannot be answered.
class DiskCopy {
public:
    /// Made under the first of `scratch_roots` that is writable.
    DiskCopy(const View& view, const Action& action, const std::vector<std::string>& scratch_roots);
    DiskCopy(const DiskCopy&) = delete;
    DiskCopy& operator=(const DiskCopy&) = delete;
    ~DiskCopy();

    /// The action's command, with its paths leading here.
    const protocol::Command& GetCommand() const { return command_; }
    /// `log` with the view's names again.
    std::string Restore(const std::string& log) const;

private:
    std::string base_;
    protocol::Command command_;
};

}  // namespace olc

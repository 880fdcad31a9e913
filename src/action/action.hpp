#pragma once

#include "src/action/protocol.hpp"
#include "src/action/view.hpp"

namespace olc {

/// One run of a tool. The same value gives the digest and the worker's job, so the two cannot disagree. What the tool
/// then reads from its View is not part of it: that enters the key through a ReadList. Immutable.
class Action {
public:
    /// A file from memory, which hides whatever the view has at its path.
    struct Input {
        std::string path;
        SourceFile file;
    };
    struct Parts {
        Digest tool;
        protocol::Command command;
        SharedText source_end{};  ///< follows the command's source, and is hashed already
        std::vector<Input> inputs{};
        std::string closing{};  ///< follows `source_end`
    };

    explicit Action(Parts parts);

    const Digest& GetDigest() const { return digest_; }
    const Parts& GetParts() const { return parts_; }
    /// The command in full, with the view's search path before its arguments.
    protocol::Command CommandIn(const View& view) const;

private:
    Parts parts_;
    Digest digest_;
};

}  // namespace olc

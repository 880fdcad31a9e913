#pragma once

#include <optional>
#include <string>
#include <vector>

#include <olc/target.hpp>

namespace olc {

/// The little that olc must know of the options of a verbatim call, which it otherwise leaves to the compiler.
struct CallOptions {
    explicit CallOptions(const std::vector<std::string>& words);

    /// Whether the output may hold the source's name and the working directory.
    bool ShowsPaths() const { return has_line_info || has_opaque_output; }

    std::optional<TargetProperties> target;
    bool has_line_info = false;
    /// It asks for bitcode or the like, in which a path cannot be told by looking.
    bool has_opaque_output = false;
    /// An option that makes the compiler write files, or read some where the worker cannot see it. Empty if none.
    std::string obstacle;
};

/// `words` with `target` in place of the one that they name, in the same spelling: compute_80 for compute_90.
std::vector<std::string> Retargeted(std::vector<std::string> words, const TargetProperties& target);

}  // namespace olc

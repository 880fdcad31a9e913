#pragma once

#include "src/source/source_tree.hpp"

namespace olc {

struct SnapshotFile {
    std::string name, text;
};

/// A source tree as the compiler gets it: each include points straight at a header in `headers`, so the compiler
/// searches no directory and reads no file of the user's.
struct Snapshot {
    std::string source;
    std::vector<SnapshotFile> headers;
};

struct SnapshotStyle {
    std::string_view after_preamble;    ///< marks where a precompiled header may end
    std::string_view in_system_header;  ///< silences warnings there
    bool numbers_preamble = false;      ///< with #line, which would stop NVRTC from precompiling it
};

/// `macro_lines` go between the preamble and the user's text.
Snapshot TakeSnapshot(const SourceTree& tree, std::string_view macro_lines, const SnapshotStyle& style);

/// The computed include at which the compile that wrote `log` stopped, if it did.
std::optional<ComputedInclude> FindComputedInclude(std::string_view log);

}  // namespace olc

#pragma once

#include <vector>

#include "src/source/source_text.hpp"

namespace olc {

/// A directory as a tool sees it. Its name does not tell where its files are, so a tree that has moved, or that is
/// held in memory, gives the same code.
struct Root {
    std::string name;  ///< with a final slash
    /// Where its files are: a path on disk or in `memory`, to which a file's name is appended.
    std::string location{};
    std::vector<std::shared_ptr<const SourceMap>> memory{};  ///< the first that has a file wins
    bool on_disk = true;
    std::string option{};  ///< the one that puts it on the search path, if it is there

    bool IsSearched() const { return !option.empty(); }
    /// As an option takes it.
    std::string Folder() const { return name.substr(0, name.size() - 1); }
    SharedText FindInMemory(const std::string& file) const;
};

class SystemFiles;

/// The working directory at the time of each use.
inline constexpr const char* kCurrentDirectory = "/proc/self/cwd/";

/// All files that a tool can reach. Roots are numbered through `own` and on through the system's.
struct View {
    /// The request's roots. Those that are searched come last, in their order.
    std::vector<Root> own;
    SystemFiles* system = nullptr;
    /// What relative locations start from, with a final slash.
    std::string working_directory{};
    /// Whether the system's roots on disk go by their real paths.
    bool real_system_paths = false;
    /// Whether files come just as they are on disk, with their line ends and their times.
    bool is_verbatim = false;
    bool times_count = false;  ///< the output may hold them
    /// Absolute directories, with a final slash, that the tool probably searches in this order. It is only a hint.
    std::vector<std::string> likely_search_path{};

    /// The roots that any view has: absolute paths, and relative ones.
    static std::vector<Root> PlainRoots() { return {{"/", "/"}, {"", ""}}; }

    std::size_t RootCount() const;
    const Root& At(std::size_t root) const;
    const std::string& NameOf(std::size_t root) const;
    /// The root whose name is the longest start of `path`.
    std::size_t RootOf(std::string_view path) const;
    /// Where a file of a root on disk is.
    std::string PathOf(const Root& root, std::string_view file) const;
};

}  // namespace olc

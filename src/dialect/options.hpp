#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <olc/target.hpp>

namespace olc {

inline constexpr std::size_t kMaxParamsSize = 1 << 20;

struct Macro {
    std::string name;
    /// `NAME=value` or `NAME(x)=value`; empty for -U.
    std::string definition;

    std::string AsOption() const { return definition.empty() ? "-U" + name : "-D" + definition; }
    std::string AsDirective() const;
};

/// An option with the words that belong to it: `-mllvm`, `-unroll-count=4`.
using Option = std::vector<std::string>;

struct IncludeDirectory {
    /// In the order in which they are searched.
    enum class Kind { Quoted, Plain, System, After } kind;
    std::string path;
};

/// A params string taken apart. Only what cannot interact is regrouped; all else keeps its order.
struct Options {
    explicit Options(std::string_view params);

    std::vector<Macro> macros;  ///< by name; the last mention of each
    std::string standard = "c++17";
    std::vector<Option> warnings;
    std::vector<Option> others;  ///< -O3 is left out where it only repeats the default
    bool has_line_info = false;

    // These choose inputs and are no part of the key themselves.
    std::vector<IncludeDirectory> directories;
    std::vector<std::string> forced_includes, macro_files;
    std::vector<TargetProperties> targets;

    /// The part that is in the key, as words.
    std::vector<std::string> Words() const;
};

/// Empty for an option that says nothing of it.
std::optional<bool> AsksForLineInfo(std::string_view word);

/// Maps an include directory, or the file of a forced include, to another path.
using PathMover = std::function<std::string(const std::string& path, bool is_file)>;

/// `params` with each of its paths moved.
std::string RebaseParams(std::string_view params, const PathMover& move_path, bool keep_targets);

}  // namespace olc

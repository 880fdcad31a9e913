#pragma once

#include <functional>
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
    static void Fields(auto& self, auto& io) { io(self.name, self.definition); }
};

/// An option with the words that belong to it: `-mllvm`, `-unroll-count=4`.
using Option = std::vector<std::string>;

/// A params string taken apart, in one form for all spellings and orders that mean the same.
struct Options {
    explicit Options(std::string_view params);

    std::vector<Macro> macros;  ///< by name; the last mention of each
    std::string standard = "c++17", optimization = "-O3";
    std::vector<Option> warnings, others;  ///< each in its given order, which can matter

    // These choose inputs and are no part of the key themselves.
    std::vector<std::string> include_directories, forced_includes;
    std::vector<TargetProperties> targets;

    /// Whether an option that olc does not understand points at a file, whose changes olc would miss.
    bool NamesFiles() const;
    /// The part that is in the key, as words.
    std::vector<std::string> Words() const;
    static void Fields(auto& self, auto& io) {
        io(self.macros, self.standard, self.optimization, self.warnings, self.others);
    }
};

/// Maps an include directory, or the file of a forced include, to another path.
using PathMover = std::function<std::string(const std::string& path, bool is_file)>;

/// `params` with each of its paths moved.
std::string RebaseParams(std::string_view params, const PathMover& move_path, bool keep_targets);

}  // namespace olc

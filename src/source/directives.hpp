#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace olc {

/// A place where source text names another file. Branches of #if are not evaluated, so each one counts.
struct Directive {
    enum class Kind {
        Include,
        Probe,            ///< __has_include
        ComputedInclude,  ///< #include MACRO; `name` is the expression
        ComputedProbe,    ///< __has_include(MACRO)
    };
    Kind kind = Kind::Include;
    bool quoted = false;
    bool next = false;  ///< the _next form
    std::string name;
    /// The text to replace: an include from its keyword on, a probe's header name, a computed probe's keyword.
    std::size_t begin = 0, end = 0;
};

struct DirectiveScan {
    std::vector<Directive> directives;
    /// How many of them are includes that come before anything else in the file.
    std::size_t leading_includes = 0;
    bool computes_includes = false;
    /// #embed or .incbin, which read files that olc does not follow.
    bool embeds_files = false;
};

using NameSet = std::set<std::string, std::less<>>;

/// Given `macro_names`, also collects the macros that `text` tests, defines or undefines.
DirectiveScan ScanDirectives(std::string_view text, NameSet* macro_names = nullptr);

}  // namespace olc

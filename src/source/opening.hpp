#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace olc {

/// The includes with which a source opens, set apart so that programs can share a precompiled header.
struct Opening {
    /// Whether a header with this text might mean something else now that it comes before the typedefs. A header that
    /// uses such a name as a type no longer compiles, but a call could quietly find a function instead.
    bool MayNeedTypedefs(std::string_view header) const;

    std::string directives;               ///< up to its last include
    std::vector<std::string> type_names;  ///< those of the typedefs that an include has passed
    std::vector<std::string> type_words;  ///< all words of those typedefs
    std::string remains;                  ///< the lines that it spans, with empty ones in place of the directives
    std::size_t size = 0;                 ///< of those lines in the source
};

/// One for each include that opens `source`, the shortest first. They also pass lines such as `typedef float T;`, which
/// is how CuPy and other generators set a kernel's types between its includes.
std::vector<Opening> OpeningsOf(std::string_view source);

}  // namespace olc

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace olc {

/// The includes with which a source opens, set apart so that programs can share a precompiled header.
struct Opening {
    /// With `passes_typedefs`, includes are also taken from behind lines such as `typedef float T;`, which is how CuPy
    /// and other generators set a kernel's types.
    Opening(std::string_view source, bool passes_typedefs);

    /// Whether a header with this text might mean something else now that it comes before the typedefs. A header that
    /// uses such a name as a type no longer compiles, but a call could quietly find a function instead.
    bool MayNeedTypedefs(std::string_view header) const;

    std::string directives;               ///< up to the last include; empty if there is none
    std::vector<std::string> type_names;  ///< those of the typedefs that an include has passed
    std::vector<std::string> type_words;  ///< all words of those typedefs
    std::string rest;                     ///< the source with empty lines in place of the directives
};

}  // namespace olc

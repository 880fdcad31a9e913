#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

/// Cautious guesses from the text of a source. None decides what an include leads to; only the compiler does.
namespace olc {

/// Where the line that holds `at` ends, past those that a backslash joins to it.
std::size_t LineEnd(std::string_view text, std::size_t at);

/// Whether it may have #embed or .incbin, to which a file's exact bytes matter.
bool MayEmbedFiles(std::string_view text);
/// Whether `word` stands in it as a whole identifier.
bool Mentions(std::string_view text, std::string_view word);
/// Whether it has __DATE__, __TIME__ or __TIMESTAMP__ outside a comment.
bool MentionsClock(std::string_view text);

/// The names that seem to be declared as kernels.
std::vector<std::string_view> KernelNames(std::string_view text);
/// Each place where a function of that name seems to be defined, other than a __device__ one.
std::vector<std::size_t> DefinitionsOf(std::string_view name, std::string_view text);
/// The namespaces that it seems to open, in order.
std::vector<std::string_view> NamespaceNames(std::string_view text);

struct OpeningInclude {
    std::string_view name;
    bool quoted;
    std::size_t line;
};

/// The plain includes that come before anything else but comments.
std::vector<OpeningInclude> OpeningIncludes(std::string_view text);

/// The macros that some headers could react to: those that they test or set, and those that a tested one expands to.
class TestedMacros {
public:
    /// The texts must outlive it.
    explicit TestedMacros(const std::vector<std::string_view>& texts);

    bool Has(std::string_view macro) const { return names_.contains(macro); }

private:
    std::set<std::string_view, std::less<>> names_;
};

}  // namespace olc

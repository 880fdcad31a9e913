#include "src/source/file_name_uses.hpp"

#include <cstring>
#include <utility>

#include "src/source/text_hints.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using Words = std::set<std::string, std::less<>>;

/// The line that holds `at`, from its first character on, with those that a backslash joins before it.
std::string_view LineUpTo(std::string_view text, std::size_t at) {
    auto start = text.rfind('\n', at);
    while (start != text.npos && start > 0 && text[start - 1] == '\\') start = text.rfind('\n', start - 1);
    start = text.find_first_not_of(" \t", start + 1);
    return text.substr(start, at + 1 - start);
}

/// Adds each macro that expands to one of `words`. Returns whether code outside directives has one.
bool AddMacros(const std::vector<std::string_view>& headers, Words& words) {
    bool is_in_code = false;
    for (std::vector<std::string> left(words.begin(), words.end()); !left.empty();) {
        const auto word = std::move(left.back());
        left.pop_back();
        for (const auto text : headers) {
            for (std::size_t at = 0; at < text.size(); at += word.size()) {
                const auto* found =
                    static_cast<const char*>(::memmem(text.data() + at, text.size() - at, word.data(), word.size()));
                if (!found) break;
                at = found - text.data();
                const auto before = std::min<std::size_t>(at, 1);
                if (!Mentions(text.substr(at - before, before + word.size() + 1), word)) continue;
                auto line = LineUpTo(text, at);
                is_in_code |= !line.starts_with('#') && !line.starts_with("//");
                if (!Consume(line, "#")) continue;
                const auto directive = Trim(line);
                if (!directive.starts_with("define")) continue;
                const auto rest = Trim(directive.substr(std::strlen("define")));
                const std::string macro(rest.begin(), std::ranges::find_if_not(rest, IsWordCharacter));
                // The line is cut at the word, which may be the macro's own name.
                if (macro.size() < rest.size() && !macro.empty() && words.insert(macro).second) left.push_back(macro);
            }
        }
    }
    return is_in_code;
}

/// The #define lines alone, which are a small part of a library's text.
std::string DefinitionsIn(const std::vector<std::string_view>& headers) {
    std::string definitions;
    for (const auto text : headers) {
        for (auto at = text.find('#'); at != text.npos; at = text.find('#', at + 1)) {
            if (!text.substr(std::min(text.find_first_not_of(" \t", at + 1), text.size())).starts_with("define"))
                continue;
            const auto start = std::exchange(at, LineEnd(text, at));
            definitions.append(text.substr(start, at - start)).append("\n\n");
        }
    }
    return definitions;
}

}  // namespace

FileNameUses::FileNameUses(const std::vector<std::string_view>& headers)
    : words_{"__FILE__", "assert", "source_location"} {
    AddMacros({DefinitionsIn(headers)}, words_);
    // These name the main file, or a caller in it, even from within a header.
    Words from_anywhere{"__BASE_FILE__", "__builtin_FILE"};
    // CUB includes libcu++'s source_location, which tells nothing until it is used.
    auto others = headers;
    std::erase_if(others, [](std::string_view text) { return Contains(text, "source_location current("); });
    in_headers_ = AddMacros(others, from_anywhere);
    words_.merge(from_anywhere);
}

bool FileNameUses::Reach(std::string_view text) const {
    return in_headers_ || std::ranges::any_of(words_, [&](const std::string& word) { return Mentions(text, word); });
}

}  // namespace olc

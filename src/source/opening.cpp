#include "src/source/opening.hpp"

#include <tuple>

#include "support/text.hpp"

namespace olc {
namespace {

using Strings = std::vector<std::string>;

/// The words of `typedef unsigned int T;`. Empty for any other line.
Strings WordsOfTypedef(std::string_view line) {
    if (!Consume(line, "typedef ") || !line.ends_with(';')) return {};
    auto words = Split(line.substr(0, line.size() - 1), ' ');
    const auto is_fundamental = [](const std::string& word) {
        return IsOneOf(word, {"bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"});
    };
    const bool is_plain = words.size() > 1 && std::all_of(words.begin(), words.end() - 1, is_fundamental) &&
                          std::ranges::all_of(words.back(), IsWordCharacter) && !is_fundamental(words.back());
    return is_plain ? words : Strings();
}

/// The length of the block comment that fills the first lines of `text`, or 0.
std::size_t LengthOfComment(std::string_view text) {
    const auto start = text.find_first_not_of(" \t");
    if (start == text.npos || text.substr(start, 2) != "/*") return 0;
    const auto end = text.find("*/", start + 2), line_end = text.find('\n', end);
    if (line_end == text.npos || Contains(text.substr(0, end), "\\")) return 0;
    return Trim(text.substr(end + 2, line_end - end - 2)).empty() ? line_end + 1 : 0;
}

}  // namespace

Opening::Opening(std::string_view source, bool passes_typedefs) : rest(source) {
    std::string kept, taken;
    Strings names, words;
    std::size_t kept_size = 0, taken_size = 0, name_count = 0, word_count = 0, end_of_includes = 0;
    for (std::size_t at = 0, end = 0; (end = source.find('\n', at)) != source.npos; at = end + 1) {
        if (const auto length = LengthOfComment(source.substr(at))) {
            kept += source.substr(at, length);
            end = at + length - 1;
            continue;
        }
        const auto whole = source.substr(at, end + 1 - at);
        const auto line = Trim(whole), code = Trim(line.substr(0, line.find("//")));
        // Each of these may carry a line on into the next, or end it early.
        if (line.ends_with('\\') || Contains(line, "/*") || Contains(line, "??") || Contains(line, "R\"") ||
            Contains(line, "\r"))
            break;
        const bool is_include = StartsWithAny(code, {"#include <", "#include \"", "#include<", "#include\""});
        if (is_include || (names.empty() && StartsWithAny(code, {"#define ", "#undef "}))) {
            taken += whole;
            kept += '\n';
        } else if (const auto declared = passes_typedefs ? WordsOfTypedef(code) : Strings();
                   code.empty() || !declared.empty()) {
            if (!declared.empty()) names.push_back(declared.back());
            words.insert(words.end(), declared.begin(), declared.end());
            kept += whole;
        } else {
            break;
        }
        if (!is_include) continue;
        std::tie(kept_size, taken_size, name_count, word_count, end_of_includes) =
            std::tuple(kept.size(), taken.size(), names.size(), words.size(), end + 1);
    }
    directives = taken.substr(0, taken_size);
    names.resize(name_count);
    words.resize(word_count);
    type_names = std::move(names);
    type_words = std::move(words);
    rest.replace(0, end_of_includes, kept, 0, kept_size);
}

bool Opening::MayNeedTypedefs(std::string_view header) const {
    for (const auto& name : type_names) {
        for (auto at = header.find(name); at != header.npos; at = header.find(name, at + 1)) {
            if (at > 0 && IsWordCharacter(header[at - 1])) continue;
            const auto next = header.find_first_not_of(" \t\n\\", at + name.size());
            if (next != header.npos && (header[next] == '(' || header[next] == '<')) return true;
        }
        if (Contains(header, "undef " + name + '\n')) return true;
    }
    return false;
}

}  // namespace olc

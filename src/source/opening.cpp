#include "src/source/opening.hpp"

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

std::vector<Opening> OpeningsOf(std::string_view source) {
    constexpr std::size_t kMostIncludes = 32;
    std::vector<Opening> openings;
    Opening so_far;
    for (std::size_t end = 0;
         openings.size() < kMostIncludes && (end = source.find('\n', so_far.size)) != source.npos;) {
        const auto comment_size = LengthOfComment(source.substr(so_far.size));
        const auto whole = source.substr(so_far.size, comment_size > 0 ? comment_size : end + 1 - so_far.size);
        so_far.size += whole.size();
        const auto line = comment_size > 0 ? "" : Trim(whole), code = Trim(line.substr(0, line.find("//")));
        // Each of these may carry a line on into the next, or end it early.
        if (line.ends_with('\\') || Contains(line, "/*") || Contains(line, "??") || Contains(line, "R\"") ||
            Contains(line, "\r"))
            break;
        const bool is_include = StartsWithAny(code, {"#include <", "#include \"", "#include<", "#include\""});
        if (is_include || (so_far.type_names.empty() && StartsWithAny(code, {"#define ", "#undef "}))) {
            so_far.directives += whole;
            so_far.remains += '\n';
            if (is_include) openings.push_back(so_far);
            continue;
        }
        const auto words = WordsOfTypedef(code);
        if (words.empty() && !code.empty()) break;
        if (!words.empty()) so_far.type_names.push_back(words.back());
        so_far.type_words.insert(so_far.type_words.end(), words.begin(), words.end());
        so_far.remains += whole;
    }
    return openings;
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

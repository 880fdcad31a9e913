#include "support/text.hpp"

#include <utility>

#include <boost/algorithm/string.hpp>

#include <olc/error.hpp>

namespace olc {

std::vector<std::string> Split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    boost::split(parts, text, [separator](char c) { return c == separator; });
    std::erase(parts, "");
    return parts;
}

std::string Join(const std::vector<std::string>& parts, std::string_view separator) {
    return boost::join(parts, separator);
}

std::string ReplaceAll(const std::string& text, std::string_view from, std::string_view to) {
    return boost::replace_all_copy(text, from, to);
}

std::string Trim(std::string_view text) { return boost::trim_copy_if(std::string(text), IsSpace); }

std::vector<std::string> SplitWords(std::string_view text) {
    std::vector<std::string> words;
    std::string word;
    bool in_word = false;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (!quote && IsSpace(c)) {
            if (std::exchange(in_word, false)) words.push_back(std::exchange(word, {}));
            continue;
        }
        const bool escapes = c == '\\' && quote != '\'' && at + 1 < text.size() &&
                             (!quote || Contains("\"\\$`\n", text.substr(at + 1, 1)));
        if (escapes) {
            if (text[++at] == '\n') continue;
            word += text[at];
        } else if (quote ? c == quote : c == '\'' || c == '"') {
            quote = quote ? '\0' : c;
        } else {
            word += c;
        }
        in_word = true;
    }
    if (quote) throw Error(std::string("options have an unclosed ") + quote + ": " + std::string(text));
    if (in_word) words.push_back(std::move(word));
    return words;
}

std::string QuoteWord(std::string_view word) {
    const auto plain = [](char c) { return IsWordCharacter(c) || Contains("-+=./,:", {&c, 1}); };
    if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
    return "'" + ReplaceAll(std::string(word), "'", R"('\'')") + "'";
}

}  // namespace olc

#include "src/source/text_hints.hpp"

#include <cstring>
#include <map>
#include <utility>

#include "support/text.hpp"

namespace olc {
namespace {

using Words = std::vector<std::string_view>;
constexpr auto kNowhere = std::string_view::npos;

void SkipSpaces(std::string_view& text) { text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size())); }

/// Removes a comment from the front of `text`, if one is there.
bool SkipComment(std::string_view& text) {
    if (text.starts_with("//")) {
        text.remove_prefix(LineEnd(text, 0));
    } else if (text.starts_with("/*")) {
        text.remove_prefix(std::min(text.find("*/", 2), text.size() - 2) + 2);
    } else {
        return false;
    }
    return true;
}

/// The identifiers and numbers outside comments.
Words WordsOf(std::string_view text) {
    Words words;
    for (bool in_string = false; !text.empty();) {
        if (!in_string && SkipComment(text)) continue;
        const std::size_t size = std::ranges::find_if_not(text, IsWordCharacter) - text.begin();
        if (size > 0) words.push_back(text.substr(0, size));
        if (text[0] == '"' || text[0] == '\n') in_string = text[0] == '"' && !in_string;
        text.remove_prefix(text.starts_with("\\\"") ? 2 : std::max<std::size_t>(size, 1));
    }
    return words;
}

/// What stands between a word and the next.
std::string_view GapAfter(const Words& words, std::size_t index) {
    if (index + 1 == words.size()) return {};
    return {words[index].data() + words[index].size(), words[index + 1].data()};
}

bool StartsWithParametersAndBody(std::string_view text) {
    constexpr std::size_t kLongestHeading = 64 << 10;
    text = text.substr(0, kLongestHeading);
    bool has_parameters = false;
    for (std::ptrdiff_t depth = 0; !text.empty();) {
        if (SkipComment(text)) continue;
        const char c = text[0];
        text.remove_prefix(1);
        if (depth == 0 && c != '(' && c != '\\' && !IsSpace(c) && !(has_parameters && IsWordCharacter(c)))
            return has_parameters && c == '{';
        depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        has_parameters |= c == ')';
    }
    return false;
}

bool FollowsOnly(std::string_view text, std::size_t at, char mark) {
    const auto before = at == 0 ? kNowhere : text.find_last_not_of(" \t", at - 1);
    return before == kNowhere ? mark == '\n' : text[before] == mark;
}

}  // namespace

std::size_t LineEnd(std::string_view text, std::size_t at) {
    while ((at = text.find('\n', at)) != kNowhere && at > 0 && text[at - 1] == '\\') ++at;
    return std::min(at, text.size());
}

bool MayEmbedFiles(std::string_view text) {
    for (auto at = text.find("embed"); at != kNowhere; at = text.find("embed", at + 1)) {
        if (FollowsOnly(text, at, '#')) return true;
    }
    return Contains(text, ".incbin");
}

bool Mentions(std::string_view text, std::string_view word) {
    for (auto at = text.find(word); at != kNowhere; at = text.find(word, at + 1)) {
        const auto end = at + word.size();
        if ((at == 0 || !IsWordCharacter(text[at - 1])) && (end == text.size() || !IsWordCharacter(text[end])))
            return true;
    }
    return false;
}

bool MentionsClock(std::string_view text) {
    // Headers are full of underscores, at each of which find would stop.
    const auto has = [&](std::string_view part) {
        return ::memmem(text.data(), text.size(), part.data(), part.size());
    };
    if (text.empty() || (!has("__DATE__") && !has("__TIME"))) return false;
    // A raw string may hold what looks like the start of a comment.
    return Contains(text, "R\"") || std::ranges::any_of(WordsOf(text), [](std::string_view word) {
               return IsOneOf(word, {"__DATE__", "__TIME__", "__TIMESTAMP__"});
           });
}

Words KernelNames(std::string_view text) {
    constexpr std::size_t kMostWordsBeforeName = 64;
    if (!Contains(text, "__global__")) return {};
    const auto words = WordsOf(text);
    Words names;
    for (std::size_t start = 0; start < words.size(); ++start) {
        if (words[start] != "__global__") continue;
        bool returns_void = start > 0 && words[start - 1] == "void";
        std::ptrdiff_t depth = 0;
        for (auto at = start; at < std::min(words.size(), start + kMostWordsBeforeName); ++at) {
            const auto word = words[at];
            auto rest = text.substr(word.data() + word.size() - text.data());
            rest.remove_prefix(std::min(rest.find_first_not_of(" \t\n\\"), rest.size()));
            if (returns_void && depth == 0 && rest.starts_with('(') && !word.starts_with("__") &&
                !IsOneOf(word, {"noexcept", "requires", "throw", "alignas", "asm"})) {
                names.push_back(word);
            }
            returns_void |= word == "void";
            const auto gap = GapAfter(words, at);
            if (gap.find_first_of("{;") != kNowhere || Contains(gap, "##") || word == "define") break;
            depth += std::ranges::count(gap, '(') - std::ranges::count(gap, ')');
        }
    }
    return names;
}

std::vector<std::size_t> DefinitionsOf(std::string_view name, std::string_view text) {
    if (!Mentions(text, name)) return {};
    const auto words = WordsOf(text);
    std::vector<std::size_t> places;
    bool is_device_function = false;
    for (std::size_t at = 0; at < words.size(); ++at) {
        if (IsOneOf(words[at], {"__device__", "__global__"})) is_device_function = words[at] == "__device__";
        const std::size_t place = words[at].data() - text.data();
        if (words[at] == name && !is_device_function && StartsWithParametersAndBody(text.substr(place + name.size())))
            places.push_back(place);
        if (GapAfter(words, at).find_first_of("{};") != kNowhere) is_device_function = false;
    }
    return places;
}

Words NamespaceNames(std::string_view text) {
    const auto words = WordsOf(text);
    Words names;
    for (std::size_t at = 0; at + 1 < words.size(); ++at) {
        if (words[at] != "namespace" || (at > 0 && words[at - 1] == "using") || Contains(GapAfter(words, at), "{"))
            continue;
        do {
            names.push_back(words[++at]);
        } while (GapAfter(words, at) == "::");
    }
    return names;
}

std::vector<OpeningInclude> OpeningIncludes(std::string_view text) {
    std::vector<OpeningInclude> includes;
    std::size_t line = 1;
    const char* counted = text.data();
    for (auto rest = text; !rest.empty();) {
        if (IsSpace(rest[0])) {
            rest.remove_prefix(1);
            continue;
        }
        if (SkipComment(rest)) continue;
        if (!Consume(rest, "#")) break;
        SkipSpaces(rest);
        if (!Consume(rest, "include")) break;
        SkipSpaces(rest);
        const bool quoted = rest.starts_with('"');
        const auto end = rest.find_first_of(quoted ? "\"\n" : ">\n", 1);
        if ((!quoted && !rest.starts_with('<')) || end == kNowhere || rest[end] == '\n') break;
        line += std::count(std::exchange(counted, rest.data()), rest.data(), '\n');
        includes.push_back({rest.substr(1, end - 1), quoted, line});
        rest.remove_prefix(end + 1);
    }
    return includes;
}

TestedMacros::TestedMacros(const std::vector<std::string_view>& texts) {
    Words expanded;
    std::multimap<std::string_view, std::string_view> definitions;  // each from the end of its name
    for (const auto text : texts) {
        for (auto at = text.find('#'); at != kNowhere; at = text.find('#', at + 1)) {
            if (!FollowsOnly(text, at, '\n')) continue;
            auto line = text.substr(at + 1, LineEnd(text, at) - at - 1);
            SkipSpaces(line);
            if (Consume(line, "define")) {
                SkipSpaces(line);
                const std::size_t size = std::ranges::find_if_not(line, IsWordCharacter) - line.begin();
                names_.insert(line.substr(0, size));
                definitions.emplace(line.substr(0, size), line.substr(size));
            } else if (StartsWithAny(line, {"if", "elif", "undef"}) ||
                       (line.starts_with("include") && line.find_first_of("<\"") == kNowhere)) {
                const auto words = WordsOf(line);
                names_.insert(words.begin() + 1, words.end());
                for (std::size_t index = 1; index < words.size() && !words[0].ends_with("def"); ++index) {
                    if (words[index - 1] != "defined") expanded.push_back(words[index]);
                }
            }
        }
    }
    while (!expanded.empty()) {
        const auto name = expanded.back();
        expanded.pop_back();
        while (const auto definition = definitions.extract(name)) {
            const auto rest = definition.mapped();
            const auto parameters = rest.substr(0, rest.starts_with('(') ? rest.find(')') : 0);
            for (const auto word : WordsOf(rest)) {
                if (Mentions(parameters, word)) continue;
                names_.insert(word);
                expanded.push_back(word);
            }
        }
    }
}

}  // namespace olc

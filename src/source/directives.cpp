#include "src/source/directives.hpp"

#include <optional>
#include <utility>

#include "support/text.hpp"

namespace olc {
namespace {

constexpr auto kNowhere = std::string_view::npos;

/// Just enough of a C++ lexer to tell directives from comments and literals.
class Scanner {
public:
    Scanner(std::string_view text, NameSet* macro_names) : text_(text), macro_names_(macro_names) {}

    DirectiveScan Run() {
        while (at_ < text_.size()) {
            SkipBlanks();
            if (Peek() == '#') {
                ++at_;
                ScanDirective();
            } else if (!AtLineEnd()) {
                leading_ = false;
            }
            SkipLine();
            ++at_;
        }
        scan_.embeds_files |= Contains(text_, ".incbin");
        return std::move(scan_);
    }

private:
    char Peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n'; }
    bool AtLineEnd() const { return Peek() == '\n'; }

    void SkipPast(std::string_view end, std::size_t from) {
        const auto found = text_.find(end, from);
        at_ = found == kNowhere ? text_.size() : found + end.size();
    }

    /// Skips spaces, comments and line splices, up to the end of the logical line.
    void SkipBlanks() {
        while (!AtLineEnd()) {
            if (IsSpace(Peek())) {
                ++at_;
            } else if (Peek() == '\\' && Peek(1) == '\n') {
                at_ += 2;
            } else if (Peek() == '/' && Peek(1) == '*') {
                SkipPast("*/", at_ + 2);
            } else if (Peek() == '/' && Peek(1) == '/') {
                do {
                    at_ = std::min(text_.find('\n', at_ + 1), text_.size());
                } while (at_ < text_.size() && text_[at_ - 1] == '\\');
            } else {
                return;
            }
        }
    }

    /// Skips one token and returns it if it is a word.
    std::string_view SkipToken() {
        const auto start = at_;
        const char first = Peek();
        if (!IsWordCharacter(first)) {
            ++at_;
            if (first != '"' && first != '\'') return {};
            while (!AtLineEnd() && Peek() != first) at_ += Peek() == '\\' ? 2 : 1;
            if (!AtLineEnd()) ++at_;
            return {};
        }
        // In a number, an apostrophe separates digits.
        while (IsWordCharacter(Peek()) || (IsDigit(first) && Peek() == '\'' && IsWordCharacter(Peek(1)))) ++at_;
        const auto word = text_.substr(start, at_ - start);
        if (Peek() != '"' || !IsOneOf(word, {"R", "LR", "uR", "UR", "u8R"})) return word;
        constexpr std::size_t kMaxDelimiter = 16;
        const auto opening = text_.substr(at_ + 1, kMaxDelimiter + 1);
        if (const auto size = opening.find('('); size != kNowhere) {
            SkipPast(")" + std::string(opening.substr(0, size)) + '"', at_ + size + 2);
        }
        return {};
    }

    void SkipLine() {
        for (SkipBlanks(); !AtLineEnd(); SkipBlanks()) SkipToken();
    }

    /// Reads "name" or <name>.
    std::optional<Directive> ReadHeaderName(Directive::Kind kind, bool next) {
        if (Peek() != '"' && Peek() != '<') return std::nullopt;
        const bool quoted = Peek() == '"';
        constexpr std::size_t kMaxPath = 4096;
        const auto rest = text_.substr(at_ + 1, kMaxPath);
        const auto size = rest.find_first_of(quoted ? "\"\n" : ">\n");
        if (size == kNowhere || rest[size] == '\n') return std::nullopt;
        const auto begin = std::exchange(at_, at_ + size + 2);
        return Directive{kind, quoted, next, std::string(rest.substr(0, size)), begin, at_};
    }

    void ScanDirective() {
        SkipBlanks();
        if (AtLineEnd()) return;
        const auto keyword_at = at_;
        const auto keyword = SkipToken();
        SkipBlanks();
        if (IsOneOf(keyword, {"include", "include_next"})) return ScanInclude(keyword_at, keyword != "include");
        leading_ = false;
        if (keyword == "embed") scan_.embeds_files = true;
        if (StartsWithAny(keyword, {"if", "elif"})) ScanExpression(true);
        if (IsOneOf(keyword, {"define", "undef"}) && !AtLineEnd()) {
            NoteMacro(SkipToken());
            ScanExpression(false);
        }
    }

    void ScanInclude(std::size_t keyword_at, bool next) {
        auto directive = ReadHeaderName(Directive::Kind::Include, next);
        if (!directive) {
            const auto start = at_;
            auto end = at_;
            for (; !AtLineEnd(); SkipBlanks()) {
                SkipToken();
                end = std::min(at_, text_.size());
            }
            if (end == start) return;
            directive = {
                Directive::Kind::ComputedInclude, false, next, std::string(text_.substr(start, end - start)), 0, end};
            scan_.computes_includes = true;
            leading_ = false;
        }
        directive->begin = keyword_at;
        scan_.directives.push_back(std::move(*directive));
        if (leading_) ++scan_.leading_includes;
    }

    // In a condition any NAME(<header>) may be a probe, since libraries wrap __has_include in macros of their own.
    void ScanExpression(bool is_condition) {
        for (SkipBlanks(); !AtLineEnd(); SkipBlanks()) {
            const auto word_at = at_;
            const auto word = SkipToken();
            if (is_condition) NoteMacro(word);
            const bool is_probe = word.starts_with("__has_include");
            SkipBlanks();
            if (word.empty() || !(is_condition || is_probe) || Peek() != '(') continue;
            ++at_;
            SkipBlanks();
            if (auto probe = ReadHeaderName(Directive::Kind::Probe, word.ends_with("_next"))) {
                scan_.directives.push_back(std::move(*probe));
            } else if (is_probe && is_condition) {
                scan_.directives.push_back(
                    {Directive::Kind::ComputedProbe, false, false, "", word_at, word_at + word.size()});
            }
        }
    }

    void NoteMacro(std::string_view name) {
        if (macro_names_ && !name.empty()) macro_names_->emplace(name);
    }

    std::string_view text_;
    NameSet* macro_names_;
    std::size_t at_ = 0;
    bool leading_ = true;
    DirectiveScan scan_;
};

}  // namespace

DirectiveScan ScanDirectives(std::string_view text, NameSet* macro_names) { return Scanner(text, macro_names).Run(); }

}  // namespace olc

#include "src/source/snapshot.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace olc {
namespace {

constexpr std::string_view kPresent = "olc-present.h", kSiteBegin = "olc-site ", kSiteEnd = " olc-end";

std::string LineMarker(std::string_view name, std::ptrdiff_t line = 1) {
    std::string literal;
    for (const char c : name) {
        const bool plain = c != '"' && c != '\\' && c != '?' && static_cast<unsigned char>(c) >= ' ';
        literal += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
    return fmt::format("#line {} \"{}\"\n", line, literal);
}

std::string IncludeLine(const Unit& unit) { return fmt::format("#include \"{}\"\n", unit.flat_name); }

/// Stands in for a computed include. Each pass through it takes the next header that is known for the site. One pass
/// too many stops the compile in a file that is named after the expansion, which the log then shows.
std::string Dispatcher(const SourceTree& tree, const std::string& site, const Directive& directive) {
    std::string text = "#if 0\n";
    int pass = 0;
    for (const auto& visit : tree.Visits()) {
        if (visit.site != site) continue;
        text += fmt::format("#elif !defined(__OLC_{0}_{1})\n#define __OLC_{0}_{1}\n", site, pass++);
        text += visit.target ? IncludeLine(*visit.target)
                             : fmt::format("{}#include {}\n", LineMarker("computed include"), visit.spelling);
    }
    return text + fmt::format(
                      "#else\n"
                      "#define __OLC_QUOTE(...) #__VA_ARGS__\n"
                      "#define __OLC_EXPAND(...) __OLC_QUOTE(__VA_ARGS__)\n"
                      "#line 1 __OLC_EXPAND({}{} {}{})\n"
                      "#include \"olc-absent.h\"\n"
                      "#endif\n",
                      kSiteBegin, site, directive.name, kSiteEnd);
}

class Renderer {
public:
    Renderer(const SourceTree& tree, std::vector<SnapshotFile>& headers) : tree_(tree), headers_(headers) {}

    /// The text of `unit` with its directives redirected and the first `dropped` removed. Lines keep their numbers.
    std::string Render(const Unit& unit, std::size_t dropped = 0) {
        const std::string_view text = unit.text->text;
        if (text.find('\0') != text.npos) {
            throw Error(unit.path + (StartsWithAny(text, {"\xFF\xFE", "\xFE\xFF"})
                                         ? " is saved as UTF-16; save it as UTF-8"
                                         : " is a binary file, not source text"));
        }
        std::string result = LineMarker(unit.name);
        std::size_t copied = 0;
        for (std::size_t index = 0; index < unit.targets.size(); ++index) {
            const auto replacement = index < dropped ? "" : Replacement(unit, index);
            if (!replacement) continue;
            const Directive& directive = unit.text->scan.directives[index];
            result.append(text.substr(copied, directive.begin - copied)).append(*replacement);
            auto lines = std::ranges::count(text.substr(directive.begin, directive.end - directive.begin), '\n');
            while (lines-- > 0) result += " \\\n";
            copied = directive.end;
        }
        return result.append(text.substr(copied)).append("\n\n");
    }

private:
    std::optional<std::string> Replacement(const Unit& unit, std::size_t index) {
        const Directive& directive = unit.text->scan.directives[index];
        const Unit* target = unit.targets[index];
        switch (directive.kind) {
            case Directive::Kind::Include:
                if (target) return fmt::format("include \"{}\"", target->flat_name);
                break;
            case Directive::Kind::Probe:
                if (target) return fmt::format("\"{}\"", kPresent);
                break;
            case Directive::Kind::ComputedInclude: {
                const auto site = SiteOf(unit, index);
                if (sites_.insert(site).second)
                    headers_.push_back({"olc-" + site + ".h", Dispatcher(tree_, site, directive)});
                return fmt::format("include \"olc-{}.h\"", site);
            }
            // An undefined macro with arguments is an error that shows its name, where the compiler gets that far.
            case Directive::Kind::ComputedProbe: return "olc_needs_a_header_name_not_a_macro_in__has_include";
        }
        return std::nullopt;
    }

    const SourceTree& tree_;
    std::vector<SnapshotFile>& headers_;
    NameSet sites_;
};

bool IsIncluded(const Unit& unit, const std::vector<const Unit*>& units) {
    return std::ranges::any_of(units, [&](const Unit* other) { return std::ranges::count(other->targets, &unit) > 0; });
}

}  // namespace

Snapshot TakeSnapshot(const SourceTree& tree, std::string_view macro_lines, const SnapshotStyle& style) {
    Snapshot snapshot;
    Renderer renderer(tree, snapshot.headers);
    const auto preamble = tree.Preamble();
    const SourceText& main = *tree.Main().text;
    for (std::size_t index = 0; index < preamble.size(); ++index) {
        const auto before = std::string_view(main.text).substr(0, main.scan.directives[index].begin);
        if (style.numbers_preamble)
            snapshot.source += LineMarker(tree.Main().name, std::ranges::count(before, '\n') + 1);
        snapshot.source += IncludeLine(*preamble[index]);
    }
    snapshot.source.append(style.after_preamble).append(LineMarker("<command line>")).append(macro_lines);
    for (const Unit* unit : tree.ForcedIncludes()) snapshot.source += IncludeLine(*unit);
    snapshot.source += renderer.Render(tree.Main(), preamble.size());

    const auto units = tree.Units(true);
    for (const Unit* unit : units) {
        if (unit == &tree.Main() && tree.Visits().empty() && !IsIncluded(*unit, units)) continue;
        auto text = std::string(unit->system ? style.in_system_header : "") + renderer.Render(*unit);
        snapshot.headers.push_back({unit->flat_name, std::move(text)});
    }
    snapshot.headers.push_back({std::string(kPresent), "\n"});
    return snapshot;
}

std::optional<ComputedInclude> FindComputedInclude(std::string_view log) {
    for (const auto& text : Split(log, '\n')) {
        std::string_view line = text;
        const auto space = line.find(' ', kSiteBegin.size()), end = line.rfind(kSiteEnd);
        if (!line.starts_with(kSiteBegin) || end == line.npos || space > end) continue;
        return ComputedInclude{std::string(line.substr(kSiteBegin.size(), space - kSiteBegin.size())),
                               Trim(line.substr(space, end - space))};
    }
    return std::nullopt;
}

}  // namespace olc

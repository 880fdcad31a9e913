#include "src/source/source_tree.hpp"

#include <fmt/core.h>

#include "support/paths.hpp"
#include "support/text.hpp"

namespace olc {

std::string SiteOf(const Unit& unit, std::size_t directive_index) {
    return ShortHex(DigestOf(unit.name, unit.system, directive_index));
}

SourceTree::SourceTree(Unit main, std::vector<SearchPlace> places, const std::vector<std::string>& forced_includes,
                       SourceReader& reader, SystemHeaders& system)
    : system_(system),
      graph_({std::move(places), [&system](const std::string& name) { return system.Follow(nullptr, {.name = name}); }},
             reader),
      main_(&graph_.AddRoot(std::move(main))) {
    for (const auto& name : forced_includes) {
        forced_.push_back(graph_.Follow(nullptr, {.quoted = true, .name = name}));
        if (!forced_.back()) throw Error(fmt::format("cannot find '{}', which -include names", name));
    }
    Summarize();
}

std::vector<const Unit*> SourceTree::Preamble() const {
    std::vector<const Unit*> units;
    for (std::size_t index = 0; forced_.empty() && index < main_->text->scan.leading_includes; ++index) {
        const Unit* unit = main_->targets[index];
        if (!unit || !unit->system || system_.Summarize(*unit).computes_includes) break;
        units.push_back(unit);
    }
    return units;
}

std::vector<const Unit*> SourceTree::Units(bool enter_system) const {
    std::vector roots{main_};
    roots.insert(roots.end(), forced_.begin(), forced_.end());
    for (const Visit& visit : visits_) roots.push_back(visit.target);
    return Reachable(roots, enter_system);
}

void SourceTree::Summarize() {
    const auto units = Units(false);
    ByteWriter writer;
    writer(DigestOfUnits(units, [this](const Unit& unit) { return system_.Summarize(unit).digest; }), forced_.size());
    for (const Unit* unit : forced_) writer(unit->name, unit->system);
    for (const auto& [site, spelling, target] : visits_)
        writer(site, target ? target->name : "", target && target->system);
    digest_ = Sha256(writer.View());
    computes_includes_ = std::ranges::any_of(units, [this](const Unit* unit) {
        return unit->system ? system_.Summarize(*unit).computes_includes : unit->text->scan.computes_includes;
    });
    embeds_files_ = std::ranges::any_of(units, [](const Unit* unit) { return unit->text->scan.embeds_files; });
}

void SourceTree::SetVisits(std::vector<Visit> visits) {
    if (visits.empty() && visits_.empty()) return;
    visits_ = std::move(visits);
    Summarize();
}

void SourceTree::Learn(const ComputedInclude& include) {
    constexpr std::size_t kMaxVisits = 256;
    if (visits_.size() >= kMaxVisits) throw Error(fmt::format("a program computes more than {} includes", kMaxVisits));
    const auto named = ScanDirectives("#include " + include.spelling).directives;
    const Unit* target = nullptr;
    for (const Unit* unit : Units(true)) {
        const auto& directives = unit->text->scan.directives;
        for (std::size_t index = 0; index < directives.size(); ++index) {
            if (directives[index].kind != Directive::Kind::ComputedInclude || SiteOf(*unit, index) != include.site)
                continue;
            if (named.empty() || named[0].kind != Directive::Kind::Include) {
                throw Error(fmt::format("{}: #include {} does not expand to \"name\" or <name>", unit->path,
                                        directives[index].name));
            }
            auto directive = named[0];
            directive.next = directives[index].next;
            target = unit->system ? system_.Follow(unit, directive) : graph_.Follow(unit, directive);
        }
    }
    visits_.push_back({include.site, include.spelling, target});
    Summarize();
}

std::string SourceTree::WithPaths(const std::string& log) const {
    if (log.empty()) return log;
    std::map<std::string_view, const Unit*> by_name;
    for (const Unit* unit : Units(true)) by_name.emplace(unit->name, unit);
    std::string result;
    for (std::string_view rest = log; !rest.empty();) {
        auto line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
        rest.remove_prefix(line.size());
        if (constexpr std::string_view kIncluded = "In file included from "; Consume(line, kIncluded))
            result += kIncluded;
        // clang writes "name:line", NVRTC "name(line)"; a name may hold either mark itself.
        for (auto mark = line.find_first_of(":("); mark != line.npos; mark = line.find_first_of(":(", mark + 1)) {
            const auto unit = by_name.find(line.substr(0, mark));
            if (unit == by_name.end()) continue;
            result += unit->second->path;
            line.remove_prefix(mark);
            break;
        }
        result += line;
    }
    return result;
}

}  // namespace olc

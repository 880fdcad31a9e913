#include "src/source/system_headers.hpp"

#include <algorithm>

#include "src/source/registry.hpp"

namespace olc {
namespace {

std::vector<SearchPlace> Places(const std::string& vendor_folder, const std::vector<std::string>& directories) {
    const auto find_builtin = [vendor_folder](const std::string& name) {
        if (auto text = FindBuiltinSource(vendor_folder + '/' + name)) return text;
        return FindBuiltinSource(name.starts_with("olc/") ? name : "portable/" + name);
    };
    std::vector<SearchPlace> places{{.find_in_memory = find_builtin}};
    for (const auto& directory : directories) places.push_back({directory});
    return places;
}

std::vector<const Unit*> Below(const Unit& unit) { return Reachable(std::array{&unit}, true); }

}  // namespace

SystemHeaders::SystemHeaders(const std::string& vendor_folder, const std::vector<std::string>& toolkit_directories,
                             bool toolkit_needs_stand_ins)
    : graph_({.places = Places(vendor_folder, toolkit_directories),
              .system = true,
              .files_see_only_files = !toolkit_needs_stand_ins},
             reader_) {}

const Unit* SystemHeaders::Follow(const Unit* includer, const Directive& directive) {
    const std::scoped_lock lock(mutex_);
    return graph_.Follow(includer, directive);
}

const SystemHeaders::Summary& SystemHeaders::Summarize(const Unit& unit) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = summaries_.find(&unit); known != summaries_.end()) return known->second;
    const auto units = Below(unit);
    const bool computes = std::ranges::any_of(units, [](const Unit* u) { return u->text->scan.computes_includes; });
    return summaries_[&unit] = {DigestOfUnits(units, nullptr), units.size(), computes};
}

bool SystemHeaders::ReactsTo(const Unit& unit, std::string_view macro) {
    const std::scoped_lock lock(mutex_);
    const auto [names, is_new] = macro_names_.try_emplace(&unit);
    if (is_new) {
        for (const Unit* header : Below(unit)) ScanDirectives(header->text->text, &names->second);
    }
    return names->second.contains(macro);
}

}  // namespace olc

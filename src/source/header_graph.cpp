#include "src/source/header_graph.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

#include "support/paths.hpp"

namespace olc {
namespace {

/// With its final slash; empty if there is none.
std::string DirectoryOf(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

/// A file that is reached by two paths is one unit, as #pragma once needs, unless its own includes could differ.
bool ReadsAlike(const Unit& unit, const std::string& other_path) {
    return std::ranges::none_of(unit.text->scan.directives, &Directive::quoted) ||
           SameDirectory(DirectoryOf(unit.path) + ".", DirectoryOf(other_path) + ".");
}

}  // namespace

const Unit* HeaderGraph::Add(Unit unit) {
    if (units_.size() >= kMaxHeaders) throw Error(fmt::format("a program reaches more than {} headers", kMaxHeaders));
    // Diagnostics are traced back to files by these names, so no two may be alike.
    for (const auto plain = unit.name; !names_.insert(unit.name).second;) {
        unit.name = fmt::format("{}/../{}", units_.size(), plain);
    }
    unit.system = rules_.system;
    unit.flat_name = fmt::format("olc-{}{}.h", unit.system ? 's' : 'u', units_.size());
    const Unit* added = &units_.emplace_back(std::move(unit));
    (added->stamp ? by_path_ : by_memory_name_)[added->path] = added;
    if (added->stamp) by_inode_.emplace(added->stamp->inode, added);
    return added;
}

const Unit* HeaderGraph::FindFile(const std::string& path, const std::string& name, std::optional<std::size_t> place) {
    const auto [known, is_new] = by_path_.try_emplace(path);
    const auto file = is_new ? reader_.Read(path) : std::nullopt;
    if (!file) return known->second;
    for (auto [same, end] = by_inode_.equal_range(file->stamp.inode); same != end; ++same) {
        const Unit* unit = same->second;
        if (unit->stamp->SameFile(file->stamp) && ReadsAlike(*unit, path)) return known->second = unit;
    }
    return Add({.text = file->text, .path = path, .name = NormalPath(name), .stamp = file->stamp, .place = place});
}

const Unit* HeaderGraph::FindInMemory(const std::string& path, const std::string& name, std::size_t place) {
    const auto normal = NormalPath(path);
    if (const auto known = by_memory_name_.find(normal); known != by_memory_name_.end()) {
        return known->second->place.value_or(place) == place ? known->second : nullptr;
    }
    auto text = rules_.places[place].find_in_memory(normal);
    return text ? Add({.text = std::move(text), .path = normal, .name = NormalPath(name), .place = place}) : nullptr;
}

const Unit* HeaderGraph::FindBeside(const Unit& includer, const std::string& name) {
    const auto path = DirectoryOf(includer.path) + name, shown = DirectoryOf(includer.name) + name;
    if (includer.stamp) return FindFile(path, shown, includer.place);
    for (std::size_t place = 0; place < rules_.places.size(); ++place) {
        if (!rules_.places[place].find_in_memory) continue;
        if (const Unit* unit = FindInMemory(path, shown, place)) return unit;
    }
    return nullptr;
}

const Unit* HeaderGraph::Resolve(const Unit* includer, const Directive& directive) {
    const std::string& name = directive.name;
    if (name.empty()) return nullptr;
    if (name[0] == '/') return FindFile(name, fs::path(name).filename().string(), std::nullopt);
    const bool skips = directive.next && includer;
    if (directive.quoted && !skips) {
        if (const Unit* unit = includer ? FindBeside(*includer, name) : FindFile(name, name, std::nullopt)) return unit;
    }
    const bool sees_memory = !(rules_.files_see_only_files && includer && includer->stamp);
    for (auto place = skips && includer->place ? *includer->place + 1 : 0; place < rules_.places.size(); ++place) {
        const auto& [directory, find_in_memory] = rules_.places[place];
        if (find_in_memory && !sees_memory) continue;
        const Unit* unit =
            find_in_memory ? FindInMemory(name, name, place) : FindFile(directory + '/' + name, name, place);
        if (unit && !(skips && unit == includer)) return unit;
    }
    return rules_.fallback ? rules_.fallback(name) : nullptr;
}

void HeaderGraph::LinkNewUnits() {
    for (; linked_ < units_.size(); ++linked_) {
        Unit& unit = units_[linked_];
        unit.targets.clear();
        for (const Directive& directive : unit.text->scan.directives) {
            const bool is_named =
                directive.kind == Directive::Kind::Include || directive.kind == Directive::Kind::Probe;
            unit.targets.push_back(is_named ? Resolve(&unit, directive) : nullptr);
        }
    }
}

const Unit& HeaderGraph::AddRoot(Unit root) {
    const Unit* unit = Add(std::move(root));
    LinkNewUnits();
    return *unit;
}

const Unit* HeaderGraph::Follow(const Unit* includer, const Directive& directive) {
    const Unit* unit = Resolve(includer, directive);
    LinkNewUnits();
    return unit;
}

std::vector<const Unit*> Reachable(std::span<const Unit* const> roots, bool enter_system) {
    std::vector<const Unit*> units;
    std::unordered_set<const Unit*> seen;
    const auto visit = [&](const Unit* unit) {
        if (unit && seen.insert(unit).second) units.push_back(unit);
    };
    std::ranges::for_each(roots, visit);
    for (std::size_t next = 0; next < units.size(); ++next) {
        const Unit& unit = *units[next];
        if (unit.system && !enter_system) continue;
        for (std::size_t index = 0; index < unit.targets.size(); ++index) {
            if (unit.text->scan.directives[index].kind == Directive::Kind::Include) visit(unit.targets[index]);
        }
    }
    return units;
}

Digest DigestOfUnits(std::span<const Unit* const> units, const std::function<Digest(const Unit&)>& digest_of_system) {
    ByteWriter writer;
    for (const Unit* unit : units) {
        if (unit->system && digest_of_system) {
            writer(unit->name, true, digest_of_system(*unit));
            continue;
        }
        writer(unit->name, unit->system, unit->text->digest);
        for (const Unit* target : unit->targets) writer(target ? target->name : "", target && target->system);
    }
    return Sha256(writer.View());
}

}  // namespace olc

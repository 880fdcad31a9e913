#include "src/dialect/provenance.hpp"

#include "src/dialect/layout.hpp"
#include "support/paths.hpp"

namespace olc::detail {

Provenance::Provenance(const Digest& action, const ProgramSource& source, const Reads& reads)
    : identity(action), source_path_(source.path), source_is_in_memory_(!source.file.stamp), list_(reads.list) {
    if (reads.files.empty()) return;
    ByteWriter writer;
    writer(action);
    for (const auto& found : reads.files) writer(found.name, found.file.text->digest);
    identity = Sha256(writer.View());
}

bool Provenance::LooksUp(std::string_view name) const {
    const auto file_name = name.substr(name.rfind('/') + 1);
    const auto leads_there = [&](const std::string& directory, const std::string& path) {
        return path.ends_with(file_name) && NormalPath(directory + path) == name;
    };
    const ReadList& list = list_->list;
    if (std::ranges::any_of(list.searches, [&](const auto& search) { return leads_there("", search.name); }))
        return true;
    const auto beside_source = std::ranges::find(list.own, std::string_view(kSourceRoot), &ReadList::Group::root);
    if (!source_is_in_memory_ || beside_source == list.own.end()) return false;
    const auto directory = source_path_.substr(0, source_path_.rfind('/') + 1);
    return std::ranges::any_of(beside_source->names, std::bind_front(leads_there, directory));
}

}  // namespace olc::detail

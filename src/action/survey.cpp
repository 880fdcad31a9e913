#include "src/action/survey.hpp"

#include <algorithm>

#include "support/paths.hpp"
#include "support/text.hpp"

namespace olc {

std::optional<SourceFile> Survey::Read(const Root& root, const std::string& name) {
    if (root.on_disk) return reader_.Read(view_.PathOf(root, name));
    auto text = root.FindInMemory(name);
    return text ? std::optional(SourceFile{std::move(text)}) : std::nullopt;
}

void Survey::FindMissingFolder(const Root& root, std::string_view name, Folders& folders) const {
    for (auto end = name.find('/'); end != name.npos; end = name.find('/', end + 1)) {
        const auto folder = name.substr(0, end + 1);
        if (folders.present.starts_with(folder)) continue;
        const auto has_folder = [path = NormalPath(root.location + std::string(folder))](const auto& files) {
            const auto first = files->lower_bound(path);
            return first != files->end() && first->first.starts_with(path);
        };
        if (!(root.on_disk ? IsDirectory(view_.PathOf(root, folder)) : std::ranges::any_of(root.memory, has_folder))) {
            folders.missing = folder;
            return;
        }
        folders.present = folder;
    }
}

std::optional<SourceFile> Survey::Find(std::size_t root_index, const std::string& name) {
    if (root_index >= view_.own.size()) return view_.system->Find(root_index - view_.own.size(), name);
    const Root& root = view_.own[root_index];
    if (!root.on_disk && root.memory.empty()) return std::nullopt;
    if (purpose_ == Purpose::Serving) {
        std::pair key(root_index, name);
        const auto known = served_.find(key);
        return known != served_.end() ? known->second : served_[std::move(key)] = Read(root, name);
    }
    // In memory, `missing/../name` leads somewhere.
    const auto is_plain = [&] { return root.on_disk || !Contains(name, "./"); };
    Folders& folders = folders_[root_index];
    if (!folders.missing.empty() && name.starts_with(folders.missing) && is_plain()) return std::nullopt;
    auto file = Read(root, name);
    if (!file && is_plain()) FindMissingFolder(root, name, folders);
    return file;
}

Reads Survey::Check(SystemFiles::SharedList known, const Action& action) {
    Reads reads{std::move(known)};
    const ReadList& list = reads.list->list;
    ByteWriter writer(256);
    writer(reads.list->id, reads.list->system_digest);
    std::uint32_t position = 0;
    const auto look = [&](std::size_t root, const std::string& name) {
        auto file = Find(root, name);
        if (!file) return false;
        writer(position, (list.as_saved ? file->text->Original() : *file->text).digest);
        if (view_.times_count && file->stamp) writer(file->stamp->modified_ns / 1'000'000'000);
        reads.files.push_back({root, name, std::move(*file)});
        return true;
    };

    for (const auto& group : list.own) {
        const std::size_t root = std::ranges::find(view_.own, group.root, &Root::name) - view_.own.begin();
        if (root == view_.own.size()) throw FormatError("a read list names an unknown directory");
        for (const auto& name : group.names) {
            look(root, name);
            ++position;
        }
    }
    const std::size_t first_searched = std::ranges::find_if(view_.own, &Root::IsSearched) - view_.own.begin();
    for (const auto& search : list.searches) {
        auto finds = search.finds;
        for (auto root = first_searched; finds > 0 && root < view_.own.size(); ++root) {
            if (!look(root, search.name)) continue;
            --finds;
            const auto place = std::ranges::lower_bound(reads.searched_roots, root);
            if (place == reads.searched_roots.end() || *place != root) reads.searched_roots.insert(place, root);
        }
        ++position;
    }

    // `#pragma once` tells whether two paths lead to one file, so that counts too.
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> numbers;
    if (!reads.files.empty()) {
        for (const auto& input : action.GetParts().inputs) numbers.emplace(input.file.Identity(), numbers.size());
    }
    writer(~std::uint32_t{0});
    for (const auto& [root, name, file] : reads.files) {
        writer(numbers.emplace(file.Identity(), numbers.size()).first->second);
        if (root >= first_searched)
            writer(std::ranges::lower_bound(reads.searched_roots, root) - reads.searched_roots.begin());
    }
    for (const auto root : reads.searched_roots) {
        writer(view_.own[root].option, list.shows_root_names ? view_.own[root].name : "");
    }
    reads.digest = Sha256(writer.View());
    return reads;
}

}  // namespace olc

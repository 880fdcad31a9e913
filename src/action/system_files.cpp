#include "src/action/system_files.hpp"

#include <algorithm>

namespace olc {

std::optional<SourceFile> SystemFiles::Find(std::size_t root, const std::string& name) {
    if (!roots_[root].on_disk) {
        auto text = roots_[root].FindInMemory(name);
        return text ? std::optional(SourceFile{std::move(text)}) : std::nullopt;
    }
    const std::scoped_lock lock(files_mutex_);
    if (const auto known = files_[root].find(name); known != files_[root].end()) return known->second;
    return files_[root][name] = reader_.Read(roots_[root].location + name);
}

void SystemFiles::ForEach(
    const ReadList& list,
    const std::function<void(std::size_t, const std::string&, const std::optional<SourceFile>&)>& visit) {
    for (const auto& group : list.system) {
        const std::size_t root = std::ranges::find(roots_, group.root, &Root::name) - roots_.begin();
        if (root == roots_.size()) throw FormatError("a read list names an unknown directory");
        for (const auto& name : group.names) visit(root, name, Find(root, name));
    }
}

SystemFiles::SharedList SystemFiles::Learn(ReadList list) {
    const auto id = list.Id();
    if (auto known = Recall(id)) return known;
    ByteWriter contents;
    ForEach(list, [&](std::size_t, const std::string&, const std::optional<SourceFile>& file) {
        contents(file ? file->text->digest : Digest{});
    });
    auto known = std::make_shared<const KnownList>(KnownList{std::move(list), id, Sha256(contents.View())});

    constexpr std::size_t kMaxKnown = 1024;
    const std::scoped_lock lock(lists_mutex_);
    if (lists_.size() >= kMaxKnown) lists_.clear();
    return lists_[id] = std::move(known);
}

SystemFiles::SharedList SystemFiles::Recall(const Digest& id) {
    const std::scoped_lock lock(lists_mutex_);
    const auto known = lists_.find(id);
    return known == lists_.end() ? nullptr : known->second;
}

}  // namespace olc

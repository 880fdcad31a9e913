#include "src/action/view.hpp"

#include "src/action/system_files.hpp"
#include "support/paths.hpp"

namespace olc {

SharedText Root::FindInMemory(const std::string& file) const {
    if (memory.empty()) return nullptr;
    const auto path = NormalPath(location + file);
    for (const auto& files : memory) {
        if (const auto found = files->find(path); found != files->end()) return found->second;
    }
    return nullptr;
}

std::size_t View::RootCount() const { return own.size() + system->Roots().size(); }

const Root& View::At(std::size_t root) const {
    return root < own.size() ? own[root] : system->Roots()[root - own.size()];
}

const std::string& View::NameOf(std::size_t root) const {
    return real_system_paths && root >= own.size() && At(root).on_disk ? At(root).location : At(root).name;
}

std::size_t View::RootOf(std::string_view path) const {
    std::optional<std::size_t> best;
    for (std::size_t root = 0; root < RootCount(); ++root) {
        if (path.starts_with(NameOf(root)) && (!best || NameOf(root).size() > NameOf(*best).size())) best = root;
    }
    return best.value();
}

std::string View::PathOf(const Root& root, std::string_view file) const {
    auto path = root.location.starts_with('/') ? root.location : working_directory + root.location;
    return std::move(path.append(file));
}

}  // namespace olc

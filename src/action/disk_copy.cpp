#include "src/action/disk_copy.hpp"

#include <cstdlib>

#include "support/paths.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

std::string MakeDirectory(const std::vector<std::string>& roots) {
    for (const auto& root : roots) {
        if (auto path = root + "/olc-files-XXXXXX"; ::mkdtemp(path.data())) return path;
    }
    throw Error("the compiler has nowhere to write: set TMPDIR to a writable directory with free space");
}

void Save(const std::string& path, const SourceText& text) {
    MakePrivateDirectories(fs::path(path).parent_path());
    if (!fs::exists(path)) WriteFile(path, text.text);
}

}  // namespace

DiskCopy::DiskCopy(const View& view, const Action& action, const std::vector<std::string>& scratch_roots)
    : base_(MakeDirectory(scratch_roots)), command_(action.CommandIn(view)) {
    const std::string prefix(protocol::kVirtualRoot);
    MakePrivateDirectories(base_ + prefix);
    for (std::size_t index = 0; index < view.RootCount(); ++index) {
        const Root& root = view.At(index);
        if (!root.name.starts_with(prefix)) continue;
        const auto store = base_ + "/memory/" + std::to_string(index) + '/';
        for (const auto& files : root.memory) {
            for (const auto& [name, text] : *files) {
                if (!name.starts_with("..")) Save(store + name, *text);
            }
        }
        if (!root.on_disk) MakePrivateDirectories(store + root.location);
        fs::create_directory_symlink(root.on_disk ? view.PathOf(root, "") : store + root.location,
                                     base_ + root.Folder());
    }
    // What lies in a root on disk is there already, and nothing may be written among the user's files.
    for (const auto& [path, file] : action.GetParts().inputs) {
        if (path.starts_with(prefix) && !file.stamp) Save(base_ + path, *file.text);
    }

    const auto move = [&](std::string& text) { text = ReplaceAll(text, prefix, base_ + prefix); };
    std::ranges::for_each(command_.arguments, move);
    move(command_.name);
    move(command_.source);
}

DiskCopy::~DiskCopy() {
    boost::system::error_code ignored;
    fs::remove_all(base_, ignored);
}

std::string DiskCopy::Restore(const std::string& log) const { return ReplaceAll(log, base_, ""); }

}  // namespace olc

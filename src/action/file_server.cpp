#include "src/action/file_server.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "src/source/text_hints.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

bool CanNameFile(std::string_view name) { return !IsOneOf(name.substr(name.rfind('/') + 1), {"", ".", ".."}); }

}  // namespace

void FileServer::BeginRun(const Action& action) {
    action_ = &action;
    served_.clear();
    copies_.clear();
    as_saved_ |= view_.is_verbatim;
    const auto& parts = action.GetParts();
    Notice(parts.command.source);
    for (const auto& argument : parts.command.arguments) Notice(argument);
    if (parts.source_end) Notice(parts.source_end->text);
}

void FileServer::Notice(std::string_view text) {
    as_saved_ = as_saved_ || MayEmbedFiles(text);
    tells_times_ = tells_times_ || Contains(text, "__TIMESTAMP__");
}

std::optional<SourceFile> FileServer::Look(std::size_t root, const std::string& name) {
    const bool is_system = root >= view_.own.size(), is_searched = !is_system && view_.own[root].IsSearched();
    if (!is_searched) names_[root].insert(name);
    if (is_searched || is_system) deepest_searched_[name] = std::max(deepest_searched_[name], root);
    return survey_.Find(root, name);
}

void FileServer::Deliver(std::string path, const SourceFile& file, bool is_system, protocol::Answer& answer) {
    const auto [copy, is_new] = copies_.try_emplace(file.Identity());
    if (copies_.size() > kMaxFilesRead) throw Error(fmt::format("a program reads more than {} files", kMaxFilesRead));
    const bool is_lasting = is_system || (view_.is_verbatim && file.stamp);
    if (is_new) {
        const auto [device, inode] = file.Identity();
        const auto time = view_.is_verbatim && file.stamp ? file.stamp->modified_ns : 0;
        copy->second = is_lasting ? ShortHex(DigestOf(device, inode, file.text->Original().digest, time))
                                  : std::to_string(copies_.size());
    }
    answer.found = path;
    answer.copy = copy->second;
    served_.push_back({std::move(path), file.text, is_system});
    if (!is_new) return;
    answer.has_bytes = true;
    answer.is_lasting = is_lasting;
    const bool is_input = std::ranges::count(action_->GetParts().inputs, answer.found, &Action::Input::path) > 0;
    answer.bytes = (as_saved_ && !is_system && !is_input ? file.text->Original() : *file.text).text;
    if (is_system) return;
    if (!view_.is_verbatim) Notice(answer.bytes);
    // NVRTC would write a file's time into line info, and no two checkouts would give the same bytes.
    if (file.stamp && (tells_times_ || view_.is_verbatim)) answer.modified = file.stamp->modified_ns / 1'000'000'000;
}

void FileServer::LookAhead(const std::string& missed, protocol::Answer& answer) {
    const auto& folders = view_.likely_search_path;
    const auto matched = [&](const std::string& folder) { return missed.starts_with(folder) ? folder.size() : 0; };
    const auto tried = std::ranges::max_element(folders, {}, matched);
    if (tried == folders.end() || matched(*tried) == 0) return;
    for (auto next = tried + 1; next != folders.end(); ++next) {
        const auto path = *next + missed.substr(tried->size());
        if (const auto file = Look(view_.RootOf("/"), path.substr(1))) return Deliver(path, *file, false, answer);
        answer.absent.push_back(path);
    }
}

protocol::Answer FileServer::Serve(const std::string& path) {
    protocol::Answer answer;
    const auto& inputs = action_->GetParts().inputs;
    if (const auto input = std::ranges::find(inputs, path, &Action::Input::path); input != inputs.end()) {
        Deliver(path, input->file, false, answer);
        return answer;
    }
    const auto first = view_.RootOf(path);
    const auto name = path.substr(view_.NameOf(first).size());
    const bool is_unknown = (path + '/').starts_with(protocol::kVirtualRoot) && view_.NameOf(first) == "/";
    if (is_unknown || !CanNameFile(name)) return {.absent = {path}};

    const bool goes_on = first >= view_.own.size() || view_.own[first].IsSearched();
    for (auto root = first; root < (goes_on ? view_.RootCount() : first + 1); ++root) {
        if (const auto file = Look(root, name)) {
            const auto found = view_.NameOf(root) + name;
            const auto input = std::ranges::find(inputs, found, &Action::Input::path);
            Deliver(found, input == inputs.end() ? *file : input->file, root >= view_.own.size(), answer);
            break;
        }
        answer.absent.push_back(view_.NameOf(root) + name);
    }
    if (answer.found.empty()) LookAhead(path, answer);
    return answer;
}

void FileServer::Include(const ReadList& list) {
    for (const auto& group : list.own) {
        for (const auto& name : group.names) {
            if (const auto file = Look(view_.RootOf(group.root), name))
                served_.push_back({group.root + name, file->text, false});
        }
    }
    view_.system->ForEach(list, [&](std::size_t root, const std::string& name, const std::optional<SourceFile>& file) {
        Look(view_.own.size() + root, name);
        if (file) served_.push_back({view_.NameOf(view_.own.size() + root) + name, file->text, true});
    });
}

ReadList FileServer::List() {
    ReadList list{.as_saved = as_saved_};
    for (std::size_t root = 0; root < names_.size(); ++root) {
        if (names_[root].empty()) continue;
        (root < view_.own.size() ? list.own : list.system)
            .push_back({view_.At(root).name, {names_[root].begin(), names_[root].end()}});
    }
    for (const auto& [name, deepest] : deepest_searched_) {
        // One more than came before the last try: that is the last try's own find, or else whatever may turn up.
        std::uint32_t finds = 1;
        for (std::size_t root = 0; root < std::min(deepest, view_.own.size()); ++root) {
            finds += view_.own[root].IsSearched() && survey_.Find(root, name) ? 1 : 0;
        }
        list.searches.push_back({name, finds});
    }
    return list;
}

}  // namespace olc

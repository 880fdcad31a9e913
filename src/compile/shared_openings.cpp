#include "src/compile/shared_openings.hpp"

#include "src/source/text_hints.hpp"

namespace olc {
namespace {

constexpr std::size_t kMaxRemembered = 1024;

std::string Rearranged(const Opening& opening, const std::string& original) {
    auto source = opening.directives + "#pragma nv_hdrstop\n";
    // A macro of a header's would now reach the typedefs.
    for (const auto& word : opening.type_words) source += "#ifdef " + word + "\n#error\n#endif\n";
    return source + "#line 1\n" + opening.remains + original.substr(opening.size);
}

bool CanBePrecompiled(const Opening& opening, const Action& action, const FileServer& files) {
    const auto is_unfit = [&](const auto& text) { return MentionsClock(text) || opening.MayNeedTypedefs(text); };
    return std::ranges::none_of(files.ServedFiles(), [&](const auto& file) { return is_unfit(file.text->text); }) &&
           std::ranges::none_of(action.GetParts().command.headers, is_unfit, &protocol::Header::text);
}

}  // namespace

std::optional<std::size_t> SharedOpenings::Take(const Candidate& candidate, const Action& action, FileServer& files,
                                                protocol::Shortcut& shortcut) {
    std::unique_lock lock(mutex_);
    const auto known = headers_.find(candidate.id);
    if (known == headers_.end()) return std::nullopt;
    const Header header = known->second;
    lock.unlock();
    const auto today = files.Check(header.reads, action);
    if (today.digest != header.reads_digest) return std::nullopt;
    files.Include(header.reads->list);
    shortcut.name = header.name;
    shortcut.source = Rearranged(candidate.opening, action.GetParts().command.source);
    return today.files.size();
}

SharedOpenings::Choice SharedOpenings::Choose(const VerbatimRecipe& recipe, const Action& action, FileServer& files) {
    // Such output may show the new order too.
    if (recipe.GetToolchain().GetInstallation().version < 128 || recipe.GetOptions().ShowsPaths()) return {};
    const auto& command = action.GetParts().command;
    const auto setting = DigestOf(action.GetParts().tool, command.arguments, command.headers, command.directory,
                                  command.name.substr(0, command.name.rfind('/') + 1));
    Choice choice;
    auto& candidates = choice.candidates;
    std::unique_lock lock(mutex_);
    for (auto& opening : OpeningsOf(command.source)) {
        auto id = ShortHex(DigestOf(setting, opening.directives, opening.type_names));
        if (!refused_.contains(id)) candidates.push_back({std::move(id), std::move(opening)});
    }
    if (candidates.empty()) return {};
    const Candidate& wanted = candidates.back();
    choice.shortcut = {.opening = wanted.id,
                       .name = fmt::format("{}-{}", wanted.id, ++names_given_),
                       .source = Rearranged(wanted.opening, command.source)};
    const auto last_to_try = large_.contains(wanted.id) ? candidates.rbegin() + 1 : candidates.rend();
    lock.unlock();
    for (auto candidate = candidates.rbegin(); candidate != last_to_try && !choice.files_held; ++candidate)
        choice.files_held = Take(*candidate, action, files, choice.shortcut);
    return choice;
}

bool SharedOpenings::Review(const Choice& choice, const protocol::Outcome& outcome, const VerbatimRecipe& recipe,
                            const Action& action, FileServer& files) {
    constexpr std::size_t kFilesWorthAnotherHeader = 40;
    if (choice.candidates.empty()) return true;
    if (outcome.status != protocol::Outcome::Status::Done) return !outcome.was_rearranged;
    // The programs that follow would not repeat a warning from the header.
    if (outcome.was_rearranged && !outcome.used_pch && !outcome.IsQuiet()) return false;
    if (choice.files_held && files.ServedFiles().size() < *choice.files_held + kFilesWorthAnotherHeader) return true;

    const Candidate& wanted = choice.candidates.back();
    if (!CanBePrecompiled(wanted.opening, action, files)) {
        Refuse(choice);
        return choice.files_held || !outcome.was_rearranged;
    }
    if (choice.files_held) {
        const std::scoped_lock lock(mutex_);
        if (large_.size() >= kMaxRemembered) large_.clear();
        large_.insert(wanted.id);
    } else if (outcome.was_rearranged) {
        const auto reads = files.Check(recipe.GetToolchain().System().Learn(files.List()), action);
        const std::scoped_lock lock(mutex_);
        if (headers_.size() >= kMaxRemembered) headers_.clear();
        headers_.insert_or_assign(wanted.id, Header{choice.shortcut.name, reads.list, reads.digest});
    }
    return true;
}

void SharedOpenings::Refuse(const Choice& choice) {
    const std::scoped_lock lock(mutex_);
    if (refused_.size() >= kMaxRemembered) refused_.clear();
    // Trying them one by one could cost a second compile each.
    for (const auto& [id, opening] : choice.candidates) {
        if (!headers_.contains(id) && opening.type_names.empty() == choice.candidates.back().opening.type_names.empty())
            refused_.insert(id);
    }
}

}  // namespace olc

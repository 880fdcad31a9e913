#include "src/compile/shared_openings.hpp"

#include "src/source/text_hints.hpp"

namespace olc {
namespace {

constexpr std::size_t kMaxRemembered = 1024;

void Remember(std::set<std::string>& known, const std::string& name) {
    if (known.size() >= kMaxRemembered) known.clear();
    known.insert(name);
}

std::string Rearranged(const Opening& opening, const std::string& original) {
    auto source = opening.directives + "#pragma nv_hdrstop\n";
    // A macro of a header's would now reach the typedefs.
    for (const auto& word : opening.type_words) source += "#ifdef " + word + "\n#error\n#endif\n";
    return source + "#line 1\n" + opening.remains + original.substr(opening.size);
}

bool CanBePrecompiled(const Opening& opening, const Action& action, const FileServer& files) {
    const auto is_unfit = [&](const auto& text) {
        return MentionsClock(text) || Contains(text, "BASE_FILE__") || opening.MayNeedTypedefs(text);
    };
    return !is_unfit(opening.directives + Join(action.GetParts().command.arguments, " ")) &&
           std::ranges::none_of(files.ServedFiles(), [&](const auto& file) { return is_unfit(file.text->text); }) &&
           std::ranges::none_of(action.GetParts().command.headers, is_unfit, &protocol::Header::text);
}

}  // namespace

std::optional<std::size_t> SharedOpenings::Take(const Candidate& candidate, const Action& action, FileServer& files,
                                                protocol::Shortcut& shortcut) {
    std::unique_lock lock(mutex_);
    const auto known = headers_.find(candidate.id);
    if (known == headers_.end()) return std::nullopt;
    const Header header = known->second;
    const bool is_checked = checked_.contains(header.name + candidate.variant);
    lock.unlock();
    const auto today = files.Check(header.reads, action);
    if (today.digest != header.reads_digest) return std::nullopt;
    if (!is_checked) {
        const auto minds = [&](const std::string& text) { return candidate.opening.MayNeedTypedefs(text); };
        const bool is_unfit =
            std::ranges::any_of(today.files, [&](const auto& found) { return minds(found.file.text->text); }) ||
            std::ranges::any_of(action.GetParts().command.headers, minds, &protocol::Header::text);
        lock.lock();
        is_unfit ? Remember(refused_, candidate.variant) : Remember(checked_, header.name + candidate.variant);
        if (is_unfit) return std::nullopt;
        lock.unlock();
    }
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
        auto id = ShortHex(DigestOf(setting, opening.directives));
        auto variant = id + Join(opening.type_names, " ");
        if (!refused_.contains(variant)) candidates.push_back({std::move(id), std::move(variant), std::move(opening)});
    }
    if (candidates.empty()) return {};
    const Candidate& wanted = candidates.back();
    choice.shortcut = {.opening = wanted.id,
                       .name = fmt::format("{}-{}", wanted.id, ++names_given_),
                       .source = Rearranged(wanted.opening, command.source),
                       .line_count = static_cast<std::uint32_t>(std::ranges::count(wanted.opening.remains, '\n'))};
    const auto last_to_try = large_.contains(wanted.id) ? candidates.rbegin() + 1 : candidates.rend();
    lock.unlock();
    for (auto candidate = candidates.rbegin(); candidate != last_to_try && !choice.files_held; ++candidate)
        choice.files_held = Take(*candidate, action, files, choice.shortcut);
    lock.lock();
    if (!choice.files_held && refused_.contains(wanted.variant)) return {};
    return choice;
}

bool SharedOpenings::Review(const Choice& choice, const protocol::Outcome& outcome, const VerbatimRecipe& recipe,
                            const Action& action, FileServer& files) {
    constexpr std::size_t kFilesWorthAnotherHeader = 40;
    if (choice.candidates.empty()) return true;
    if (outcome.status != protocol::Outcome::Status::Done) return !outcome.was_rearranged;
    // The programs that follow would not repeat a warning from the header.
    if (outcome.was_rearranged && !outcome.used_pch &&
        !protocol::IsQuietOnOpening(outcome.log, action.GetParts().command.name, choice.shortcut))
        return false;
    if (choice.files_held && files.ServedFiles().size() < *choice.files_held + kFilesWorthAnotherHeader) return true;

    const Candidate& wanted = choice.candidates.back();
    if (!CanBePrecompiled(wanted.opening, action, files)) {
        Refuse(choice);
        return choice.files_held || !outcome.was_rearranged;
    }
    if (choice.files_held) {
        const std::scoped_lock lock(mutex_);
        Remember(large_, wanted.id);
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
    // Trying them one by one could cost a second compile each.
    for (const auto& [id, variant, opening] : choice.candidates) {
        const bool passes_typedefs = !opening.type_names.empty();
        if (choice.candidates.back().opening.type_names.empty() ? !headers_.contains(id) : passes_typedefs)
            Remember(refused_, variant);
    }
}

}  // namespace olc

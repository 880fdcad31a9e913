#include "src/compile/shared_openings.hpp"

#include "src/source/text_hints.hpp"

namespace olc {
namespace {

constexpr std::size_t kMaxRemembered = 1024;

std::string Rearranged(const Opening& opening) {
    auto source = opening.directives + "#pragma nv_hdrstop\n";
    // A macro of a header's would now reach the typedefs.
    for (const auto& word : opening.type_words) source += "#ifdef " + word + "\n#error\n#endif\n";
    return source + "#line 1\n" + opening.rest;
}

}  // namespace

SharedOpenings::Choice SharedOpenings::Choose(const VerbatimRecipe& recipe, const Action& action, FileServer& files) {
    const auto& command = action.GetParts().command;
    // Such output may show the new order too.
    if (recipe.GetToolchain().GetInstallation().version < 128 || recipe.GetOptions().ShowsPaths()) return {};
    for (const bool passes_typedefs : {true, false}) {
        Opening opening(command.source, passes_typedefs);
        if (opening.directives.empty()) continue;
        const auto id = ShortHex(DigestOf(action.GetParts().tool, command.arguments, command.headers, command.directory,
                                          command.name.substr(0, command.name.rfind('/') + 1), opening.directives,
                                          opening.type_names));
        std::unique_lock lock(mutex_);
        if (refused_.contains(id)) continue;
        const auto known = headers_.find(id);
        const auto header = known == headers_.end() ? std::nullopt : std::optional(known->second);
        Choice choice{{.opening = id, .name = fmt::format("{}-{}", id, ++names_given_), .source = Rearranged(opening)},
                      std::move(opening)};
        lock.unlock();
        if (header && files.Check(header->reads, action).digest == header->reads_digest) {
            files.Include(header->reads->list);
            choice.shortcut.name = header->name;
            choice.is_known = true;
        }
        return choice;
    }
    return {};
}

bool SharedOpenings::Review(const Choice& choice, const protocol::Outcome& outcome, const VerbatimRecipe& recipe,
                            const Action& action, FileServer& files) {
    if (!choice.opening) return true;
    const bool is_done = outcome.status == protocol::Outcome::Status::Done;
    if (outcome.used_pch) return is_done && choice.is_known;
    const auto is_unfit = [&](const auto& text) {
        return MentionsClock(text) || choice.opening->MayNeedTypedefs(text);
    };
    if (std::ranges::any_of(files.ServedFiles(), [&](const auto& file) { return is_unfit(file.text->text); }) ||
        std::ranges::any_of(action.GetParts().command.headers, is_unfit, &protocol::Header::text)) {
        Refuse(choice);
        return !outcome.was_rearranged;
    }
    if (!outcome.was_rearranged) return true;
    // The programs that follow would not repeat a warning from the header.
    if (!is_done || !outcome.IsQuiet()) return false;
    if (choice.is_known) return true;
    const auto reads = files.Check(recipe.GetToolchain().System().Learn(files.List()), action);
    const std::scoped_lock lock(mutex_);
    if (headers_.size() >= kMaxRemembered) headers_.clear();
    headers_.insert_or_assign(choice.shortcut.opening, Header{choice.shortcut.name, reads.list, reads.digest});
    return true;
}

void SharedOpenings::Refuse(const Choice& choice) {
    const std::scoped_lock lock(mutex_);
    if (refused_.size() >= kMaxRemembered) refused_.clear();
    if (choice.opening) refused_.insert(choice.shortcut.opening);
}

}  // namespace olc

#include "src/dialect/recipe.hpp"

#include "support/paths.hpp"
#include "support/text.hpp"

namespace olc {

bool Recipe::Has(const Lessons& lessons, std::string_view lesson) {
    return std::ranges::binary_search(lessons, lesson);
}

bool Recipe::Add(Lessons& lessons, const std::string& lesson) {
    if (Has(lessons, lesson)) return false;
    lessons.insert(std::ranges::upper_bound(lessons, lesson), lesson);
    return true;
}

std::vector<Ingredient> Recipe::Ingredients(const Reads* reads) const {
    auto words = OptionWords();
    std::ranges::transform(words, words.begin(), QuoteWord);
    std::vector<Ingredient> ingredients{
        {"target", Target().DbId()},
        {"options", Join(words, " ")},
        {"compiler", GetToolchain().GetInstallation().name + ' ' + ShortHex(GetToolchain().Identity())},
    };
    if (!Instances().empty()) ingredients.push_back({"instances", Join(Instances(), " ")});
    if (const auto& environment = GetToolchain().GetTraits().environment; !environment.empty()) {
        ingredients.push_back({"environment", Join(environment, " ")});
    }
    ingredients.push_back({"source " + Source().Name(), ShortHex(Source().file.text->digest)});
    if (!reads) return ingredients;
    for (const auto& [root, name, file] : reads->files) {
        ingredients.push_back({fmt::format("header {}{}", GetView().own[root].name == "/" ? "/" : "", name),
                               ShortHex(file.text->digest)});
    }
    if (!reads->list->list.system.empty())
        ingredients.push_back({"headers of the system", ShortHex(reads->list->system_digest)});
    return ingredients;
}

std::vector<std::string> Recipe::PathsOf(const Reads& reads) const {
    const View& view = GetView();
    auto paths = GetToolchain().GetInstallation().libraries;
    const auto add = [&](const Root& root, std::string_view name) {
        // A link is listed as it was opened, so that a build sees it lead elsewhere. Ninja would misread a `..` after
        // one.
        const fs::path path = view.PathOf(root, name);
        const bool goes_up = Contains(path.native(), "/../");
        paths.push_back(goes_up ? (fs::weakly_canonical(path.parent_path()) / path.filename()).string()
                                : NormalPath(path.string()));
    };
    if (Source().file.stamp) add(Root{.location = Source().path}, "");
    for (const auto& [root, name, file] : reads.files) {
        if (file.stamp) add(view.own[root], name);
    }
    view.system->ForEach(reads.list->list, [&](std::size_t root, const std::string& name, const auto& file) {
        if (file && file->stamp) add(view.system->Roots()[root], name);
    });
    std::ranges::sort(paths);
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
    return paths;
}

std::string Recipe::Title() const { return fmt::format("{} for {}", Source().path, Target().DbId()); }

}  // namespace olc

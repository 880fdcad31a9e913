#include "src/compile/lookup.hpp"

#include "support/text.hpp"

namespace olc {
namespace {

using cache::Entry;
using cache::Kind;

bool HasInstances(const CodeObject::Contents& contents, const std::vector<std::string>& sorted_instances) {
    std::vector<std::string_view> held;
    for (const KernelInfo& kernel : contents.kernels)
        held.insert(held.end(), kernel.instances.begin(), kernel.instances.end());
    std::ranges::sort(held);
    return std::includes(held.begin(), held.end(), sorted_instances.begin(), sorted_instances.end());
}

/// One recipe's way through the cache. For each target that would do it tries the program's own key, links to a
/// program with more instances, and then the next computed include, after which it starts over.
class Search {
public:
    explicit Search(Recipe& recipe) : recipe_(&recipe), targets_(recipe.AcceptedTargets()) {
        recipe.Tree().SetVisits({});
        if (recipe.IsCacheable()) BeginRound();
    }

    std::optional<cache::Key> Wanted() const { return keys_.empty() ? std::nullopt : std::optional(keys_.back()); }

    void Feed(const std::optional<cache::Hit>& hit) {
        keys_.pop_back();
        const bool was_include = std::exchange(wants_include_, false);
        try {
            if (hit) tier_ = std::max(tier_, hit->tier);
            if (hit && was_include) {
                recipe_->Tree().Learn(ByteReader(hit->entry.Payload()).Read<ComputedInclude>());
                return BeginRound();
            }
            if (hit) Take(hit->entry);
        } catch (const Error&) {
            // An entry that passes its checksum and still makes no sense is a miss like any other.
        }
        if (found || !keys_.empty()) return;
        if (!was_include && recipe_->Tree().ComputesIncludes()) {
            keys_ = {recipe_->NextIncludeKey(targets_[target_])};
            wants_include_ = true;
        } else {
            NextTarget();
        }
    }

    std::optional<Found> found;

private:
    void BeginRound() {
        const auto& instances = recipe_->Instances();
        if (instances.size() > 1) keys_.push_back(recipe_->KeyFor(targets_[target_], {instances[0]}));
        keys_.push_back(recipe_->KeyFor(targets_[target_], instances));
        links_followed_ = 0;
    }

    void Take(const Entry& entry) {
        constexpr int kMaxLinks = 4;
        if (entry.GetLabel().kind == Kind::Link) {
            if (links_followed_++ < kMaxLinks) keys_.push_back(LoadAt<cache::Key>(entry.Payload(), 0));
        } else if (auto contents = Deserialize(entry.Payload()); HasInstances(contents, recipe_->Instances())) {
            found = {std::move(contents), entry.GetKey(), tier_, entry.GetLabel().cost};
            keys_.clear();
        }
    }

    void NextTarget() {
        if (target_++ == 0) own_visits_ = recipe_->Tree().Visits();
        if (target_ == targets_.size()) return recipe_->Tree().SetVisits(std::move(own_visits_));
        recipe_->Tree().SetVisits({});
        BeginRound();
    }

    Recipe* recipe_;
    std::vector<TargetProperties> targets_;
    std::size_t target_ = 0;
    std::vector<cache::Key> keys_;  ///< still to try, the next one last
    bool wants_include_ = false;
    int links_followed_ = 0;
    cache::Tier tier_ = cache::Tier::Local;
    std::vector<SourceTree::Visit> own_visits_;
};

cache::Label LabelFor(const Recipe& recipe, Kind kind, std::chrono::microseconds cost = {}) {
    return {kind, recipe.Tree().Main().name, recipe.Target().DbId(), cost};
}

std::vector<std::string> Differences(const std::vector<Ingredient>& before, const std::vector<Ingredient>& now) {
    std::map<std::string, std::string> old;
    for (const auto& [what, value] : before) old[what] = value;
    std::vector<std::string> differences;
    for (const auto& [what, value] : now) {
        const auto was = old.extract(what);
        if (!was) {
            differences.push_back(what + " is new");
        } else if (was.mapped() != value) {
            const bool is_file = StartsWithAny(what, {"source ", "header "});
            differences.push_back(is_file ? what + " changed"
                                          : fmt::format("{} changed from '{}' to '{}'", what, was.mapped(), value));
        }
    }
    for (const auto& [what, value] : old) differences.push_back(what + " is gone");
    return differences;
}

}  // namespace

std::vector<std::optional<Found>> FindInCache(std::span<Recipe* const> recipes, cache::BinaryCache& cache,
                                              cache::Reach reach) {
    std::vector<Search> searches;
    searches.reserve(recipes.size());
    for (Recipe* recipe : recipes) searches.emplace_back(*recipe);
    for (;;) {
        std::vector<cache::Key> keys;
        for (const Search& search : searches) {
            if (const auto key = search.Wanted()) keys.push_back(*key);
        }
        if (keys.empty()) break;
        const auto hits = cache.Get(keys, reach);
        auto hit = hits.begin();
        for (Search& search : searches) {
            if (search.Wanted()) search.Feed(*hit++);
        }
    }
    std::vector<std::optional<Found>> results;
    results.reserve(searches.size());
    for (Search& search : searches) results.push_back(std::move(search.found));
    return results;
}

std::vector<Entry> EntriesFor(const Recipe& recipe, const CodeObject::Contents& contents,
                              std::chrono::microseconds cost) {
    const auto key = recipe.Key();
    std::vector<Entry> entries;
    entries.emplace_back(key, LabelFor(recipe, Kind::Result, cost), Serialize(contents),
                         ByteWriter()(recipe.Ingredients()).View());
    const auto link_from = [&](const std::vector<std::string>& instances) {
        const auto alias = recipe.KeyFor(recipe.Target(), instances);
        if (alias != key) entries.emplace_back(alias, LabelFor(recipe, Kind::Link), BytesOf(key));
    };
    link_from({});
    for (const auto& instance : recipe.Instances()) link_from({instance});
    return entries;
}

Entry EntryFor(const Recipe& recipe, const ComputedInclude& include) {
    return {recipe.NextIncludeKey(recipe.Target()), LabelFor(recipe, Kind::Link), ByteWriter()(include).View()};
}

std::vector<Ingredient> IngredientsOf(const Entry& entry) {
    return ByteReader(entry.Details()).Read<std::vector<Ingredient>>();
}

std::string ExplainMiss(const Recipe& recipe, cache::BinaryCache& cache) {
    if (!recipe.IsCacheable())
        return "an option, #embed or .incbin reads a file that olc cannot follow, so it is never cached";
    const auto now = recipe.Ingredients();
    std::optional<std::vector<std::string>> nearest;
    for (const Entry& entry : cache.Named(recipe.Tree().Main().name)) {
        try {
            auto differences = Differences(IngredientsOf(entry), now);
            if (!nearest || differences.size() < nearest->size()) nearest = std::move(differences);
        } catch (const FormatError&) {
            continue;
        }
    }
    if (!nearest) return "nothing of that name is cached";
    return nearest->empty() ? "an include now leads to another file" : Join(*nearest, "; ");
}

}  // namespace olc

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

/// The record of an action's read lists is under the digest of that action with no instances and no lessons.
Action BaseAction(const Recipe& recipe, const TargetProperties& target) { return recipe.MakeAction(target, {}, {}); }

cache::Key KeyOf(const Recipe& recipe, const TargetProperties& target, const Action& base,
                 const std::vector<std::string>& instances, const Reads& reads) {
    const auto& lessons = reads.list->list.lessons;
    const bool is_base = instances.empty() && lessons.empty();
    auto key =
        DigestOf(is_base ? base.GetDigest() : recipe.MakeAction(target, instances, lessons).GetDigest(), reads.digest);
    // With the record's first bytes it lies beside the record: in one page of the database, on one node of a cluster.
    std::copy_n(base.GetDigest().begin(), 3, key.begin());
    return key;
}

/// One recipe's way through the cache. For each target that would do it fetches the read lists, and for each of those
/// tries the program's own key and links to a program with more instances.
class Search {
public:
    Search(const Recipe& recipe, SourceReader& reader) : recipe_(&recipe), reader_(&reader), targets_{recipe.Target()} {
        BeginTarget();
        Advance();
    }

    std::optional<cache::Key> Wanted() const { return keys_.empty() ? std::nullopt : std::optional(keys_.back()); }

    void Feed(std::optional<cache::Hit> hit) {
        const bool is_record = keys_.back() == base_->GetDigest();
        keys_.pop_back();
        try {
            if (hit) is_record ? TakeRecord(std::move(hit->entry)) : Take(*hit);
        } catch (const Error&) {
            // An entry that passes its checksum and still makes no sense is a miss like any other.
        }
        Advance();
    }

    Lookup result;

private:
    SystemFiles& System() const { return recipe_->GetToolchain().System(); }

    void BeginTarget() {
        base_ = BaseAction(*recipe_, targets_[target_]);
        if (target_ == 0) result.action = base_->GetDigest();
        asked_for_record_ = false;
        // A program that reads nothing needs no record.
        if (recipe_->SeemsSelfContained()) lists_ = {System().EmptyList()};
    }

    void TakeRecord(Entry entry) {
        std::optional<cache::Record> record;
        const auto items = cache::Record::ItemsOf(entry);
        for (auto index = items.size(); index-- > 0;) {
            auto list = System().Recall(items[index].name);
            if (!list && !record) record.emplace(entry);
            lists_.push_back(list ? std::move(list)
                                  : System().Learn(ByteReader(record->Value(index)).Read<ReadList>()));
        }
        if (target_ == 0) result.record = std::move(entry);
    }

    void Try(SystemFiles::SharedList list) {
        if (!recipe_->Accepts(list->list.lessons)) return;
        try {
            reads_ = Survey(recipe_->GetView(), *reader_, Survey::Purpose::Lookup).Check(std::move(list), *base_);
        } catch (const Error&) {
            return;  // if the compiler still wants that file, the compile says what is wrong with it
        }
        const auto& instances = recipe_->Instances();
        if (instances.size() > 1) keys_.push_back(KeyOf(*recipe_, targets_[target_], *base_, {instances[0]}, *reads_));
        keys_.push_back(KeyOf(*recipe_, targets_[target_], *base_, instances, *reads_));
        links_followed_ = 0;
        tier_ = cache::Tier::Local;
    }

    void Take(const cache::Hit& hit) {
        constexpr int kMaxLinks = 4;
        const Entry& entry = hit.entry;
        tier_ = std::max(tier_, hit.tier);
        if (entry.GetLabel().kind == Kind::Link) {
            if (links_followed_++ < kMaxLinks) keys_.push_back(LoadAt<cache::Key>(entry.Payload(), 0));
        } else if (auto contents = Deserialize(entry.Payload()); HasInstances(contents, recipe_->Instances())) {
            result.found = {std::move(contents), entry.GetKey(), tier_, entry.GetLabel().cost};
            result.reads = std::move(reads_);
            keys_.clear();
        }
    }

    void Advance() {
        while (!result.found && keys_.empty() && target_ < targets_.size()) {
            if (!result.reads) result.reads = std::exchange(reads_, std::nullopt);
            if (!lists_.empty()) {
                auto list = std::move(lists_.back());
                lists_.pop_back();
                Try(std::move(list));
            } else if (!std::exchange(asked_for_record_, true)) {
                keys_.push_back(base_->GetDigest());
            } else {
                if (target_ == 0) targets_ = recipe_->AcceptedTargets();  // a hit is spared the list
                if (++target_ < targets_.size()) BeginTarget();
            }
        }
    }

    const Recipe* recipe_;
    SourceReader* reader_;
    std::vector<TargetProperties> targets_;
    std::size_t target_ = 0;
    std::optional<Action> base_;
    bool asked_for_record_ = false;
    // Still to try, the next one last.
    std::vector<SystemFiles::SharedList> lists_;
    std::vector<cache::Key> keys_;
    std::optional<Reads> reads_;
    int links_followed_ = 0;
    cache::Tier tier_ = cache::Tier::Local;
};

cache::Label LabelFor(const Recipe& recipe, Kind kind, std::chrono::microseconds cost = {}) {
    return {kind, recipe.Source().Name(), recipe.Target().DbId(), cost};
}

/// The list takes the first place, so that a lookup tries the latest first and the oldest is dropped.
cache::Record RecordWith(const SystemFiles::KnownList& list, const std::optional<Entry>& known) {
    constexpr std::uint32_t kListsKept = 32;
    cache::Record record(kListsKept);
    try {
        if (known) record = cache::Record(*known);
    } catch (const FormatError&) {
        // It starts afresh.
    }
    const auto& items = record.Items();
    const auto rank = items.empty() ? 0 : items[0].rank + (items[0].name == list.id ? 0 : 1);
    record.Put({list.id, rank}, ByteWriter()(list.list).Take());
    return record;
}

std::vector<std::string> Differences(const std::vector<Ingredient>& before, const std::vector<Ingredient>& now,
                                     bool knows_headers) {
    std::map<std::string, std::string> old;
    for (const auto& [what, value] : before) old[what] = value;
    std::vector<std::string> differences;
    for (const auto& [what, value] : now) {
        const auto was = old.extract(what);
        if (!was) {
            differences.push_back(what + " is new");
        } else if (was.mapped() != value) {
            const bool is_file = StartsWithAny(what, {"source ", "header"});
            differences.push_back(is_file ? what + " changed"
                                          : fmt::format("{} changed from '{}' to '{}'", what, was.mapped(), value));
        }
    }
    for (const auto& [what, value] : old) {
        if (knows_headers || !what.starts_with("header")) differences.push_back(what + " is gone");
    }
    return differences;
}

}  // namespace

std::vector<Lookup> FindInCache(std::span<const Recipe* const> recipes, cache::BinaryCache& cache, cache::Reach reach,
                                SourceReader& reader) {
    std::vector<Search> searches;
    searches.reserve(recipes.size());
    for (const Recipe* recipe : recipes) searches.emplace_back(*recipe, reader);
    for (;;) {
        std::vector<cache::Key> keys;
        for (const Search& search : searches) {
            if (const auto key = search.Wanted()) keys.push_back(*key);
        }
        if (keys.empty()) break;
        auto hits = cache.Get(keys, reach);
        auto hit = hits.begin();
        for (Search& search : searches) {
            if (search.Wanted()) search.Feed(std::move(*hit++));
        }
    }
    std::vector<Lookup> results;
    results.reserve(searches.size());
    for (Search& search : searches) results.push_back(std::move(search.result));
    return results;
}

cache::Key KeyOf(const Recipe& recipe, const Reads& reads) {
    return KeyOf(recipe, recipe.Target(), BaseAction(recipe, recipe.Target()), recipe.Instances(), reads);
}

std::vector<Entry> EntriesFor(const Recipe& recipe, const Reads& reads, const std::optional<Entry>& record,
                              const CodeObject::Contents& contents, std::chrono::microseconds cost) {
    const auto base = BaseAction(recipe, recipe.Target());
    const auto key = KeyOf(recipe, recipe.Target(), base, recipe.Instances(), reads);
    std::vector<Entry> entries;
    entries.emplace_back(key, LabelFor(recipe, Kind::Result, cost), Serialize(contents),
                         ByteWriter()(recipe.Ingredients(&reads)).View());
    const auto link_from = [&](const std::vector<std::string>& instances) {
        const auto alias = KeyOf(recipe, recipe.Target(), base, instances, reads);
        if (alias != key) entries.emplace_back(alias, LabelFor(recipe, Kind::Link), BytesOf(key));
    };
    link_from({});
    for (const auto& instance : recipe.Instances()) link_from({instance});
    if (!recipe.SeemsSelfContained() || reads.list->id != recipe.GetToolchain().System().EmptyList()->id) {
        entries.push_back(RecordWith(*reads.list, record).ToEntry(base.GetDigest(), LabelFor(recipe, Kind::Record)));
    }
    return entries;
}

std::vector<Ingredient> IngredientsOf(const Entry& entry) {
    return ByteReader(entry.Details()).Read<std::vector<Ingredient>>();
}

std::string ExplainMiss(const Recipe& recipe, const Lookup& lookup, cache::BinaryCache& cache) {
    const auto now = recipe.Ingredients(lookup.reads ? &*lookup.reads : nullptr);
    std::optional<std::vector<std::string>> nearest;
    for (const Entry& entry : cache.Named(recipe.Source().Name())) {
        try {
            auto differences = Differences(IngredientsOf(entry), now, lookup.reads.has_value());
            if (!nearest || differences.size() < nearest->size()) nearest = std::move(differences);
        } catch (const FormatError&) {
            continue;
        }
    }
    if (!nearest) return "nothing of that name is cached";
    return nearest->empty() ? "an include now leads elsewhere, or an earlier olc cached it" : Join(*nearest, "; ");
}

}  // namespace olc

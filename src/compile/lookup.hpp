#pragma once

#include "cache/record.hpp"
#include "src/dialect/recipe.hpp"

namespace olc {

struct Lookup {
    struct Found {
        CodeObject::Contents contents;
        cache::Key key;
        cache::Tier tier;
        std::chrono::microseconds cost;
    };

    /// The digest of the recipe's action for its own target, with no instances.
    Digest action{};
    std::optional<Found> found;
    /// Those that led to it. On a miss, those of the program's latest read list, if it has one.
    std::optional<Reads> reads;
    /// The read lists that are known for the recipe's own target.
    std::optional<cache::Entry> record;
};

/// Looks for each recipe's code. All advance in step, so that a server is asked for a whole batch at once.
std::vector<Lookup> FindInCache(std::span<const Recipe* const> recipes, cache::BinaryCache& cache, cache::Reach reach,
                                SourceReader& reader);

/// The key of the code that `recipe` gives with `reads`.
cache::Key KeyOf(const Recipe& recipe, const Reads& reads);
/// The entries through which FindInCache finds `contents`: by all of its instances, by any one, or by none.
/// `record` is what the lookup had.
std::vector<cache::Entry> EntriesFor(const Recipe& recipe, const Reads& reads,
                                     const std::optional<cache::Entry>& record, const CodeObject::Contents& contents,
                                     std::chrono::microseconds cost);

/// Says how `recipe` differs from the nearest program of its name in the cache.
std::string ExplainMiss(const Recipe& recipe, const Lookup& lookup, cache::BinaryCache& cache);
std::vector<Ingredient> IngredientsOf(const cache::Entry& entry);

}  // namespace olc

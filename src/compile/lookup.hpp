#pragma once

#include "src/compile/recipe.hpp"

namespace olc {

struct Found {
    CodeObject::Contents contents;
    cache::Key key;
    cache::Tier tier;
    std::chrono::microseconds cost;
};

/// Looks for each recipe's code. Where none is found, the recipe is left knowing the computed includes that the cache
/// knows. All advance in step, so that a server is asked for a whole batch at once.
std::vector<std::optional<Found>> FindInCache(std::span<Recipe* const> recipes, cache::BinaryCache& cache,
                                              cache::Reach reach);

/// The entries through which FindInCache finds `contents`: by all of its instances, by any one, or by none.
std::vector<cache::Entry> EntriesFor(const Recipe& recipe, const CodeObject::Contents& contents,
                                     std::chrono::microseconds cost);
/// The entry through which it learns `include`.
cache::Entry EntryFor(const Recipe& recipe, const ComputedInclude& include);

/// Says how `recipe` differs from the nearest program of its name in the cache.
std::string ExplainMiss(const Recipe& recipe, cache::BinaryCache& cache);
std::vector<Ingredient> IngredientsOf(const cache::Entry& entry);

}  // namespace olc

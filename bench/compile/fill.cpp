// bench-fill CACHE_DIR COUNT: adds copies of the cache's programs, under new keys, until it holds COUNT.

#include <algorithm>

#include "cache/local_store.hpp"

int main(int /*count*/, char** words) {
    using namespace olc;
    const Logger log;
    SingleWarning warn(log);
    cache::LocalStore store(std::string(words[1]) + "/olc.sqlite", false, std::uint64_t{1} << 40, warn);
    std::vector<cache::Entry> models, batch;
    for (cache::LocalStore::Page page{.next_id = 0}; page.next_id;) {
        page = store.ReadPage(*page.next_id);
        std::ranges::copy_if(page.entries, std::back_inserter(models),
                             [](const cache::Entry& entry) { return entry.GetLabel().kind == cache::Kind::Result; });
    }
    for (auto held = models.size(); held < std::stoul(words[2]); ++held) {
        const auto& model = models[held % models.size()];
        batch.emplace_back(DigestOf("filler", held), model.GetLabel(), model.Payload(), model.Details());
        if (batch.size() == 5000) store.Put(std::exchange(batch, {}));
    }
    store.Put(batch);
}

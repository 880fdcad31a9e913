#include "src/compile/engine.hpp"

namespace olc {
namespace {

using namespace std::chrono_literals;
using cache::Reach;

Origin OriginOf(cache::Tier tier) {
    constexpr std::array kOrigins{Origin::LocalCache, Origin::Bundle, Origin::NetworkCache, Origin::RemoteCache};
    return kOrigins[static_cast<std::size_t>(tier)];
}

}  // namespace

Engine::Engine(const Settings& settings, Observer observer)
    : settings_(settings),
      observer_(std::move(observer)),
      cache_(settings.cache, settings.log),
      toolchains_(settings, cache_),
      workers_(settings),
      builder_(settings, cache_, workers_, compiles_),
      compiles_({.max_threads = [&settings] { return settings.jobs ? *settings.jobs : DefaultJobCount(); },
                 .idle_time = settings.idle_time,
                 .on_drained = [this] { cache_.Flush(); },
                 .on_thread_exit = [this](std::size_t threads_left) { workers_.ShrinkTo(threads_left); }}),
      fetches_({.max_threads = [] { return 1U; }, .idle_time = settings.idle_time}) {}

template <class Work>
void Engine::Guard(Order& order, const Work& work) {
    try {
        try {
            work();
        } catch (const Error&) {
            throw;
        } catch (const std::runtime_error& error) {
            throw Error(error.what());
        }
    } catch (...) {
        ++failed_;
        order.promise.set_exception(std::current_exception());
    }
}

void Engine::CheckCancelled(std::uint64_t epoch) const {
    if (epoch != epoch_) throw Error("the compile was cancelled");
}

std::vector<std::future<CodeObject>> Engine::Submit(std::span<const CompileRequest> requests, bool urgent) {
    std::vector<std::future<CodeObject>> futures;
    Orders misses;
    for (const CompileRequest& request : requests) {
        auto order = std::make_shared<Order>();
        order->epoch = epoch_;
        order->urgent = urgent;
        futures.push_back(order->promise.get_future());
        Guard(*order, [&] {
            order->recipe.emplace(request, settings_, toolchains_, reader_);
            if (!Serve({order}, Reach::Machine).empty()) misses.push_back(order);
        });
        if (observer_ && order->recipe) observer_(request, *order->recipe);
    }
    if (cache_.Network() || cache_.Remote()) {
        if (misses.empty()) return futures;
        fetches_.Post([this, misses = std::move(misses)] {
            for (const auto& order : Serve(misses, Reach::Cluster)) Schedule(order);
        });
    } else {
        for (const auto& order : misses) Schedule(order);
    }
    return futures;
}

Engine::Orders Engine::Serve(const Orders& orders, Reach reach) {
    std::vector<Recipe*> recipes;
    for (const auto& order : orders) recipes.push_back(&*order->recipe);
    auto results = FindInCache(recipes, cache_, reach);
    Orders rest;
    for (std::size_t index = 0; index < orders.size(); ++index) {
        auto& found = results[index];
        if (!found) {
            rest.push_back(orders[index]);
            continue;
        }
        Guard(*orders[index], [&] {
            auto code = recipes[index]->Deliver(std::move(found->contents), OriginOf(found->tier), found->key);
            cache_.CountHit(found->tier, found->cost);
            ++cached_;
            orders[index]->promise.set_value(std::move(code));
        });
    }
    return rest;
}

void Engine::Schedule(const std::shared_ptr<Order>& order) {
    const bool jumps_queue = order->urgent && order->waited == 0ms;
    Guard(*order, [&] {
        compiles_.Post([this, order] { Guard(*order, [&] { Attempt(order); }); },
                       jumps_queue ? TaskQueue::kFirst : TaskQueue::Clock::now() + order->waited);
    });
}

void Engine::Attempt(const std::shared_ptr<Order>& order) {
    CheckCancelled(order->epoch);
    if (order->waited > 0ms && Serve({order}, Reach::Cluster).empty()) return;
    Recipe& recipe = *order->recipe;
    // All who want this program must name one lease, whichever computed includes they have learned so far.
    recipe.Tree().SetVisits({});
    const auto lease =
        recipe.IsCacheable() ? cache_.TryLease(recipe.Key(), Reach::Cluster) : std::make_unique<cache::Lease>();
    if (!lease) {
        // Another is compiling it. This thread takes other work meanwhile.
        order->waited = std::clamp(order->waited * 3 / 2, 4ms, 200ms);
        return Schedule(order);
    }
    if (Serve({order}, Reach::Cluster).empty()) return;
    try {
        Compile(*order, *lease);
    } catch (...) {
        if (order->epoch == epoch_) lease->GiveUp();
        throw;
    }
}

void Engine::Compile(Order& order, cache::Lease& lease) {
    Recipe& recipe = *order.recipe;
    if (settings_.log.Shows(LogLevel::Info)) {
        settings_.log.Write(LogLevel::Info, "compiling {}: {}", recipe.Title(), ExplainMiss(recipe, cache_));
    }
    cache_.CountMiss();
    const auto start = std::chrono::steady_clock::now();
    auto contents = builder_.Build(recipe, lease, [this, epoch = order.epoch] { CheckCancelled(epoch); });
    const auto cost = std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start);
    const bool stored = recipe.IsCacheable() && recipe.GetToolchain().IsUnchanged() &&
                        cache_.Put(EntriesFor(recipe, contents, cost), Reach::Cluster);
    if (!stored) lease.GiveUp();
    auto code = recipe.Deliver(std::move(contents), Origin::Compiled, recipe.Key());
    ++compiled_;
    order.promise.set_value(std::move(code));
}

std::vector<std::string> Engine::Dependencies(const CompileRequest& request) {
    Recipe recipe(request, settings_, toolchains_, reader_);
    FindInCache(std::array{&recipe}, cache_, Reach::Machine);  // for the computed includes that the cache knows
    auto paths = recipe.GetToolchain().GetInstallation().libraries;
    for (const Unit* unit : recipe.Tree().Units(true)) {
        if (unit->stamp) paths.push_back(fs::canonical(unit->path).string());
    }
    return paths;
}

CompilerStatistics Engine::Statistics() const {
    return {compiled_, cached_, failed_, builder_.CompiledWithPch(), workers_.StartedCount(), builder_.PchsBuilt()};
}

}  // namespace olc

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
      builder_(settings, cache_, workers_, compiles_, reader_),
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
        if (std::exchange(order.is_settled, true)) return;
        ++failed_;
        if (!order.promise) order.promise.emplace();
        order.promise->set_exception(std::current_exception());
    }
}

void Engine::Cancellation::Check() const {
    if (HasHappened()) throw Error("the compile was cancelled");
}

void Engine::Order::Fulfil(CodeObject result) {
    promise ? promise->set_value(std::move(result)) : void(code = std::move(result));
    is_settled = true;
}

bool Engine::Prepare(Order& order, const CompileRequest& request) {
    if (observer_ && !order.on_reads) order.on_reads = std::bind_front(observer_, request);
    Guard(order, [&] {
        if (request.verbatim) {
            order.recipe = std::make_unique<VerbatimRecipe>(request, settings_, toolchains_);
        } else {
            order.recipe = std::make_unique<PortableRecipe>(request, settings_, toolchains_, reader_);
        }
    });
    return order.recipe != nullptr;
}

Engine::Orders Engine::TryServe(const Orders& orders, Reach reach) {
    try {
        return Serve(orders, reach);
    } catch (...) {
        if (orders.size() == 1) Guard(*orders[0], [] { throw; });
    }
    // The fault may be one request's, and must not fail the others.
    Orders rest;
    for (const auto& order : orders) {
        if (!order->is_settled && !TryServe({order}, reach).empty()) rest.push_back(order);
    }
    return rest;
}

void Engine::Pursue(Orders misses) {
    if (misses.empty()) return;
    if (cache_.Network() || cache_.Remote()) {
        fetches_.Post([this, misses = std::move(misses)] {
            for (const auto& order : TryServe(misses, Reach::Cluster)) Schedule(order);
        });
    } else {
        for (const auto& order : misses) Schedule(order);
    }
}

CodeObject Engine::Get(const CompileRequest& request, const CancelCount& cancels) {
    const auto order = std::make_shared<Order>(cancels, true);
    const bool missed = Prepare(*order, request) && !TryServe({order}, Reach::Machine).empty();
    if (order->code) return std::move(*order->code);
    auto future = (missed ? order->promise.emplace() : *order->promise).get_future();
    if (missed) Pursue({order});
    return future.get();
}

std::vector<std::future<CodeObject>> Engine::Submit(std::span<const CompileRequest> requests,
                                                    const CancelCount& cancels) {
    std::vector<std::future<CodeObject>> futures;
    // Those that are looked up together share a lock of the database.
    constexpr std::size_t kLookedUpTogether = 64;
    Orders ready, misses;
    for (const CompileRequest& request : requests) {
        auto order = std::make_shared<Order>(cancels, false);
        futures.push_back(order->promise.emplace().get_future());
        if (Prepare(*order, request)) ready.push_back(std::move(order));
        if (ready.size() < kLookedUpTogether && futures.size() < requests.size()) continue;
        std::ranges::move(TryServe(std::exchange(ready, {}), Reach::Machine), std::back_inserter(misses));
    }
    Pursue(std::move(misses));
    return futures;
}

Engine::Orders Engine::Serve(const Orders& orders, Reach reach) {
    std::vector<const Recipe*> recipes;
    for (const auto& order : orders) recipes.push_back(&*order->recipe);
    auto lookups = FindInCache(recipes, cache_, reach, reader_);
    Orders rest;
    for (std::size_t index = 0; index < orders.size(); ++index) {
        Order& order = *orders[index];
        auto& found = lookups[index].found;
        if (!found) {
            order.last_miss = std::move(lookups[index]);
            rest.push_back(orders[index]);
            continue;
        }
        Guard(order, [&] {
            const Reads& reads = *lookups[index].reads;
            if (order.on_reads) order.on_reads(*order.recipe, reads);
            found->contents.origin = OriginOf(found->tier);
            found->contents.key = ShortHex(found->key);
            found->contents.time_saved = found->cost;
            auto code = order.recipe->Deliver(std::move(found->contents), lookups[index].action, reads);
            if (order.counts_hit) {
                cache_.CountHit(found->tier, found->cost);
                ++cached_;
            }
            order.Fulfil(std::move(code));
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
    order->cancellation.Check();
    if (order->waited > 0ms && Serve({order}, Reach::Cluster).empty()) return;
    const Recipe& recipe = *order->recipe;
    // What it reads is not known yet, so all who want this action name one lease.
    const auto lease =
        recipe.GetToolchain().IsObservable()
            ? cache_.TryLease(recipe.MakeAction(recipe.Target(), recipe.Instances(), {}).GetDigest(), Reach::Cluster)
            : std::make_unique<cache::Lease>();
    if (!lease) {
        // Another is compiling it. This thread takes other work meanwhile.
        order->waited = std::clamp(order->waited * 3 / 2, 4ms, 200ms);
        return Schedule(order);
    }
    if (Serve({order}, Reach::Cluster).empty()) return;
    try {
        Compile(*order, *lease);
    } catch (...) {
        if (!order->cancellation.HasHappened()) lease->GiveUp();
        throw;
    }
}

void Engine::Compile(Order& order, cache::Lease& lease) {
    const Recipe& recipe = *order.recipe;
    if (settings_.log.Shows(LogLevel::Info)) {
        settings_.log.Write(LogLevel::Info, "compiling {}: {}", recipe.Title(),
                            ExplainMiss(recipe, order.last_miss, cache_));
    }
    cache_.CountMiss();
    const auto start = std::chrono::steady_clock::now();
    auto build =
        builder_.Run(recipe, lease, std::bind_front(&Cancellation::Check, order.cancellation), [&](const Reads& reads) {
            if (order.on_reads) order.on_reads(recipe, reads);
        });
    const auto cost = std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start);
    if (!build.why_uncacheable.empty()) {
        settings_.log.Write(LogLevel::Info, "{} is not cached: {}", recipe.Title(), build.why_uncacheable);
        lease.GiveUp();
    } else if (!cache_.Put(EntriesFor(recipe, build.reads, order.last_miss.record, build.contents, cost),
                           Reach::Cluster)) {
        lease.GiveUp();
    }
    build.contents.origin = Origin::Compiled;
    build.contents.key = ShortHex(KeyOf(recipe, build.reads));
    auto code = recipe.Deliver(std::move(build.contents), order.last_miss.action, build.reads);
    ++compiled_;
    order.Fulfil(std::move(code));
}

std::vector<std::string> Engine::Dependencies(const CompileRequest& request, const CancelCount& cancels) {
    std::optional<std::vector<std::string>> paths;
    const auto order = std::make_shared<Order>(cancels, true);
    order->counts_hit = false;
    order->on_reads = [&](const Recipe& recipe, const Reads& reads) { paths = recipe.PathsOf(reads); };
    auto future = order->promise.emplace().get_future();
    if (Prepare(*order, request)) Pursue(TryServe({order}, Reach::Machine));
    future.wait();
    // A program that does not compile still has files to watch.
    if (!paths) future.get();
    return std::move(paths).value();
}

CompilerStatistics Engine::Statistics() const {
    return {compiled_, cached_, failed_, builder_.CompiledWithPch(), workers_.StartedCount(), builder_.PchsBuilt()};
}

}  // namespace olc

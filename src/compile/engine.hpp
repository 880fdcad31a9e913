#pragma once

#include "src/compile/builder.hpp"
#include "src/compile/lookup.hpp"

namespace olc {

/// Takes requests through the tiers of the cache and, on a miss, through a lease to a compile. It is all of a Compiler
/// that belongs to one process. Thread-safe.
class Engine {
public:
    /// Told of each request once it is known what it reads, on any thread.
    using Observer = std::function<void(const CompileRequest&, const Recipe&, const Reads&)>;

    Engine(const Settings& settings, Observer observer);

    std::vector<std::future<CodeObject>> Submit(std::span<const CompileRequest> requests, bool urgent);
    void Cancel() { ++epoch_; }
    std::vector<std::string> Dependencies(const CompileRequest& request);
    CompilerStatistics Statistics() const;

private:
    struct Order {
        std::optional<Recipe> recipe;
        std::function<void(const Recipe&, const Reads&)> on_reads;
        Lookup last_miss;
        std::promise<CodeObject> promise;
        std::uint64_t epoch = 0;
        bool urgent = false, counts_hit = true;
        std::chrono::milliseconds waited{};
    };
    using Orders = std::vector<std::shared_ptr<Order>>;

    std::shared_ptr<Order> NewOrder(bool urgent) const;
    /// Returns whether it is left to be fetched or compiled.
    bool Begin(const std::shared_ptr<Order>& order, const CompileRequest& request);
    void Pursue(Orders misses);
    /// Fulfils the orders that the cache holds and returns the rest.
    Orders Serve(const Orders& orders, cache::Reach reach);
    void Schedule(const std::shared_ptr<Order>& order);
    void Attempt(const std::shared_ptr<Order>& order);
    void Compile(Order& order, cache::Lease& lease);
    void CheckCancelled(std::uint64_t epoch) const;
    template <class Work>
    void Guard(Order& order, const Work& work);

    const Settings& settings_;
    const Observer observer_;
    cache::BinaryCache cache_;
    Toolchains toolchains_;
    SourceReader reader_;
    WorkerPool workers_;
    Builder builder_;
    std::atomic<std::uint64_t> epoch_ = 0, compiled_ = 0, cached_ = 0, failed_ = 0;
    // Last, so that their tasks end before anything that those use. Fetches post compiles.
    TaskQueue compiles_, fetches_;
};

}  // namespace olc

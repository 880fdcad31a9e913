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

    /// Raising it cancels the requests that were submitted with it.
    using CancelCount = std::shared_ptr<std::atomic<std::uint64_t>>;

    Engine(const Settings& settings, Observer observer);

    /// Goes ahead of what was submitted.
    CodeObject Get(const CompileRequest& request, const CancelCount& cancels);
    std::vector<std::future<CodeObject>> Submit(std::span<const CompileRequest> requests, const CancelCount& cancels);
    std::vector<std::string> Dependencies(const CompileRequest& request, const CancelCount& cancels);
    CompilerStatistics Statistics() const;
    /// Writes and publishes what the cache has only noted so far.
    void Flush() { cache_.Flush(); }

private:
    struct Cancellation {
        CancelCount count;
        std::uint64_t count_at_start = *count;

        bool HasHappened() const { return *count != count_at_start; }
        void Check() const;
    };
    struct Order {
        Order(const CancelCount& cancels, bool is_urgent) : cancellation{cancels}, urgent(is_urgent) {}
        void Fulfil(CodeObject result);

        const Cancellation cancellation;
        const bool urgent;
        std::unique_ptr<const Recipe> recipe;
        std::function<void(const Recipe&, const Reads&)> on_reads;
        Lookup last_miss;
        /// Until there is one, the result goes into `code`: a promise would cost a hit a system call.
        std::optional<std::promise<CodeObject>> promise;
        std::optional<CodeObject> code;
        bool counts_hit = true, is_settled = false;
        std::chrono::milliseconds waited{};
    };
    using Orders = std::vector<std::shared_ptr<Order>>;

    /// Gives the order its recipe, or fails it.
    bool Prepare(Order& order, const CompileRequest& request);
    void Pursue(Orders misses);
    /// Fulfils the orders that the cache holds and returns the rest.
    Orders Serve(const Orders& orders, cache::Reach reach);
    /// The same, but what goes wrong fails the orders that it concerns.
    Orders TryServe(const Orders& orders, cache::Reach reach);
    void Schedule(const std::shared_ptr<Order>& order);
    void Attempt(const std::shared_ptr<Order>& order);
    void Compile(Order& order, cache::Lease& lease);
    /// Fails the order with what `work` throws.
    template <class Work>
    void Guard(Order& order, const Work& work);

    const Settings& settings_;
    const Observer observer_;
    cache::BinaryCache cache_;
    Toolchains toolchains_;
    SourceReader reader_;
    WorkerPool workers_;
    Builder builder_;
    std::atomic<std::uint64_t> compiled_ = 0, cached_ = 0, failed_ = 0;
    // Last, so that their tasks end before anything that those use. Fetches post compiles.
    TaskQueue compiles_, fetches_;
};

}  // namespace olc

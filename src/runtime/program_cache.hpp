#pragma once

#include <functional>

#include "src/runtime/pair_map.hpp"
#include "src/runtime/program_loader.hpp"
#include "support/task_queue.hpp"

namespace olc::detail {

/// The programs that a handle has loaded or is loading, by name and params. No lock is held during a compile, and
/// those who want the same program wait for one. Thread-safe.
class ProgramCache {
public:
    /// `loader` must outlive it. Its destructor waits for what was prefetched.
    explicit ProgramCache(const ProgramLoader& loader);

    /// A module that holds `kernel`, if that is a template instance.
    std::shared_ptr<Module> Get(std::string_view name, std::string_view params, std::string_view kernel = {});
    bool Has(std::string_view name, std::string_view params);
    /// The modules that it holds for the program now.
    std::vector<std::shared_ptr<Module>> Loaded(std::string_view name, std::string_view params);
    void Add(std::string_view name, std::string_view params, std::shared_ptr<Module> module);

    /// `result` returns the module or throws what went wrong.
    using Done = std::function<void(std::size_t index, const std::function<std::shared_ptr<Module>()>& result)>;
    /// Calls `done` for each request, from a thread of its own.
    void Prefetch(const std::vector<ProgramRequest>& requests, const Done& done);

    /// Grows whenever a name could come to mean another module.
    std::uint64_t Generation() const;

private:
    struct Entry;
    using EntryPtr = std::shared_ptr<Entry>;
    using Names = std::vector<std::string>;

    EntryPtr Find(const PairView& key, const Names& instances);
    EntryPtr Insert(const PairView& key, Names instances, std::shared_future<LoadedProgram> program);
    /// Waits for `entry`, else for one that serves, else loads the program. The result is no older than the
    /// registered sources of `generation`.
    std::shared_ptr<Module> Resolve(const PairView& key, const Names& instances, EntryPtr entry,
                                    std::uint64_t generation);
    /// Forgets the entry if it fails.
    std::shared_ptr<Module> Await(const PairView& key, const EntryPtr& entry);
    /// Takes out the entries of `key` for which `unwanted` holds.
    void Drop(const PairView& key, const std::function<bool(const Entry&)>& unwanted);

    const ProgramLoader& loader_;
    std::atomic<std::uint64_t> additions_ = 0;
    std::mutex mutex_;
    PairMap<std::vector<EntryPtr>> entries_;
    TaskQueue background_;
};

}  // namespace olc::detail

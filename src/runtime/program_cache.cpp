#include "src/runtime/program_cache.hpp"

#include <algorithm>
#include <ranges>

#include "src/dialect/provenance.hpp"
#include "src/object/kernel_name.hpp"
#include "src/source/registry.hpp"
#include "support/paths.hpp"

namespace olc::detail {

struct ProgramCache::Entry {
    Names instances;
    /// Deferred: the first thread to wait does the work, and the others wait for it.
    std::shared_future<LoadedProgram> program;
    std::string name;
    /// The registered sources are known to be as it read them up to this generation.
    mutable std::atomic<std::uint64_t> generation = RegistryGeneration();
    std::atomic<bool> loaded = false;
    bool serves_all = false;  ///< the app added it

    /// What it reads is not known until it is loaded, so it counts as current until then.
    bool IsCurrent() const {
        const auto now = RegistryGeneration();
        if (!loaded || generation == now || !program.get().provenance) return true;
        const auto matters = [&, source = NormalPath(name)](const std::string& registered) {
            return registered == source || program.get().provenance->LooksUp(registered);
        };
        if (AnyRegisteredSince(generation, matters)) return false;
        generation = now;
        return true;
    }
    bool Serves(const Names& wanted) const {
        return (serves_all || std::ranges::includes(instances, wanted)) && IsCurrent();
    }
};

ProgramCache::ProgramCache(const ProgramLoader& loader)
    : loader_(loader), background_({.max_threads = [] { return 2U; }, .idle_time = std::chrono::seconds(1)}) {}

std::uint64_t ProgramCache::Generation() const { return RegistryGeneration() + additions_; }

ProgramCache::EntryPtr ProgramCache::Find(const PairView& key, const Names& instances) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    const auto entry = std::ranges::find_if(found->second, [&](const EntryPtr& one) { return one->Serves(instances); });
    return entry == found->second.end() ? nullptr : *entry;
}

ProgramCache::EntryPtr ProgramCache::Insert(const PairView& key, Names instances,
                                            std::shared_future<LoadedProgram> program) {
    auto entry = std::make_shared<Entry>();
    entry->instances = std::move(instances);
    entry->program = std::move(program);
    entry->name = key.first;
    return Obtain(entries_, key).emplace_back(std::move(entry));
}

void ProgramCache::Drop(const PairView& key, const std::function<bool(const Entry&)>& unwanted) {
    std::vector<EntryPtr> dropped;  // outlives the lock, because unloading a module waits for the device
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(key);
    if (found == entries_.end()) return;
    dropped = found->second;
    std::erase_if(found->second, [&](const EntryPtr& entry) { return unwanted(*entry); });
    if (found->second.empty()) entries_.erase(found);
}

std::shared_ptr<Module> ProgramCache::Await(const PairView& key, const EntryPtr& entry) {
    try {
        auto module = entry->program.get().module;
        // Only now do the older entries go: a program that did not change has found its module, and its variables.
        if (!entry->loaded.exchange(true)) {
            Drop(key, [&](const Entry& old) { return !old.IsCurrent() && entry->Serves(old.instances); });
        }
        return module;
    } catch (...) {
        Drop(key, [&](const Entry& other) { return &other == entry.get(); });
        throw;
    }
}

std::shared_ptr<Module> ProgramCache::Resolve(const PairView& key, const Names& instances, EntryPtr entry,
                                              std::uint64_t generation) {
    for (;; entry = nullptr) {
        std::unique_lock lock(mutex_);
        if (!entry) entry = Find(key, instances);
        if (!entry) {
            auto load = [this, request = ProgramRequest{std::string(key.first), std::string(key.second), instances}] {
                return loader_.Load(request);
            };
            entry = Insert(key, instances, std::async(std::launch::deferred, std::move(load)));
        }
        lock.unlock();
        try {
            auto module = Await(key, entry);
            if (entry->generation >= generation || entry->IsCurrent()) return module;
        } catch (const Error&) {
            // Otherwise another's instance may be at fault, or a source that has since been replaced.
            if (entry->instances == instances && entry->generation >= generation) throw;
        }
    }
}

std::shared_ptr<Module> ProgramCache::Get(std::string_view name, std::string_view params, std::string_view kernel) {
    return Resolve({name, params}, IsTemplateInstance(kernel) ? Names{CanonicalName(kernel)} : Names(), nullptr,
                   RegistryGeneration());
}

bool ProgramCache::Has(std::string_view name, std::string_view params) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(PairView(name, params));
    return found != entries_.end() && std::ranges::any_of(found->second, [](const EntryPtr& entry) {
               return entry->loaded && entry->IsCurrent();
           });
}

std::vector<std::shared_ptr<Module>> ProgramCache::Loaded(std::string_view name, std::string_view params) {
    std::vector<std::shared_ptr<Module>> modules;
    const std::scoped_lock lock(mutex_);
    if (const auto found = entries_.find(PairView(name, params)); found != entries_.end()) {
        for (const EntryPtr& entry : found->second) {
            if (entry->loaded) modules.push_back(entry->program.get().module);
        }
    }
    return modules;
}

void ProgramCache::Add(std::string_view name, std::string_view params, std::shared_ptr<Module> module) {
    std::promise<LoadedProgram> ready;
    ready.set_value({std::move(module)});
    const PairView key(name, params);
    std::vector<EntryPtr> replaced;  // outlives the lock
    const std::scoped_lock lock(mutex_);
    replaced.swap(Obtain(entries_, key));
    const auto entry = Insert(key, {}, ready.get_future());
    entry->serves_all = true;
    entry->loaded = true;
    ++additions_;
}

void ProgramCache::Prefetch(const std::vector<ProgramRequest>& requests, const Done& done) {
    using Loads = std::vector<std::future<LoadedProgram>>;
    const auto generation = RegistryGeneration();
    const auto missing = std::make_shared<std::vector<ProgramRequest>>();
    // The whole batch goes to the compiler at once, when the first of its programs is waited for.
    const auto batch = std::async(std::launch::deferred, [this, missing] {
                           return std::make_shared<Loads>(loader_.Start(*missing));
                       }).share();
    std::vector<EntryPtr> entries;
    {
        const std::scoped_lock lock(mutex_);
        for (const auto& request : requests) {
            const PairView key(request.name, request.params);
            auto instances = InstancesAmong(request.kernels);
            auto& entry = entries.emplace_back(Find(key, instances));
            if (entry) continue;
            const auto load = [batch, index = missing->size()] { return batch.get()->at(index).get(); };
            missing->push_back({request.name, request.params, instances});
            entry = Insert(key, std::move(instances), std::async(std::launch::deferred, load));
        }
    }
    // Here rather than in the background, so that the sources are read before the caller can change them.
    batch.wait();
    for (std::size_t index = 0; index < requests.size(); ++index) {
        background_.Post([this, done, index, generation, request = requests[index], entry = entries[index]] {
            done(index, [&] {
                auto module =
                    Resolve({request.name, request.params}, InstancesAmong(request.kernels), entry, generation);
                for (const auto& kernel : request.kernels) module->FindFunction(kernel);
                return module;
            });
        });
    }
}

}  // namespace olc::detail

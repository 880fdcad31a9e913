#include "src/runtime/program_cache.hpp"

#include <algorithm>
#include <ranges>

#include "src/object/kernel_name.hpp"
#include "src/source/registry.hpp"

namespace olc::detail {

struct ProgramCache::Entry {
    Names instances;
    /// Deferred: the first thread to wait does the work, and the others wait for it.
    std::shared_future<std::shared_ptr<Module>> module;
    /// Of the registered sources when it was asked for. Empty for a program that the app added, which serves all.
    std::optional<std::uint64_t> generation;
    std::atomic<bool> loaded = false;

    bool IsCurrent() const { return !generation || *generation == RegistryGeneration(); }
    bool Serves(const Names& wanted) const {
        return IsCurrent() && (!generation || std::ranges::includes(instances, wanted));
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
                                            std::shared_future<std::shared_ptr<Module>> module) {
    auto entry = std::make_shared<Entry>();
    entry->instances = std::move(instances);
    entry->module = std::move(module);
    entry->generation = RegistryGeneration();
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
        auto module = entry->module.get();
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

std::shared_ptr<Module> ProgramCache::Resolve(const PairView& key, const Names& instances, EntryPtr entry) {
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
            return Await(key, entry);
        } catch (const Error&) {
            if (entry->instances == instances) throw;  // otherwise another's instance may be at fault
        }
    }
}

std::shared_ptr<Module> ProgramCache::Get(std::string_view name, std::string_view params, std::string_view kernel) {
    return Resolve({name, params}, IsTemplateInstance(kernel) ? Names{CanonicalName(kernel)} : Names(), nullptr);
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
            if (entry->loaded) modules.push_back(entry->module.get());
        }
    }
    return modules;
}

void ProgramCache::Add(std::string_view name, std::string_view params, std::shared_ptr<Module> module) {
    std::promise<std::shared_ptr<Module>> ready;
    ready.set_value(std::move(module));
    const PairView key(name, params);
    std::vector<EntryPtr> replaced;  // outlives the lock
    const std::scoped_lock lock(mutex_);
    replaced.swap(Obtain(entries_, key));
    const auto entry = Insert(key, {}, ready.get_future());
    entry->generation.reset();
    entry->loaded = true;
    ++additions_;
}

void ProgramCache::Prefetch(const std::vector<ProgramRequest>& requests, const Done& done) {
    using Loads = std::vector<std::future<std::shared_ptr<Module>>>;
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
        background_.Post([this, done, index, request = requests[index], entry = entries[index]] {
            done(index, [&] {
                auto module = Resolve({request.name, request.params}, InstancesAmong(request.kernels), entry);
                for (const auto& kernel : request.kernels) module->FindFunction(kernel);
                return module;
            });
        });
    }
}

}  // namespace olc::detail

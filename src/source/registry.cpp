#include "src/source/registry.hpp"

#include <atomic>

#include <olc/source.hpp>

#include "support/fork_guard.hpp"
#include "support/paths.hpp"

namespace olc {
namespace {

// Process-wide because embedded kernels register themselves before main, when there is nothing to pass them to.
struct Registry {
    std::mutex mutex;
    SourceMap sources;
    std::shared_ptr<const SourceMap> snapshot;  ///< made when it is first asked for
    std::atomic<std::uint64_t> generation = 0;
    std::map<std::string, std::uint64_t> generations;  ///< of each name's last change
    std::map<std::uint64_t, std::string> changes;      ///< the same, by generation
};

Registry& TheRegistry() {
    // Never destroyed: a static Handle may outlive any static made here.
    static auto* const registry = new Registry;
    return *registry;
}

}  // namespace

void RegisterSource(const std::string& name, std::string text) {
    if (name.empty()) throw Error("a registered source needs a name");
    if (text.size() > kMaxSourceSize) throw Error(name + " is larger than the limit of 64 MiB");
    auto source = std::make_shared<const SourceText>(std::move(text));
    auto& registry = TheRegistry();
    const ForkGuard guard;
    const std::scoped_lock lock(registry.mutex);
    const auto path = NormalPath(name);
    auto& slot = registry.sources[path];
    if (slot && slot->Original().digest == source->Original().digest) return;
    slot = std::move(source);
    registry.snapshot = nullptr;
    const auto generation = registry.generation + 1;
    registry.changes.erase(std::exchange(registry.generations[path], generation));
    registry.changes[generation] = path;
    registry.generation = generation;
}

std::shared_ptr<const SourceMap> RegisteredSources() {
    auto& registry = TheRegistry();
    if (registry.generation == 0) return nullptr;
    const ForkGuard guard;
    const std::scoped_lock lock(registry.mutex);
    if (!registry.snapshot) registry.snapshot = std::make_shared<const SourceMap>(registry.sources);
    return registry.snapshot;
}

std::uint64_t RegistryGeneration() { return TheRegistry().generation.load(std::memory_order_acquire); }

bool AnyRegisteredSince(std::uint64_t generation, const std::function<bool(const std::string&)>& matters) {
    auto& registry = TheRegistry();
    const ForkGuard guard;
    const std::scoped_lock lock(registry.mutex);
    return std::any_of(registry.changes.upper_bound(generation), registry.changes.end(),
                       [&](const auto& change) { return matters(change.second); });
}

SharedText FindBuiltinSource(const std::string& name) {
    for (const auto& file : BuiltinFiles()) {
        if (file.name == name) return std::make_shared<const SourceText>(std::string(file.text));
    }
    return nullptr;
}

}  // namespace olc

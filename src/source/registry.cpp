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
    auto& slot = registry.sources[NormalPath(name)];
    if (slot && slot->Original().digest == source->Original().digest) return;
    slot = std::move(source);
    registry.snapshot = nullptr;
    ++registry.generation;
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

SharedText FindBuiltinSource(const std::string& name) {
    for (const auto& file : BuiltinFiles()) {
        if (file.name == name) return std::make_shared<const SourceText>(std::string(file.text));
    }
    return nullptr;
}

}  // namespace olc

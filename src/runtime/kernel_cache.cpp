#include "src/runtime/kernel_cache.hpp"

#include "src/runtime/grid.hpp"

namespace olc::detail {

KernelCache::Slot* KernelCache::Find(const PairView& key, std::size_t index) {
    const auto slots = slots_.find(key);
    if (slots == slots_.end()) return nullptr;
    const auto slot = slots->second.find(index);
    return slot == slots->second.end() ? nullptr : &slot->second;
}

ShapedFunction KernelCache::Refresh(const PairView& key, std::size_t index, const KernelRequest& request, Dim3 vld,
                                    Dim3 vgd) {
    const std::scoped_lock lock(mutex_);
    Slot* slot = Find(key, index);
    if (!slot || slot->generation != request.generation || slot->kernel != request.kernel ||
        slot->program != request.program || slot->params != request.params) {
        return {};
    }
    auto& [function, shape] = slot->filed;
    if (shape.block != vld || WorkItems(shape.block, shape.grid) != vgd) shape = function->ShapeFor(vld, vgd);
    return slot->filed;
}

// In File and Clear, what is taken out outlives the lock, because unloading a module waits for the device.

void KernelCache::File(const PairView& key, std::size_t index, const KernelRequest& request, ShapedFunction kernel) {
    Slot slot{std::string(request.program), std::string(request.kernel), std::string(request.params),
              request.generation, std::move(kernel)};
    const std::scoped_lock lock(mutex_);
    std::swap(Obtain(slots_, key)[index], slot);
}

void KernelCache::Clear(const PairView& key) {
    PairMap<Slots>::node_type cleared;
    const std::scoped_lock lock(mutex_);
    if (const auto found = slots_.find(key); found != slots_.end()) cleared = slots_.extract(found);
}

bool KernelCache::Has(const PairView& key) {
    const std::scoped_lock lock(mutex_);
    return slots_.contains(key);
}

ShapedFunction KernelCache::Get(const PairView& key, std::size_t index) {
    const std::scoped_lock lock(mutex_);
    const Slot* slot = Find(key, index);
    return slot ? slot->filed : ShapedFunction();
}

std::vector<ShapedFunction> KernelCache::All(const PairView& key) {
    std::vector<ShapedFunction> kernels;
    const std::scoped_lock lock(mutex_);
    if (const auto found = slots_.find(key); found != slots_.end()) {
        for (const auto& [index, slot] : found->second) kernels.push_back(slot.filed);
    }
    return kernels;
}

}  // namespace olc::detail

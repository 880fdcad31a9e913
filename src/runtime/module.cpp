#include "src/runtime/module.hpp"

#include <fmt/core.h>

#include "src/device/drivers.hpp"
#include "src/object/formats.hpp"
#include "src/object/kernel_name.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace olc::detail {
namespace {

/// Holds, until the process ends, the image of a module that could not be unloaded.
void Abandon(std::unique_ptr<const CodeObject> code) {
    static std::mutex mutex;
    static auto& abandoned = *new std::vector<std::unique_ptr<const CodeObject>>;
    const std::scoped_lock lock(mutex);
    abandoned.push_back(std::move(code));
}

/// Objects that the toolchains add beside the source's own.
bool IsGenerated(std::string_view symbol) { return Contains(symbol, ".") || StartsWithAny(symbol, {"__", "$"}); }

/// Those that the driver can find.
std::vector<std::string_view> VisibleSymbols(const CodeObject& code) {
    return ObjectSymbols(ElfFile(code.Image()), code.Target().GetVendor() == Vendor::Amd ? SHT_DYNSYM : SHT_SYMTAB);
}

std::optional<std::string> SymbolOf(const CodeObject& code, std::string_view variable) {
    const auto wanted = CanonicalName(variable);
    for (const auto visible : VisibleSymbols(code)) {
        std::string symbol(visible);
        if (symbol == variable || CanonicalName(Signature(symbol)) == wanted) return symbol;
    }
    return std::nullopt;
}

}  // namespace

Module::Module(Device& device, CodeObject code)
    : device_(device),
      code_(std::make_unique<const CodeObject>(std::move(code))),
      native_(device.LoadModule(code_->Image())) {}

Module::~Module() {
    const auto unload = [this] {
        if (used_) device_.Drain();
        device_.UnloadModule(native_);
    };
    if (captured_ || !TryRelease(unload)) Abandon(std::move(code_));
}

std::shared_ptr<Function> Module::FindFunction(std::string_view name) {
    const std::scoped_lock lock(mutex_);
    auto named = by_name_.find(name);
    if (named == by_name_.end()) {
        const KernelInfo& info = code_->Kernel(name);
        auto known = functions_.find(&info);
        if (known == functions_.end()) {
            known = functions_.try_emplace(&info, *this, device_.FindFunction(native_, info.symbol), info).first;
        }
        named = by_name_.emplace(name, &known->second).first;
    }
    return {shared_from_this(), named->second};
}

bool Module::HasVariable(std::string_view name) const { return SymbolOf(*code_, name).has_value(); }

DeviceVariable Module::FindVariable(std::string_view name) {
    if (const auto symbol = SymbolOf(*code_, name)) {
        NoteUse(false);  // a copy to it may be in flight
        return device_.FindVariable(native_, *symbol);
    }
    std::vector<std::string> names;
    for (const auto symbol : VisibleSymbols(*code_)) {
        if (!IsGenerated(symbol)) names.push_back(Signature(std::string(symbol)));
    }
    throw Error(fmt::format("no variable '{}'; the program has {}", name, names.empty() ? "none" : Join(names, ", ")));
}

ModuleTable::Loaded ModuleTable::Load(const CodeObject& code, const std::string& owner) {
    const TargetProperties& target = device_.Info().target;
    if (!target.Runs(code.Target())) {
        throw Error(fmt::format("code for {} does not run on this device, a {}", code.Target().DbId(), target.DbId()));
    }
    const auto identity = !owner.empty() && code.HasVariables() ? owner : code.Key() + Fingerprint(code.Image());
    std::unique_lock table_lock(mutex_);
    if (slots_.size() >= sweep_at_) {
        std::erase_if(slots_, [](const auto& entry) {
            if (entry.second.use_count() > 1) return false;
            const std::scoped_lock lock(entry.second->loading);
            return entry.second->module.expired();
        });
        sweep_at_ = 2 * slots_.size() + 64;
    }
    auto& entry = slots_[identity];
    if (!entry) entry = std::make_shared<Slot>();
    const auto slot = entry;
    table_lock.unlock();

    const std::scoped_lock lock(slot->loading);
    if (auto module = slot->module.lock()) return {std::move(module), false};
    auto module = std::make_shared<Module>(device_, code);
    slot->module = module;
    return {std::move(module), true};
}

}  // namespace olc::detail

#include "src/runtime/variable_values.hpp"

#include <fmt/core.h>

#include "src/object/kernel_name.hpp"

namespace olc::detail {
namespace {

void* CheckedAddress(Module& module, std::string_view variable, std::size_t size) {
    const DeviceVariable found = module.FindVariable(variable);
    if (found.size == size) return found.address;
    throw Error(fmt::format("variable '{}' has {} bytes, but was given {} by SetVariable", variable, found.size, size));
}

}  // namespace

// On a stream of its own, and to the end: the module may next be launched on any stream, even one that is captured.
void VariableValues::Write(const std::vector<void*>& addresses, std::string_view bytes) {
    const auto queue = queues_.Create();
    for (void* address : addresses) queue->GetDevice().Copy(address, bytes.data(), bytes.size(), queue->Native());
    queue->NoteWork();
    queue->Finish();
}

void VariableValues::Set(const PairView& program, std::string_view variable, std::string_view bytes,
                         const std::function<Modules()>& loaded) {
    // In this order, a module that is loading meanwhile is either listed here or finds the value in Apply.
    in_use_ = true;
    const std::scoped_lock lock(mutex_);
    const Modules modules = loaded();
    std::vector<void*> addresses;
    for (const auto& module : modules) {
        if (module->HasVariable(variable)) addresses.push_back(CheckedAddress(*module, variable, bytes.size()));
    }
    if (addresses.empty() && !modules.empty()) modules.front()->FindVariable(variable);  // throws, listing the names
    Write(addresses, bytes);
    Obtain(values_, program)[CanonicalName(variable)] = {std::string(bytes), {modules.begin(), modules.end()}};
}

std::shared_ptr<Module> VariableValues::Apply(const PairView& program, std::shared_ptr<Module> module) {
    if (!in_use_) return module;
    const std::scoped_lock lock(mutex_);
    const auto found = values_.find(program);
    if (found == values_.end()) return module;
    for (auto& [variable, value] : found->second) {
        if (value.given_to.contains(module)) continue;
        if (module->HasVariable(variable)) Write({CheckedAddress(*module, variable, value.bytes.size())}, value.bytes);
        std::erase_if(value.given_to, [](const auto& earlier) { return earlier.expired(); });
        value.given_to.insert(module);
    }
    return module;
}

}  // namespace olc::detail

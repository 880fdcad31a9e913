#pragma once

#include <functional>
#include <set>

#include "src/device/queue.hpp"
#include "src/runtime/module.hpp"
#include "src/runtime/pair_map.hpp"

namespace olc::detail {

/// The values that a handle has given to variables, by program name and params. A program's template instances may
/// lie in many modules, and each gets a value once. Thread-safe.
class VariableValues {
public:
    using Modules = std::vector<std::shared_ptr<Module>>;

    explicit VariableValues(QueueSet& queues) : queues_(queues) {}

    /// Writes the value to the program's modules, which `loaded` lists, and keeps it for later ones. Throws, having
    /// changed nothing, if none has the variable or its size is another.
    void Set(const PairView& program, std::string_view variable, std::string_view bytes,
             const std::function<Modules()>& loaded);
    /// Gives `module` those of the program's values that it has not had, and returns it.
    std::shared_ptr<Module> Apply(const PairView& program, std::shared_ptr<Module> module);

private:
    struct Value {
        std::string bytes;
        std::set<std::weak_ptr<Module>, std::owner_less<>> given_to;
    };

    void Write(const std::vector<void*>& addresses, std::string_view bytes);

    QueueSet& queues_;
    std::atomic<bool> in_use_ = false;
    std::mutex mutex_;
    PairMap<std::map<std::string, Value, std::less<>>> values_;
};

}  // namespace olc::detail

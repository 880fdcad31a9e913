#pragma once

#include <olc/handle.hpp>

#include "src/memory/pool.hpp"
#include "src/runtime/module.hpp"

namespace olc::detail {

/// All that the handles of one device share. Like the vendor's own context, it lasts as long as the process.
class Context {
public:
    /// Of the device that `options` choose.
    static Context& For(const HandleOptions& options);

    explicit Context(std::unique_ptr<Device> device);

    Device& GetDevice() const { return *device_; }
    QueueSet& Queues() { return queues_; }
    ModuleTable& Modules() { return modules_; }
    Pool& GetPool(MemoryKind kind) { return *pools_.at(static_cast<std::size_t>(kind)); }

private:
    const std::unique_ptr<Device> device_;
    QueueSet queues_;
    ModuleTable modules_;
    std::vector<std::unique_ptr<Pool>> pools_;
};

}  // namespace olc::detail

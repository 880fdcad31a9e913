#pragma once

#include <unordered_map>

#include "src/runtime/function.hpp"

namespace olc::detail {

/// A code object on a device. It keeps the image, which HIP may go on reading. Thread-safe.
class Module : public std::enable_shared_from_this<Module> {
public:
    Module(Device& device, CodeObject code);
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;
    /// Waits for the device first, if one of its kernels may be running.
    ~Module();

    Device& GetDevice() const { return device_; }
    const CodeObject& Code() const { return *code_; }
    /// It keeps the module loaded.
    std::shared_ptr<Function> FindFunction(std::string_view name);
    /// Throws, listing those there are, if there is none of that name.
    DeviceVariable FindVariable(std::string_view name);
    bool HasVariable(std::string_view name) const;

    /// A graph may run a kernel at any later time, so a module that one has captured is never unloaded.
    void NoteUse(bool captured) {
        if (captured) captured_.store(true, std::memory_order_relaxed);
        if (!used_.load(std::memory_order_relaxed)) used_.store(true, std::memory_order_relaxed);
    }

private:
    Device& device_;
    std::unique_ptr<const CodeObject> code_;
    NativeModule native_;
    std::atomic<bool> used_ = false, captured_ = false;

    std::mutex mutex_;
    std::map<const KernelInfo*, Function> functions_;
    std::map<std::string, Function*, std::less<>> by_name_;
};

/// The modules of one device, so that all its handles share them. It keeps none alive. Thread-safe.
class ModuleTable {
public:
    explicit ModuleTable(Device& device) : device_(device) {}

    struct Loaded {
        std::shared_ptr<Module> module;
        bool is_new;
    };
    /// Throws if the device does not run `code`.
    ///
    /// One code object may answer several requests, depending on what the cache happens to hold. So if it has
    /// variables, the loads that share a module are those that give the same `owner`, unless that is empty.
    Loaded Load(const CodeObject& code, const std::string& owner);

private:
    /// Its lock makes those who want one module wait for one load, without holding up the others.
    struct Slot {
        std::mutex loading;
        std::weak_ptr<Module> module;
    };

    Device& device_;
    std::mutex mutex_;
    std::unordered_map<std::string, std::shared_ptr<Slot>> slots_;
    std::size_t sweep_at_ = 64;
};

}  // namespace olc::detail

#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <olc/code_object.hpp>

namespace olc {

namespace detail {
class Module;
}

/// A `__device__` or `__constant__` variable.
struct DeviceVariable {
    void* address = nullptr;
    std::size_t size = 0;
};

/// A code object that is loaded on one device, and stays so while a program, kernel or invoker refers to it.
/// Cheap to copy and thread-safe.
class OLC_API Program {
public:
    /// Holds nothing until it is assigned to.
    Program() = default;

    const CodeObject& GetCodeObject() const;
    /// By its name in the source, with namespaces, or by its symbol.
    DeviceVariable GetVariable(std::string_view name) const;

    /// Whether the two are one loaded module, with the same variables.
    bool operator==(const Program& other) const { return module_ == other.module_; }
    bool operator!=(const Program& other) const { return module_ != other.module_; }

private:
    friend class Handle;
    friend class Kernel;
    explicit Program(std::shared_ptr<detail::Module> module) : module_(std::move(module)) {}
    detail::Module& Loaded() const;

    std::shared_ptr<detail::Module> module_;
};

struct ProgramRequest {
    std::string name;
    std::string params{};
    /// Template instances exist only if they are listed.
    std::vector<std::string> kernels{};
};

}  // namespace olc

#pragma once

#include <future>

#include <olc/compiler.hpp>

#include "src/runtime/module.hpp"

namespace olc::detail {

struct LoadedProgram {
    std::shared_ptr<Module> module;
    /// Of this request, where the module may be another's. Null for a ready code object.
    std::shared_ptr<const Provenance> provenance{};
};

/// Takes programs from their names to modules on one device. It remembers nothing. Thread-safe.
class ProgramLoader {
public:
    ProgramLoader(Device& device, ModuleTable& modules, const CompilerOptions& options);

    const Compiler& GetCompiler() const { return compiler_; }
    LoadedProgram Load(const ProgramRequest& request) const;
    /// For code that the app has compiled or read itself.
    std::shared_ptr<Module> Load(const CodeObject& code) const;
    /// Starts the compiles. Each result is deferred: it is loaded by the thread that waits for it.
    std::vector<std::future<LoadedProgram>> Start(const std::vector<ProgramRequest>& requests) const;

private:
    struct Service;
    static std::shared_ptr<const Service> ServiceFor(const CompilerOptions& options);
    CompileRequest ForDevice(const ProgramRequest& request) const;
    std::shared_ptr<Module> Load(const CodeObject& code, const std::string& name, const std::string& owner) const;
    LoadedProgram Load(const CodeObject& code, const ProgramRequest& request) const;
    CodeObject Assembled(const CodeObject& code) const;
    std::shared_ptr<Module> LoadFile(const std::string& name) const;

    Device& device_;
    ModuleTable& modules_;
    const std::shared_ptr<const Service> service_;
    const Compiler compiler_;
};

}  // namespace olc::detail

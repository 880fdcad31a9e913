#include <olc/error.hpp>
#include <olc/kernel.hpp>

#include "src/runtime/module.hpp"

namespace olc {

detail::Module& Program::Loaded() const {
    if (!module_) throw Error("this Program is empty; Handle::LoadProgram gives one that is not");
    return *module_;
}

const CodeObject& Program::GetCodeObject() const { return Loaded().Code(); }

DeviceVariable Program::GetVariable(std::string_view name) const { return Loaded().FindVariable(name); }

Kernel::Kernel(const Program& program, std::string_view name, Dim3 vld, Dim3 vgd)
    : function_(program.Loaded().FindFunction(name)), shape_(function_->ShapeFor(vld, vgd)) {}

detail::Function& Kernel::Loaded() const {
    if (!function_) throw LaunchError("this kernel is empty; Handle::AddKernel gives one that is not");
    return *function_;
}

const KernelInfo& Kernel::GetInfo() const { return Loaded().Info(); }

Program Kernel::GetProgram() const { return Program(Loaded().GetModule().shared_from_this()); }

std::size_t Kernel::MaxBlockSize() const { return Loaded().MaxBlockSize(); }

std::size_t Kernel::MaxSharedMemory() const { return Loaded().MaxSharedMemory(); }

}  // namespace olc

#pragma once

#include <vector>

#include <olc/compiler.hpp>
#include <olc/target.hpp>

namespace olc {

/// The kernel library's common programs, exactly as its operations ask for them. Needs no GPU.
OLC_API std::vector<CompileRequest> BuiltinPrograms(const TargetProperties& target);

}  // namespace olc

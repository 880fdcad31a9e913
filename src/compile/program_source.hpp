#pragma once

#include <olc/compiler.hpp>

#include "src/source/header_graph.hpp"

namespace olc {

/// Whether `name` ends as a code object's does.
bool NamesCodeObject(std::string_view name);
/// The path of `name`: as given, else on the kernel path. Throws if it is in neither place.
std::string FindProgramFile(const std::string& name, const std::vector<std::string>& kernel_path);
/// The source that `request` means: its own text, a registered one, a file or a built-in kernel.
Unit FindProgramSource(const CompileRequest& request, const std::vector<std::string>& kernel_path,
                       SourceReader& reader);

}  // namespace olc

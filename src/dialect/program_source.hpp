#pragma once

#include <olc/compiler.hpp>

#include "src/source/source_text.hpp"

namespace olc {

struct ProgramSource {
    SourceFile file;
    std::string path;  ///< on disk or in memory

    std::string Name() const { return path.substr(path.rfind('/') + 1); }
};

/// Whether `name` ends as a code object's does.
bool NamesCodeObject(std::string_view name);
/// The path of `name`: as given, else on the kernel path. Throws if it is in neither place.
std::string FindProgramFile(const std::string& name, const std::vector<std::string>& kernel_path);
/// The source that `request` means: its own text, a registered one, a file or a built-in kernel.
ProgramSource FindProgramSource(const CompileRequest& request, const std::vector<std::string>& kernel_path,
                                const SourceMap* registered, SourceReader& reader);

}  // namespace olc

#pragma once

#include <functional>
#include <span>

#include "src/source/source_text.hpp"

namespace olc {

/// What RegisterSource has been given so far, or null if nothing. Later calls do not change it.
std::shared_ptr<const SourceMap> RegisteredSources();
/// Grows whenever a registration could change a program, so that whoever holds loaded programs can tell.
std::uint64_t RegistryGeneration();
/// Whether a name that `matters` has got a new text since then. Names are normal paths.
bool AnyRegisteredSince(std::uint64_t generation, const std::function<bool(const std::string&)>& matters);

struct EmbeddedFile {
    std::string_view name, text;
};

/// The files of kernels/, by their path in it. The build generates the definition.
std::span<const EmbeddedFile> BuiltinFiles();
SharedText FindBuiltinSource(const std::string& name);

}  // namespace olc

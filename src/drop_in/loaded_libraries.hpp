#pragma once

#include <string>

#include "src/drop_in/api.hpp"

/// Finds the vendor's functions among the libraries that the app has loaded. Nothing here loads one.
namespace olc::drop_in {

using Dlsym = void* (*)(void* handle, const char* name) noexcept;
/// The one that the app would have called.
Dlsym NextDlsym() noexcept;

/// What dlsym would have given the code at `caller` without this library. If that is null, dlerror says why.
Entry FindForLookup(void* handle, const char* name, const void* caller) noexcept;
/// What the loader would have bound that code's call to. `version` may be null.
Entry FindForLinkedCall(const char* name, const char* version, const void* caller) noexcept;
/// Whether `function` lies in hipRTC or NVRTC, rather than in a tracer or a library with a compiler linked into it. If
/// so, that library stays loaded from now on.
bool KeepIfCompiler(Entry function) noexcept;

/// The absolute path of the library that holds `address`.
std::string PathOfLibraryAt(const void* address);
/// Of the first library whose file name starts so; empty if none is loaded.
std::string PathOfLoaded(std::string_view file_name);
/// From that library; null if none is loaded.
void* SymbolOfLoaded(std::string_view file_name, const char* name);

}  // namespace olc::drop_in

#pragma once

#include <string>

#include <olc/export.hpp>

namespace olc {

/// Makes `text` known to the whole process as a program or header called `name`, ahead of any file of that name.
/// A second call replaces the text. Thread-safe.
OLC_API void RegisterSource(const std::string& name, std::string text);

}  // namespace olc

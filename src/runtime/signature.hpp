#pragma once

#include <string_view>
#include <vector>

#include <olc/code_object.hpp>

namespace olc::detail {

/// Marks the arguments that a demangled `signature` shows to be pointers. An extern "C" name shows nothing.
void MarkPointers(std::string_view signature, std::vector<ArgumentInfo>& arguments);

}  // namespace olc::detail

#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <olc/code_object.hpp>

namespace olc {

struct NumberType {
    std::string_view name;  ///< as C++ and the demangler spell it
    ArgumentInfo::Number number;
};

std::span<const NumberType> NumberTypes();

/// Gives `arguments` the types that a demangled `signature` shows. An extern "C" name shows none.
void ReadParameterTypes(std::string_view signature, std::vector<ArgumentInfo>& arguments);

}  // namespace olc

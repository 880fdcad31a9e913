#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <olc/code_object.hpp>

/// Neither the code object nor the name of an extern "C" kernel tells its parameter types, so the compiler is asked. A
/// file at the program's end turns them into the arguments of a template, which come back in a symbol's name or in an
/// error message. It takes no room in what is loaded, and leaves the machine code as it is.
namespace olc::parameter_probe {

inline constexpr const char* kPath = "/.olc/probe/parameters.h";
/// The instance whose symbol holds the answer.
inline constexpr const char* kInstance = "__olc_probe::__olc_parameters<__olc_probe::__olc_kernels>";

/// The file for a compile of a program with these texts, which asks about the kernels that they seem to have. It covers
/// `instances` too, whose symbols do not spell out a type such as `typename Traits<T>::type`.
std::string Guessing(const std::vector<std::string_view>& texts, const std::vector<std::string>& instances = {});
/// A file that asks about just `kernels`, and stops the compile with the answer.
std::string Asking(const std::vector<std::string_view>& kernels, const std::vector<std::string_view>& texts);
/// One of those texts as that compile must see it. Each definition of one of `kernels` has a name of its own there,
/// because a function cannot be asked about while an overload or a macro shares its name.
std::string WithAliases(const std::vector<std::string_view>& kernels, std::string_view text);
/// Whether a compiler's log speaks of the file.
bool IsIn(std::string_view log);

/// Takes the types from the symbol or the log in `answer`. Returns the extern "C" kernels that it says nothing of.
std::vector<std::string_view> Apply(std::string_view answer, std::vector<KernelInfo>& kernels);

}  // namespace olc::parameter_probe

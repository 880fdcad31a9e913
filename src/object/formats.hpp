#pragma once

#include <map>

#include <olc/code_object.hpp>

#include "src/object/elf_file.hpp"

namespace olc {

inline constexpr std::size_t kMaxImageSize = std::size_t{200} << 20;
/// CUDA's limit on a kernel's arguments, and above any that HIP launches.
inline constexpr std::uint32_t kMaxArgumentBytes = 32 << 10;

/// The target and kernels of an hsaco or cubin, with the image itself.
CodeObject::Contents ReadImage(std::string image);
/// These fill in the target and, of each kernel, the symbol, arguments and resources.
CodeObject::Contents ReadHsaco(const ElfFile& elf);
CodeObject::Contents ReadCubin(const ElfFile& elf);

/// The data objects in the symbol table of that type.
std::vector<std::string_view> ObjectSymbols(const ElfFile& elf, std::uint32_t table_type);
/// For each pointer variable of an hsaco, the function that it is initialised with.
std::map<std::string_view, std::string_view> FunctionPointers(const ElfFile& elf);
/// `hipcc --genco` wraps its code objects in a bundle. Returns the one for `device`, or `image` if it is no bundle.
std::string Unbundle(std::string image, const TargetProperties& device);

/// As a cache entry holds a code object: its target, kernels, log and image, and for a verbatim request the
/// vendor's answers.
std::string Serialize(const CodeObject::Contents& contents);
CodeObject::Contents Deserialize(std::string_view payload);

}  // namespace olc

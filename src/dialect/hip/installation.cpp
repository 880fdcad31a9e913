#include "src/dialect/hip/installation.hpp"

#include <glob.h>

#include "src/object/elf_file.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using Strings = std::vector<std::string>;

Strings NeededBy(const std::string& library, std::initializer_list<std::string_view> prefixes) {
    const MappedFile file(library);
    Strings names;
    for (const auto name : ElfFile(file.Bytes()).DynamicStrings(DT_NEEDED)) {
        if (StartsWithAny(name, prefixes)) names.emplace_back(name);
    }
    return names;
}

/// What this hipRTC opens. Another comgr may be installed beside it, and must not enter the key in its place.
Strings ComgrNames(const std::string& hiprtc) {
    const auto name = fs::path(hiprtc).filename().string();
    auto version = std::string_view(name).substr(std::min(name.find(".so."), name.size()));
    if (StartsWithAny(version, {".so.5", ".so.6.0", ".so.6.1", ".so.6.2", ".so.6.3"})) return {"libamd_comgr.so.2"};
    if (version.starts_with(".so.6.4")) return {"libamd_comgr.so", "libamd_comgr.so.3"};
    if (version.starts_with(".so.7")) return {"libamd_comgr.so.3"};
    // A copy that has lost its version, as in a Python wheel, has its own comgr beside it.
    return {"libamd_comgr.so.3", "libamd_comgr.so.2", "libamd_comgr.so"};
}

/// `known_comgr` is empty where it is to be looked for.
Installation InstallationOf(const std::string& hiprtc, const std::string& known_comgr, const LibrarySearch& search) {
    const auto directories = Installation::DirectoriesFor(hiprtc, search.library_path);
    const auto comgr = known_comgr.empty() ? Installation::FindLibrary(ComgrNames(hiprtc), directories)
                                           : fs::canonical(known_comgr).string();
    if (!comgr)
        throw Error(
            fmt::format("{} needs {}, which is not in {}", hiprtc, ComgrNames(hiprtc)[0], Join(directories, ", ")));

    Installation installation{"hipRTC"};
    const auto add = [&](const Strings& names, const Strings& places) {
        if (auto library = Installation::FindLibrary(names, places)) installation.libraries.push_back(*library);
    };
    const auto comgr_directories = Installation::DirectoriesFor(*comgr, search.library_path);
    for (const auto& name : NeededBy(*comgr, {"libLLVM", "libclang", "liblld"})) add({name}, comgr_directories);
    installation.libraries.push_back(*comgr);
    add({"libhiprtc-builtins.so.7", "libhiprtc-builtins.so.6", "libhiprtc-builtins.so.5"}, {directories[0]});
    installation.libraries.push_back(hiprtc);
    return installation;
}

/// clang takes the standard library of the newest GCC in these places.
Strings GccInstallations() {
    glob_t found{};
    const std::unique_ptr<glob_t, decltype(&::globfree)> owner(&found, ::globfree);
    ::glob("{/usr/lib*/gcc*/*/*,/opt/rh/*}", GLOB_BRACE | GLOB_NOCHECK, nullptr, &found);
    return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

}  // namespace

Installation FindHipInstallation(const Settings& settings) {
    // Up to ROCm 5.2, hipRTC is inside the runtime library.
    const auto& search = settings.libraries;
    const auto hiprtc =
        Installation::FindCompiler(settings.hiprtc_library, "OLC_HIPRTC_LIBRARY",
                                   {"libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5", "libamdhip64.so.5"},
                                   search.library_path, search.rocm_roots);
    auto installation = InstallationOf(hiprtc, "", search);
    installation.include_directories = {Installation::FindIncludeDirectory(hiprtc, "hip/hip_runtime.h").value_or("")};
    return installation;
}

Installation FindHipInstallation(const Settings& settings, const VendorCall& call) {
    auto installation = InstallationOf(fs::canonical(call.library).string(), call.comgr, settings.libraries);
    installation.FindOutputs("hiprtc");
    installation.host_toolchains = GccInstallations();
    return installation;
}

// It is found by one of its lines, because not each build exports a symbol for it.
std::string ReadBuiltinHeader(const Installation& installation) {
    constexpr std::string_view kLine = "#define __device__ __attribute__((device))";
    for (const auto& library : installation.libraries) {
        if (!Contains(fs::path(library).filename().string(), "hip")) continue;
        const MappedFile file(library);
        const auto bytes = file.Bytes();
        const auto at = bytes.find(kLine);
        if (at == bytes.npos) continue;
        // The text is followed at once by its size, in four bytes of which at least the last is zero.
        const auto earliest = bytes.rfind('\0', at) + 1, zero = bytes.find('\0', at);
        for (auto end = zero - 3; end <= zero; ++end) {
            const auto size = LoadAt<std::uint32_t>(bytes, end);
            if (size >= end - at && size <= end - earliest) return std::string(bytes.substr(end - size, size));
        }
    }
    return {};
}

}  // namespace olc

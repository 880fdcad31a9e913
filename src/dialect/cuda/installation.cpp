#include "src/dialect/cuda/installation.hpp"

#include <fcntl.h>

#include "support/text.hpp"

namespace olc {
namespace {

using Strings = std::vector<std::string>;

/// As Installation::version, or 0.
int VersionOfHeaders(const std::string& directory) {
    constexpr std::string_view kDefinition = "#define CUDART_VERSION";
    const File file = File::TryOpen(directory + "/cuda_runtime_api.h", O_RDONLY);
    const auto text = file ? file.ReadAt(0, 64 << 10) : std::string();
    const auto at = text.find(kDefinition);
    const int number = at == text.npos ? 0 : std::atoi(text.c_str() + at + kDefinition.size());
    return number / 1000 * 10 + number % 1000 / 10;
}

/// The runtime's headers, libcu++ with CUB and Thrust, the compiler's `crt/`, and cuRAND's.
Strings FindHeaders(const std::string& nvrtc, int version, const Strings& cuda_roots) {
    const auto if_present = [](const fs::path& path) { return IsDirectory(path) ? path.string() : std::string(); };
    // pip installs each part of CUDA 12 in a folder of its own.
    if (const auto package = fs::path(nvrtc).parent_path().parent_path(); package.filename() == "cuda_nvrtc") {
        Strings directories;
        for (const char* part : {"cuda_runtime", "cuda_cccl", "cuda_nvcc", "curand"}) {
            directories.push_back(if_present(package.parent_path() / part / "include"));
        }
        if (!directories[0].empty() && !directories[1].empty()) return directories;
        auto toolkit = FindHeaders("", version, cuda_roots);
        return toolkit[0].empty() ? directories : toolkit;
    }
    auto include = nvrtc.empty() ? "" : Installation::FindIncludeDirectory(nvrtc, "cuda_fp16.h").value_or("");
    // Elsewhere, the newest that this compiler is known to read: of its own release, or an earlier one of its series.
    int best = version / 10 * 10 - 1;
    for (const auto& root : include.empty() ? cuda_roots : Strings()) {
        for (const auto& directory : {root + "/include", root + "/targets/x86_64-linux/include"}) {
            if (const int found = VersionOfHeaders(directory); found > best && found <= version && found > 0) {
                include = directory;
                best = found;
            }
        }
    }
    // libcu++ moved to cccl/ in CUDA 13.
    return {include, include.empty() ? "" : if_present(include + "/cccl"), "", ""};
}

/// 12 for libnvrtc.so.12.9.86, or 0.
int MajorOf(const std::string& library) {
    const auto name = fs::path(library).filename().string();
    return Contains(name, ".so.") ? std::atoi(name.c_str() + name.find(".so.") + 4) : 0;
}

/// A driver loads no code from a later major version of CUDA. Its branch is read off its file's name, so that a tool
/// that never loads it makes the same choice as the app.
std::string FindNvrtc(const Settings& settings) {
    constexpr int kFirstBranchOf11 = 450, kFirstBranchOf12 = 525, kFirstBranchOf13 = 580;
    const auto& search = settings.libraries;
    Strings names{"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"};
    if (settings.nvrtc_library.empty()) {
        const auto directories = Installation::Directories(search.library_path, search.cuda_roots);
        const int branch = MajorOf(Installation::FindLibrary({"libcuda.so.1"}, directories).value_or(""));
        if (branch >= kFirstBranchOf11 && branch < kFirstBranchOf13) {
            const Strings loadable(names.begin() + (branch < kFirstBranchOf12 ? 2 : 1), names.end());
            if (auto nvrtc = Installation::FindLibrary(loadable, directories)) return *nvrtc;
        }
    }
    return Installation::FindCompiler(settings.nvrtc_library, "OLC_NVRTC_LIBRARY", names, search.library_path,
                                      search.cuda_roots);
}

Installation InstallationOf(const std::string& nvrtc, const LibrarySearch& search) {
    Installation installation{"NVRTC"};
    // NVRTC loads its built-in header by a name that holds its own version.
    const int major = MajorOf(nvrtc);
    for (const auto& directory : Installation::DirectoriesFor(nvrtc, search.library_path)) {
        for (int version = major ? major * 10 + 9 : 139; version >= (major ? major * 10 : 112) && !installation.version;
             --version) {
            const auto builtins = fmt::format("libnvrtc-builtins.so.{}.{}", version / 10, version % 10);
            if (auto library = Installation::FindLibrary({builtins}, {directory})) {
                installation.libraries.push_back(*library);
                installation.version = version;
            }
        }
    }
    installation.libraries.push_back(nvrtc);
    return installation;
}

}  // namespace

Installation FindCudaInstallation(const Settings& settings) {
    const auto nvrtc = FindNvrtc(settings);
    auto installation = InstallationOf(nvrtc, settings.libraries);
    installation.include_directories = FindHeaders(nvrtc, installation.version, settings.libraries.cuda_roots);
    return installation;
}

Installation FindCudaInstallation(const Settings& settings, const VendorCall& call) {
    auto installation = InstallationOf(fs::canonical(call.library).string(), settings.libraries);
    installation.FindOutputs("nvrtc");
    return installation;
}

}  // namespace olc

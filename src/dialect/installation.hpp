#pragma once

#include <optional>
#include <string>
#include <vector>

#include <olc/compiler.hpp>

#include "cache/binary_cache.hpp"

namespace olc {

/// The files that make up a compiler. They are found and identified without being loaded.
struct Installation {
    std::string name;  ///< for people: "hipRTC", "NVRTC"
    /// In the order to load them; the compiler itself is last.
    std::vector<std::string> libraries{};
    /// One for each part of the toolkit that may be installed apart; empty where that part is not.
    std::vector<std::string> include_directories{};
    int version = 0;  ///< 129 for 12.9; 0 where it is not known

    // For verbatim calls, which get no headers through olc.
    std::vector<std::string> outputs{};          ///< all that its API has, as Answers::Output names them
    std::vector<std::string> host_toolchains{};  ///< those among which it chooses its own search path

    /// Fills `outputs` from the functions whose names start with `prefix`.
    void FindOutputs(std::string_view prefix);
    /// The real path of the first of `names` in the first directory that has any.
    static std::optional<std::string> FindLibrary(const std::vector<std::string>& names,
                                                  const std::vector<std::string>& directories);
    /// The library path, the library directories of `roots`, and the system's.
    static std::vector<std::string> Directories(const std::vector<std::string>& library_path,
                                                const std::vector<std::string>& roots);
    /// `chosen` if it is set, else the first of `names` on the library path, under `roots` or in the system.
    /// Throws, naming `variable`, if there is none.
    static std::string FindCompiler(const std::string& chosen, const char* variable,
                                    const std::vector<std::string>& names, const std::vector<std::string>& library_path,
                                    const std::vector<std::string>& roots);
    /// Where the loader would look for what `library` needs.
    static std::vector<std::string> DirectoriesFor(const std::string& library,
                                                   const std::vector<std::string>& library_path);
    /// The `include` directory, near `library`, that holds `header`.
    static std::optional<std::string> FindIncludeDirectory(const std::string& library, const char* header);
};

/// Holds the worker and the standard library's headers. With a final slash.
const std::string& PrivateDirectory();

/// Stands for the contents of `libraries`, wherever they are installed. `cache` remembers the answer for each file.
Digest IdentifyLibraries(const std::vector<std::string>& libraries, cache::BinaryCache& cache);

}  // namespace olc

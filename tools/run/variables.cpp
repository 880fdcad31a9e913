#include "tools/run/variables.hpp"

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include <boost/algorithm/string/replace.hpp>

namespace olc::tool {
namespace {

namespace fs = std::filesystem;
using Place = Addition::Place;

fs::path FindDropIn(const fs::path& bin) {
    const auto below = [&](const char* lib) { return (bin / lib / "olc/libolc-drop-in.so").lexically_normal(); };
    // The second is where a build tree has it.
    for (const char* lib : {OLC_BIN_TO_LIB, "../lib"}) {
        if (fs::exists(below(lib))) return below(lib);
    }
    throw std::runtime_error(below(OLC_BIN_TO_LIB).string() + " is missing from olc's installation");
}

}  // namespace

void Addition::Apply() const {
    const char* before = std::getenv(name.c_str());
    const std::string list = before ? before : "";
    if ((':' + list + ':').find(':' + value + ':') != std::string::npos) return;
    if (place == Place::OnlyIfEmpty && !list.empty()) return;
    ::setenv(name.c_str(),
             (list.empty()            ? value
              : place == Place::First ? value + ':' + list
                                      : list + ':' + value)
                 .c_str(),
             1);
}

std::string Addition::AsExport() const {
    const auto quoted = '\'' + boost::replace_all_copy(value, "'", R"('\'')") + '\'';
    if (place == Place::OnlyIfEmpty) return "export " + name + "=${" + name + ":-" + quoted + '}';
    const auto others = "\"${" + name + (place == Place::First ? ":+:$" + name : ":+$" + name + ':') + "}\"";
    return "export " + name + '=' + (place == Place::First ? quoted + others : others + quoted);
}

std::vector<Addition> DropInVariables() {
    const auto self = fs::read_symlink("/proc/self/exe"), library = FindDropIn(self.parent_path());
    if (library.string().find_first_of(":;$") != std::string::npos)
        throw std::runtime_error("the loader cannot preload " + library.string() +
                                 ", because its path holds one of : ; $");
    // An app that is built with the address sanitizer would refuse to start behind a preloaded library.
    std::vector<Addition> additions{{"ASAN_OPTIONS", "verify_asan_link_order=0", Place::First}};
    // LD_PRELOAD has no way to hold a space.
    const bool has_space = library.string().find(' ') != std::string::npos;
    if (has_space) additions.push_back({"LD_LIBRARY_PATH", library.parent_path(), Place::Last});
    additions.push_back({"LD_PRELOAD", has_space ? library.filename() : library, Place::Last});
    // Other launchers give ranks on other nodes the whole environment. Open MPI splits this at spaces.
    if (!has_space) additions.push_back({"OMPI_MCA_orte_fork_agent", self, Place::OnlyIfEmpty});
    return additions;
}

}  // namespace olc::tool

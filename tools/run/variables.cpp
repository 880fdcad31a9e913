#include "tools/run/variables.hpp"

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include <boost/algorithm/string/replace.hpp>
#include <unistd.h>

namespace olc::tool {
namespace {

namespace fs = std::filesystem;

fs::path FindDropIn() {
    const auto bin = fs::read_symlink("/proc/self/exe").parent_path();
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
    if ((separator + list + separator).find(separator + value + separator) != std::string::npos) return;
    ::setenv(name.c_str(),
             (list.empty() ? value
              : goes_first ? value + separator + list
                           : list + separator + value)
                 .c_str(),
             1);
}

std::string Addition::AsExport() const {
    const auto quoted = '\'' + boost::replace_all_copy(value, "'", R"('\'')") + '\'';
    const auto others = "\"${" + name + ":+" + (goes_first ? separator + ('$' + name) : '$' + name + separator) + "}\"";
    return "export " + name + '=' + (goes_first ? quoted + others : others + quoted);
}

std::vector<Addition> DropInVariables() {
    const auto library = FindDropIn();
    if (library.string().find_first_of(":;$") != std::string::npos)
        throw std::runtime_error("the loader cannot preload " + library.string() +
                                 ", because its path holds one of : ; $");
    // An app that is built with the address sanitizer would refuse to start behind a preloaded library.
    std::vector<Addition> additions{{"ASAN_OPTIONS", "verify_asan_link_order=0", true}};
    // LD_PRELOAD has no way to hold a space.
    const bool has_space = library.string().find(' ') != std::string::npos;
    if (has_space) additions.push_back({"LD_LIBRARY_PATH", library.parent_path(), false});
    additions.push_back({"LD_PRELOAD", has_space ? library.filename() : library, false});

    // Other launchers give remote ranks the whole environment. This list of Open MPI's, unlike mca_base_env_list, may
    // stand beside a user's -x.
    std::string names;
    for (const Addition& addition : additions) names += (names.empty() ? "" : ";") + addition.name;
    for (char** variable = environ; *variable; ++variable) {
        if (const std::string_view text = *variable; text.starts_with("OLC_"))
            names.append(";").append(text.substr(0, text.find('=')));
    }
    additions.push_back({"OMPI_MCA_mca_base_env_list_internal", names, false, ';'});
    return additions;
}

}  // namespace olc::tool

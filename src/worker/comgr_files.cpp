#include "src/worker/comgr_files.hpp"

#include <cstdlib>

#include <fcntl.h>
#include <sys/stat.h>

#include "support/text.hpp"

namespace olc::worker {
namespace {

/// Each part of `text` that may be a path: between separators, or from the first slash of such a part.
void AddPaths(std::string_view text, std::vector<std::string>& paths) {
    for (std::size_t start = 0; start < text.size();
         start = std::min(text.find_first_of("=, ", start), text.size()) + 1) {
        const auto rest = text.substr(start);
        for (auto part : {rest, rest.substr(0, rest.find_first_of(", "))}) {
            if (part.starts_with('-')) part.remove_prefix(std::min(part.find('/'), part.size()));
            while (part.size() > 1 && part.ends_with('/')) part.remove_suffix(1);
            if (!part.empty()) paths.emplace_back(part);
        }
    }
}

bool IsComgrInput(std::string_view path) { return path.substr(0, path.rfind('/')).ends_with("/input"); }

}  // namespace

ComgrFiles::ComgrFiles(const protocol::Command& command, bool discards_unread)
    : discards_unread_(discards_unread),
      own_isa_file_("oclc_isa_version_" + command.target.substr(3, command.target.find(':') - 3) + ".bc") {
    std::ranges::replace(own_isa_file_, '-', '_');
    for (const auto& argument : command.arguments) {
        if (!argument.starts_with("-D") && !Contains(argument, "-prefix-map=")) AddPaths(argument, named_paths_);
    }
    for (const char* variable : {"AMD_COMGR_DRIVER_OPTIONS_APPEND", "HIPRTC_LINK_OPTIONS_APPEND"}) {
        if (const char* options = std::getenv(variable)) AddPaths(options, named_paths_);
    }
}

std::optional<Route> ComgrFiles::Write(std::string_view path) {
    if (IsComgrInput(path)) in_driver_ = true;
    const bool is_builtin = path.ends_with("/include/hiprtc_runtime.h");
    if (is_builtin) builtin_header_ = path;
    if (!discards_unread_) return std::nullopt;
    if (path.ends_with("/bitcode/opencl.bc")) {
        ::mknod(std::string(path).c_str(), S_IFREG | 0600, 0);  // clang checks that it exists
    } else if (!is_builtin && (!Contains(path, "/bitcode/oclc_isa_version_") || path.ends_with(own_isa_file_))) {
        return std::nullopt;
    }
    return Route{Route::Kind::File, "/dev/null"};
}

Route ComgrFiles::AskForDriver(Interceptor& interceptor, std::string_view path) const {
    if (std::ranges::count(named_paths_, path) > 0) return interceptor.Ask(std::string(path));
    const auto holds_it = [&](const std::string& folder) { return path.starts_with(folder + '/'); };
    if (std::ranges::none_of(named_paths_, holds_it)) return {Route::Kind::Nothing};
    auto route = interceptor.Ask(std::string(path));
    return route.kind == Route::Kind::File ? route : Route{Route::Kind::Nothing};
}

std::optional<Route> ComgrFiles::operator()(Interceptor& interceptor, std::string_view path, int flags) {
    if ((flags & O_ACCMODE) != O_RDONLY) return interceptor.IsLocal(path) ? Write(path) : std::nullopt;
    // clang tries this first. Found here, the header's name holds no temporary directory, and no stray file hides it.
    if (IsOneOf(path, {"./hiprtc_runtime.h", "hiprtc_runtime.h"})) return Route{Route::Kind::File, builtin_header_};
    if (interceptor.IsLocal(path)) {
        if (!(flags & O_PATH) && IsComgrInput(path)) in_driver_ = false;
        return std::nullopt;
    }
    // A precompiled header names the files of the worker that made it, and from C++20 it may have an index.
    if ((Contains(path, "/olc-worker-") && Contains(path, "/comgr-")) || path.ends_with("modules.idx"))
        return Route{Route::Kind::Nothing};
    if (!in_driver_ || path.starts_with(protocol::kVirtualRoot)) return std::nullopt;
    return AskForDriver(interceptor, path);
}

}  // namespace olc::worker

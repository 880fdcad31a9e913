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
         start = std::min(text.find_first_of("=,: ", start), text.size()) + 1) {
        const auto rest = text.substr(start);
        for (auto part : {rest, rest.substr(0, rest.find_first_of(",: "))}) {
            if (part.starts_with('-')) part.remove_prefix(std::min(part.find('/'), part.size()));
            while (part.size() > 1 && part.ends_with('/')) part.remove_suffix(1);
            if (!part.empty()) paths.emplace_back(part);
        }
    }
}

bool IsComgrInput(std::string_view path) {
    const auto folder = path.find("/comgr-");
    return folder != path.npos && path.substr(std::min(path.find('/', folder + 1), path.size())).starts_with("/input/");
}

}  // namespace

ComgrFiles::ComgrFiles(const protocol::Command& command, bool discards_unread)
    : discards_unread_(discards_unread),
      shows_host_(command.IsVerbatim()),
      own_isa_file_("oclc_isa_version_" + command.target.substr(3, command.target.find(':') - 3) + ".bc") {
    std::ranges::replace(own_isa_file_, '-', '_');
    for (const auto& argument : command.arguments) {
        if (!argument.starts_with("-D") && !Contains(argument, "-prefix-map=")) options_ += argument + '\n';
    }
    for (const char* variable : {"AMD_COMGR_DRIVER_OPTIONS_APPEND", "HIPRTC_COMPILE_OPTIONS_APPEND",
                                 "HIPRTC_LINK_OPTIONS_APPEND", "CPATH", "CPLUS_INCLUDE_PATH"}) {
        if (const char* options = std::getenv(variable)) options_ += std::string(options) + '\n';
    }
    for (std::string_view rest = options_; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1))
        AddPaths(rest.substr(0, rest.find('\n')), named_paths_);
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
    const bool is_named = std::ranges::count(named_paths_, path) > 0;
    if (shows_host_ && path.starts_with('/')) {
        // A directory that is named but missing stays on the search path, so that it is seen when it appears.
        struct stat status {};
        if (!is_named || (::fstatat(AT_FDCWD, std::string(path).c_str(), &status, 0) == 0 && S_ISDIR(status.st_mode)))
            return {Route::Kind::File, std::string(path)};
    }
    // clang remembers a directory that it has not found, and 5.2's crashes without the current one.
    if (shows_host_ && (path == "." || Contains(options_, path))) return interceptor.Ask(std::string(path));
    if (is_named) return interceptor.Ask(std::string(path));
    const auto holds_it = [&](const std::string& folder) { return path.starts_with(folder + '/'); };
    if (std::ranges::none_of(named_paths_, holds_it)) return {Route::Kind::Nothing};
    auto route = interceptor.Ask(std::string(path));
    return route.kind == Route::Kind::File ? route : Route{Route::Kind::Nothing};
}

std::optional<Route> ComgrFiles::operator()(Interceptor& interceptor, std::string_view path, int flags) {
    if ((flags & O_ACCMODE) != O_RDONLY) return interceptor.IsLocal(path) ? Write(path) : std::nullopt;
    // clang tries this first. Found here, the header's name holds no temporary directory, and no stray file hides it.
    if (IsOneOf(path, {"./hiprtc_runtime.h", "hiprtc_runtime.h"}))
        return shows_host_ && !discards_unread_ ? Route{Route::Kind::Nothing}
                                                : Route{Route::Kind::File, builtin_header_};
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

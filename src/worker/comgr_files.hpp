#pragma once

#include "src/action/protocol.hpp"
#include "src/worker/interceptor.hpp"

namespace olc::worker {

/// The rule for the file calls of one hipRTC compile.
///
/// Before each step, clang's driver searches the host for GCC, CUDA, ROCm and their headers. It finds nothing here but
/// what the arguments name, so a program does not depend on the host. Only an app's own call sees the host.
class ComgrFiles {
public:
    /// With a precompiled header, comgr still writes out the built-in header and, from ROCm 6, all its device
    /// libraries: 3 MB of OpenCL and a file for each GPU there is. That is a tenth of a small compile's time, so with
    /// `discards_unread` those files are dropped as they are written. Should a compiler want one after all, it fails,
    /// and the plain compile takes over.
    ComgrFiles(const protocol::Command& command, bool discards_unread);

    std::optional<Route> operator()(Interceptor& interceptor, std::string_view path, int flags);

private:
    std::optional<Route> Write(std::string_view path);
    Route AskForDriver(Interceptor& interceptor, std::string_view path) const;

    std::string options_;  ///< those that may name a path, a line each
    std::vector<std::string> named_paths_;
    bool discards_unread_, shows_host_, in_driver_ = true;
    std::string own_isa_file_, builtin_header_;
};

}  // namespace olc::worker

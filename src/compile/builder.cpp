#include "src/compile/builder.hpp"

#include "src/compile/renewing.hpp"

namespace olc {

using Status = protocol::Outcome::Status;

Builder::Build Builder::Run(const Recipe& recipe, cache::Lease& lease, const Callback& check, const OnReads& on_reads) {
    const auto while_waiting = Renewing(lease, check);
    if (const auto* verbatim = dynamic_cast<const VerbatimRecipe*>(&recipe))
        return Run(*verbatim, while_waiting, check, on_reads);
    return Run(dynamic_cast<const PortableRecipe&>(recipe), while_waiting, check, on_reads);
}

protocol::Answer Builder::Serve(FileServer& files, const std::string& path) const {
    auto answer = files.Serve(path);
    settings_.log.Write(LogLevel::Debug, "the compiler tries {}: {}", path,
                        answer.found.empty() ? "no file" : answer.found);
    return answer;
}

void Builder::Fail(const Recipe& recipe, Status status, const std::string& log) const {
    switch (status) {
        case Status::Refused:
        case Status::UnknownTarget:
        case Status::NoWorker: throw Error(log);
        case Status::Crashed: throw CompileError(fmt::format("the compiler crashed on {}:", recipe.Title()), log);
        case Status::TimedOut:
            throw CompileError(fmt::format("compiling {} took more than the time limit of {:g} s (OLC_COMPILE_TIMEOUT)",
                                           recipe.Title(), std::chrono::duration<double>(settings_.time_limit).count()),
                               "");
        default: throw CompileError(fmt::format("cannot compile {}:", recipe.Title()), log);
    }
}

void Builder::WarnOfUnobservable(Toolchain& toolchain) const {
    if (!toolchain.NoteUnobservable()) return;
    settings_.log.Write(LogLevel::Warning, "olc cannot see which files {} reads, so nothing that it compiles is cached",
                        toolchain.GetInstallation().libraries.back());
}

std::string Builder::WhyUncacheable(const Toolchain& toolchain, bool is_dated) {
    if (!toolchain.IsObservable()) return "olc cannot see what this compiler reads";
    if (is_dated) return "it holds the date or the time";
    return toolchain.IsUnchanged() ? "" : "the compiler was replaced while this program ran";
}

}  // namespace olc

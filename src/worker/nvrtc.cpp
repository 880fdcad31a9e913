#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include <fcntl.h>
#include <nvrtc.h>

#include "src/worker/answers.hpp"
#include "src/worker/backend.hpp"
#include "src/worker/interceptor.hpp"
#include "support/shared_library.hpp"

namespace olc::worker {
namespace {

using protocol::Outcome;

struct Nvrtc {
    SharedLibrary library;
    OLC_IMPORT(nvrtcVersion);
    OLC_IMPORT(nvrtcGetErrorString);
    OLC_IMPORT(nvrtcGetNumSupportedArchs);
    OLC_IMPORT(nvrtcGetSupportedArchs);
    OLC_IMPORT(nvrtcCreateProgram);
    OLC_IMPORT(nvrtcDestroyProgram);
    OLC_IMPORT(nvrtcAddNameExpression);
    OLC_IMPORT(nvrtcCompileProgram);
    OLC_IMPORT(nvrtcGetProgramLogSize);
    OLC_IMPORT(nvrtcGetProgramLog);
    OLC_IMPORT(nvrtcGetCUBINSize);
    OLC_IMPORT(nvrtcGetCUBIN);
    OLC_IMPORT(nvrtcGetPTXSize);
    OLC_IMPORT(nvrtcGetPTX);
    OLC_IMPORT(nvrtcGetLoweredName);
};

/// NVRTC inspects the names of the texts that it holds in memory.
Interceptor::Rule HideTextsInMemory(const std::string& program) {
    return [&program](Interceptor& /*interceptor*/, std::string_view path, int flags) {
        const bool is_in_memory = (flags & O_PATH) && (path.starts_with("__nv_") || path == program);
        return is_in_memory ? std::optional(Route{Route::Kind::Nothing}) : std::nullopt;
    };
}

/// For an app's own call, in which line info has the size and time of a file of the source's name, if there is one.
Interceptor::Rule AsOnDisk(const protocol::Command& command) {
    return [&command](Interceptor& interceptor, std::string_view path, int flags) -> std::optional<Route> {
        if (!(flags & O_PATH)) return std::nullopt;
        const bool is_header = std::ranges::count(command.headers, path, &protocol::Header::name) > 0;
        if (path.starts_with("__nv_")) return Route{Route::Kind::Nothing};
        if (path != command.name && !is_header) return std::nullopt;
        if (command.directory.empty()) return Route{Route::Kind::Nothing};
        auto route = interceptor.Ask(std::string(path));
        return route.kind == Route::Kind::File ? route : Route{Route::Kind::Nothing};
    };
}

constexpr std::string_view kUsesPch = "using precompiled header file";

void DropLineOnPch(std::string& log) {
    const auto at = log.find(" precompiled header file \"");
    if (at == log.npos) return;
    const auto start = log.rfind('\n', at) + 1;
    log.erase(start, log.find('\n', at) + 1 - start);
}

/// `wanted`, else the latest earlier chip, else 0. An embedded chip's code runs on no other.
int NearestTarget(const std::vector<int>& known, int wanted) {
    constexpr std::array kEmbedded{53, 62, 72, 87, 88, 101, 110};
    const auto nearest = std::find_if(known.rbegin(), known.rend(), [&](int chip) {
        return chip == wanted || (chip < wanted && std::ranges::count(kEmbedded, chip) == 0);
    });
    return nearest == known.rend() ? 0 : *nearest;
}

class NvrtcBackend : public Backend {
public:
    explicit NvrtcBackend(const std::string& library) : api_{SharedLibrary(library)} {
        Check(api_.nvrtcVersion(&version_.first, &version_.second));
    }

    Outcome Run(const protocol::Job& job) override {
        const auto& command = job.command;
        if (command.IsVerbatim()) return RunVerbatim(job);
        const int wanted = std::stoi(command.target.substr(3));
        const auto known = KnownTargets();
        const int chosen = NearestTarget(known, wanted);
        if (chosen != wanted && (chosen == 0 || !command.allows_earlier_target)) return Unknown(command.target, known);
        auto arguments = command.arguments;
        arguments.push_back("--gpu-architecture=" +
                            (chosen == wanted ? command.target : "sm_" + std::to_string(chosen)));
        if (version_ >= std::pair(12, 9)) arguments.emplace_back("--no-cache");
        if (++uses_[job.pch.opening] > 1) UsePch(job.pch, arguments);

        const auto owner = Create(command, command.source);
        nvrtcProgram program = owner.get();
        std::optional<Interceptor> interceptor;
        if (job.observed) interceptor.emplace(HideTextsInMemory(command.name));
        const auto result =
            api_.nvrtcCompileProgram(program, static_cast<int>(arguments.size()), Pointers(arguments).data());

        Outcome outcome{.log = FetchText(program, api_.nvrtcGetProgramLogSize, api_.nvrtcGetProgramLog)};
        if (result != NVRTC_SUCCESS) {
            outcome.status = Outcome::Status::Failed;
            if (outcome.log.empty()) outcome.log = api_.nvrtcGetErrorString(result);
            return outcome;
        }
        outcome.output = Fetch(program, api_.nvrtcGetCUBINSize, api_.nvrtcGetCUBIN);
        if (chosen / 10 != wanted / 10) outcome.ptx = FetchText(program, api_.nvrtcGetPTXSize, api_.nvrtcGetPTX);
        // NVRTC asks for the date whether it is used or not.
        outcome.dated =
            interceptor && interceptor->HoldsTime(outcome.output) ? Outcome::Dated::Yes : Outcome::Dated::Perhaps;
        outcome.used_pch = Contains(outcome.log, kUsesPch);
        for (const auto& instance : command.instances) {
            const char* symbol = nullptr;
            Check(api_.nvrtcGetLoweredName(program, instance.c_str(), &symbol));
            outcome.symbols.emplace_back(symbol);
        }
        return outcome;
    }

private:
    using Program = std::shared_ptr<std::remove_pointer_t<nvrtcProgram>>;

    Outcome RunVerbatim(const protocol::Job& job) {
        const auto& command = job.command;
        auto arguments = command.arguments;
        const bool is_rearranged =
            (uses_[job.pch.opening] > 0 || std::ranges::count(pchs_, job.pch.name) > 0) && UsePch(job.pch, arguments);
        const auto program = Create(command, is_rearranged ? job.pch.source : command.source);
        Interceptor interceptor(AsOnDisk(command), command.directory);
        const auto result =
            api_.nvrtcCompileProgram(program.get(), static_cast<int>(arguments.size()), Pointers(arguments).data());

        auto outcome = AnswersOf(api_.library, "nvrtc", program.get(), result, command, interceptor);
        outcome.was_rearranged = is_rearranged;
        outcome.used_pch = is_rearranged && Contains(outcome.log, kUsesPch);
        if (is_rearranged) EditLog(outcome, DropLineOnPch);
        const bool holds_time = std::ranges::any_of(
            outcome.answers.outputs, [&](const auto& output) { return interceptor.HoldsTime(output.bytes); });
        outcome.dated = holds_time ? Outcome::Dated::Yes : Outcome::Dated::Perhaps;
        if (result == NVRTC_SUCCESS && protocol::IsQuietOnOpening(outcome.log, command.name, job.pch))
            ++uses_[job.pch.opening];
        return outcome;
    }

    Program Create(const protocol::Command& command, const std::string& source) const {
        const HeaderArrays headers(command);
        nvrtcProgram program = nullptr;
        Check(api_.nvrtcCreateProgram(&program, source.c_str(), command.name.c_str(), headers.count,
                                      headers.texts.data(), headers.names.data()));
        Program owner(program, [this](nvrtcProgram done) { api_.nvrtcDestroyProgram(&done); });
        for (const auto& instance : command.instances) Check(api_.nvrtcAddNameExpression(program, instance.c_str()));
        return owner;
    }

    /// Making a precompiled header doubles a compile's time, so this is for the second use of an opening and later.
    bool UsePch(const protocol::Shortcut& pch, std::vector<std::string>& arguments) {
        constexpr std::size_t kMaxKept = 8;  // each takes up to 100 MB
        if (version_ < std::pair(12, 8) || pch.name.empty()) return false;
        std::erase(pchs_, pch.name);
        pchs_.push_back(pch.name);
        if (pchs_.size() > kMaxKept) {
            std::filesystem::remove_all(pchs_.front());
            pchs_.erase(pchs_.begin());
        }
        const auto directory = std::filesystem::absolute(pch.name);
        std::filesystem::create_directory(directory);
        // The warning says that the header ends at the first #line, which is where it should.
        arguments.insert(arguments.end(), {"--pch", "--pch-dir=" + directory.string(), "--diag-suppress=20283"});
        return true;
    }

    void Check(nvrtcResult result) const {
        if (result != NVRTC_SUCCESS) throw Error(std::string("NVRTC failed: ") + api_.nvrtcGetErrorString(result));
    }

    /// In rising order.
    std::vector<int> KnownTargets() const {
        int count = 0;
        Check(api_.nvrtcGetNumSupportedArchs(&count));
        std::vector<int> known(count);
        Check(api_.nvrtcGetSupportedArchs(known.data()));
        return known;
    }

    static Outcome Unknown(const std::string& target, const std::vector<int>& known) {
        std::string message = "the installed NVRTC does not know target " + target + "; it knows";
        for (const int capability : known) message += " sm_" + std::to_string(capability);
        return {Outcome::Status::UnknownTarget, message};
    }

    Nvrtc api_;
    std::pair<int, int> version_;
    std::map<std::string, int> uses_;
    std::vector<std::string> pchs_;  ///< the latest last
};

}  // namespace

std::unique_ptr<Backend> LoadNvrtc(const std::vector<std::string>& libraries) {
    for (const auto& library : libraries) SharedLibrary{library};
    return std::make_unique<NvrtcBackend>(libraries.back());
}

}  // namespace olc::worker

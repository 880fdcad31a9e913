#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include <fcntl.h>
#include <nvrtc.h>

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
        const int wanted = std::stoi(command.target.substr(3));
        const auto known = KnownTargets();
        const int chosen = NearestTarget(known, wanted);
        if (chosen != wanted && (chosen == 0 || !command.allows_earlier_target)) return Unknown(command.target, known);
        auto arguments = command.arguments;
        arguments.push_back("--gpu-architecture=" +
                            (chosen == wanted ? command.target : "sm_" + std::to_string(chosen)));
        if (version_ >= std::pair(12, 9)) arguments.emplace_back("--no-cache");
        // Making a precompiled header doubles a compile's time, so it waits for the second use of its includes.
        if (version_ >= std::pair(12, 8) && ++uses_[job.pch.opening] > 1 && !job.pch.name.empty()) {
            const auto directory = std::filesystem::absolute(job.pch.name);
            std::filesystem::create_directory(directory);
            // The warning says that the header ends at the first #line, which is where it should.
            arguments.insert(arguments.end(), {"--pch", "--pch-dir=" + directory.string(), "--diag-suppress=20283"});
        }

        nvrtcProgram program = nullptr;
        Check(api_.nvrtcCreateProgram(&program, command.source.c_str(), command.name.c_str(), 0, nullptr, nullptr));
        const std::unique_ptr<nvrtcProgram, decltype(api_.nvrtcDestroyProgram)> owner(&program,
                                                                                      api_.nvrtcDestroyProgram);
        for (const auto& instance : command.instances) Check(api_.nvrtcAddNameExpression(program, instance.c_str()));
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
        outcome.used_pch = outcome.log.find("using precompiled header file") != std::string::npos;
        for (const auto& instance : command.instances) {
            const char* symbol = nullptr;
            Check(api_.nvrtcGetLoweredName(program, instance.c_str(), &symbol));
            outcome.symbols.emplace_back(symbol);
        }
        return outcome;
    }

private:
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
};

}  // namespace

std::unique_ptr<Backend> LoadNvrtc(const std::vector<std::string>& libraries) {
    for (const auto& library : libraries) SharedLibrary{library};
    return std::make_unique<NvrtcBackend>(libraries.back());
}

}  // namespace olc::worker

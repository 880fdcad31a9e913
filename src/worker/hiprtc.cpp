#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>

#include <hip/hiprtc.h>
#include <unistd.h>

#include "src/worker/answers.hpp"
#include "src/worker/backend.hpp"
#include "src/worker/comgr.hpp"
#include "src/worker/comgr_files.hpp"
#include "src/worker/pch_trim.hpp"
#include "support/file.hpp"

namespace olc::worker {
namespace {

using protocol::Job;
using protocol::Outcome;
using Strings = std::vector<std::string>;

struct Hiprtc {
    SharedLibrary library;
    OLC_IMPORT(hiprtcGetErrorString);
    OLC_IMPORT(hiprtcCreateProgram);
    OLC_IMPORT(hiprtcDestroyProgram);
    OLC_IMPORT(hiprtcAddNameExpression);
    OLC_IMPORT(hiprtcCompileProgram);
    OLC_IMPORT(hiprtcGetProgramLogSize);
    OLC_IMPORT(hiprtcGetProgramLog);
    OLC_IMPORT(hiprtcGetCodeSize);
    OLC_IMPORT(hiprtcGetCode);
    // From ROCm 5.3 on.
    decltype(hiprtcGetCodeSize) get_bitcode_size = library.Find<decltype(::hiprtcGetCodeSize)>("hiprtcGetBitcodeSize");
    decltype(hiprtcGetCode) get_bitcode = library.Find<decltype(::hiprtcGetCode)>("hiprtcGetBitcode");
};

bool NameHolds(const std::string& path, std::string_view part) {
    return path.find(part, path.rfind('/')) != std::string::npos;
}

const std::string& ComgrAmong(const Strings& libraries) {
    const auto found =
        std::ranges::find_if(libraries, [](const std::string& path) { return NameHolds(path, "comgr"); });
    if (found == libraries.end()) throw Error("libamd_comgr is a link to a file of another name");
    return *found;
}

/// Cuts `/tmp/.../comgr-1a2b3c/include/` off the front of file names.
std::string WithoutTemporaryPaths(std::string log) {
    for (auto at = log.find("/comgr-"); at != std::string::npos; at = log.find("/comgr-", at + 1)) {
        const auto folder = log.find('/', at + 1), name = log.find('/', folder + 1);
        if (folder == std::string::npos || name > log.find('\n', at)) continue;
        const auto start = log.find_last_of(" \n'\"", at) + 1;
        log.erase(start, name + 1 - start);
        at = start;
    }
    return log;
}

/// comgr's directories as an app sees them, rather than within the worker's.
void MoveToTmp(std::string& log) {
    const auto own = std::filesystem::current_path().string();
    for (auto at = log.find(own); at != log.npos; at = log.find(own, at + 1)) log.replace(at, own.size(), "/tmp");
}

/// The built-in header defines a few functions that clang always emits, and from a precompiled header it emits them in
/// another order. Optimisation removes those that are unused, so that rarely shows: at -O0, or where a program has both
/// an assert and a pure virtual function.
bool DependsOnOrderInHeader(std::string_view code) {
    const auto is_kept = [&](const char* name) { return code.find(name) != std::string_view::npos; };
    return std::ranges::count_if(
               std::array{"__cxa_pure_virtual", "__cxa_deleted_virtual", "__assert_fail", "__assertfail"}, is_kept) > 1;
}

class HiprtcBackend : public Backend {
public:
    explicit HiprtcBackend(const Strings& libraries)
        : api_{SharedLibrary(libraries.back())},
          comgr_(ComgrAmong(libraries)),
          is_rocm_5_(!api_.get_bitcode || NameHolds(libraries.back(), ".so.5")) {}

    Outcome Run(const Job& job) override {
        comgr_.CheckTarget(job.command.target);
        auto arguments = job.command.arguments;
        if (!job.command.IsVerbatim()) arguments.push_back("--offload-arch=" + job.command.target);
        if (job.command.output == protocol::Command::Output::PrecompiledHeader) return Precompile(job, arguments);
        if (job.pch.name.empty()) return Compile(job, arguments, api_.hiprtcGetCodeSize, api_.hiprtcGetCode);

        if (!job.pch.bytes.empty()) KeepPch(job.pch);
        if (std::ranges::count(pchs_, job.pch.name) == 0) return {Outcome::Status::NeedsPch};
        // clang would check the header against temporary files that are long gone. The library does that job.
        arguments.insert(arguments.end(), {"-Xclang", "-include-pch", "-Xclang",
                                           std::filesystem::absolute(job.pch.name), "-Xclang", "-fno-validate-pch"});
        auto outcome = Compile(job, arguments, api_.hiprtcGetCodeSize, api_.hiprtcGetCode);
        outcome.used_pch = true;
        return DependsOnOrderInHeader(outcome.output) ? Outcome{Outcome::Status::Failed} : outcome;
    }

private:
    Outcome Compile(const Job& job, const Strings& arguments, decltype(Hiprtc::hiprtcGetCodeSize) get_size,
                    decltype(Hiprtc::hiprtcGetCode) get_bytes) const {
        hiprtcProgram program = nullptr;
        HeaderArrays headers(job.command);
        auto result = api_.hiprtcCreateProgram(&program, job.command.source.c_str(), job.command.name.c_str(),
                                               headers.count, headers.texts.data(), headers.names.data());
        if (result != HIPRTC_SUCCESS) throw Error(std::string("hipRTC failed: ") + api_.hiprtcGetErrorString(result));
        const std::unique_ptr<hiprtcProgram, decltype(api_.hiprtcDestroyProgram)> owner(&program,
                                                                                        api_.hiprtcDestroyProgram);
        for (const auto& expression : job.command.IsVerbatim() ? job.command.instances : Strings()) {
            if (api_.hiprtcAddNameExpression(program, expression.c_str()) != HIPRTC_SUCCESS)
                throw Error("hipRTC refuses " + expression);
        }
        std::optional<Interceptor> interceptor;
        if (job.observed) interceptor.emplace(ComgrFiles(job.command, !job.pch.name.empty()), job.command.directory);
        result = api_.hiprtcCompileProgram(program, static_cast<int>(arguments.size()), Pointers(arguments).data());
        // clang asks for the date only when it expands one of the macros that hold it.
        const auto dated = interceptor && interceptor->ReadClock() ? Outcome::Dated::Yes : Outcome::Dated::No;
        if (job.command.IsVerbatim()) {
            auto outcome = AnswersOf(api_.library, "hiprtc", program, result, job.command, *interceptor);
            EditLog(outcome, MoveToTmp);
            outcome.output = Fetch(program, get_size, get_bytes);
            outcome.dated = dated;
            return outcome;
        }
        auto log = WithoutTemporaryPaths(FetchText(program, api_.hiprtcGetProgramLogSize, api_.hiprtcGetProgramLog));
        if (result != HIPRTC_SUCCESS)
            return {Outcome::Status::Failed, log.empty() ? api_.hiprtcGetErrorString(result) : log};
        return {.log = std::move(log), .output = Fetch(program, get_size, get_bytes), .dated = dated};
    }

    Outcome Precompile(const Job& job, Strings arguments) const {
        arguments.insert(arguments.end(), {"-Xclang", "-emit-pch", "-Xclang", "-fmodules-embed-all-files"});
        Outcome outcome;
        if (!is_rocm_5_) {
            // With this flag hipRTC stops after the front end and hands over whatever that wrote.
            arguments.emplace_back("-fgpu-rdc");
            outcome = Compile(job, arguments, api_.get_bitcode_size, api_.get_bitcode);
        } else {
            // ROCm 5's does not, so comgr is called as hipRTC calls it there.
            arguments.insert(arguments.begin(),
                             {"-O3", "-mcumode", "-D__HIPCC_RTC__", "-include", "hiprtc_runtime.h", "-nogpuinc"});
            const Interceptor interceptor(ComgrFiles(job.command, false));
            outcome.output = comgr_.RunFrontEnd(job.command.target, arguments, job.command.source, "hiprtc_runtime.h",
                                                ReadFile(protocol::kBuiltinHeaderPath, std::uint64_t{64} << 20));
        }
        if (outcome.status == Outcome::Status::Done) TrimPch(outcome.output);
        return outcome;
    }

    void KeepPch(const protocol::Shortcut& pch) {
        constexpr std::size_t kMaxKept = 4;
        if (pchs_.size() == kMaxKept) {
            ::unlink(pchs_.front().c_str());
            pchs_.pop_front();
        }
        WriteFile(pch.name, pch.bytes);
        pchs_.push_back(pch.name);
    }

    Hiprtc api_;
    Comgr comgr_;
    bool is_rocm_5_;
    std::deque<std::string> pchs_;
};

}  // namespace

std::unique_ptr<Backend> LoadHiprtc(const Strings& libraries) {
    // Once these are loaded by path, hipRTC's requests for them by name find the same files.
    for (const auto& library : libraries) SharedLibrary{library};
    return std::make_unique<HiprtcBackend>(libraries);
}

}  // namespace olc::worker

#include "src/drop_in/app_compile.hpp"

#include <chrono>
#include <climits>

#include <fcntl.h>
#include <unistd.h>

#include "src/drop_in/broker_link.hpp"
#include "src/drop_in/loaded_libraries.hpp"
#include "support/text.hpp"

namespace olc::drop_in {
namespace {

bool IsReadByCompiler(std::string_view variable, bool is_amd) {
    if (!is_amd) return StartsWithAny(variable, {"NVRTC_", "NVVM_", "NV_NVVM_", "LIBNVVM_", "EDG_"});
    return StartsWithAny(variable,
                         {"HIPRTC_", "AMD_COMGR_", "GPU_ENABLE_WGP_MODE=", "GPU_ENABLE_WAVE32_MODE=", "ROCM_PATH=",
                          "HIP_PATH=", "LLVM_PATH=", "HIP_DEVICE_LIB_PATH=", "CPATH=", "CPLUS_INCLUDE_PATH=",
                          "CONDA_BUILD_SYSROOT=", "CLANG_NO_DEFAULT_CONFIG=", "SOURCE_DATE_EPOCH="}) &&
           !variable.starts_with("AMD_COMGR_CACHE");
}

VendorCall SettingOf(const Binding& compile) {
    const bool is_amd = compile.function->IsAmd();
    std::array<char, PATH_MAX> directory{};
    if (!::getcwd(directory.data(), directory.size())) throw SystemError("cannot tell the working directory");
    VendorCall setting{PathOfLibraryAt(reinterpret_cast<void*>(compile.vendors)),
                       is_amd ? PathOfLoaded("libamd_comgr") : "", directory.data()};
    for (char** variable = environ; variable && *variable; ++variable) {
        if (IsReadByCompiler(*variable, is_amd) && Contains(*variable, "="))
            setting.environment.emplace_back(*variable);
    }
    std::ranges::sort(setting.environment);
    return setting;
}

/// What hipRTC compiles for when no option says: the current device. Empty if there is none.
std::string TargetOfDevice() {
    const auto get_device = reinterpret_cast<int (*)(int*)>(SymbolOfLoaded("libamdhip64", "hipGetDevice"));
    void* get_properties = SymbolOfLoaded("libamdhip64", "hipGetDevicePropertiesR0600");
    if (!get_properties) get_properties = SymbolOfLoaded("libamdhip64", "hipGetDeviceProperties");
    // The layout of hipDeviceProp_t differs by release. The target is its last text that starts so.
    std::string properties(std::size_t{16} << 10, '\0');
    int device = 0;
    if (!get_device || !get_properties || get_device(&device) != 0 ||
        reinterpret_cast<int (*)(void*, int)>(get_properties)(properties.data(), device) != 0)
        return {};
    const auto at = properties.rfind("gfx");
    return at == properties.npos ? "" : properties.c_str() + at;
}

bool NamesAmdTarget(const broker::Call& call) {
    const auto names_one = [](const std::string& text) {
        return Contains(text, "--offload-arch=") || Contains(text, "--gpu-architecture=");
    };
    return std::ranges::any_of(call.options, names_one) || std::ranges::any_of(call.setting.environment, names_one);
}

/// A function that this library does not know would ask the vendor for such an output, and find nothing.
bool HasUnknownOutput(const Answers& answers) {
    return std::ranges::any_of(answers.outputs, [](const Answers::Output& output) {
        return !output.bytes.empty() && std::ranges::count(kFunctions, output.name, &Function::output) == 0;
    });
}

void AddToSummary(broker::Reply::Kind kind, std::int64_t saved_microseconds) {
    const char* path = std::getenv("OLC_RUN_SUMMARY");
    if (const File file = path ? File::TryOpen(path, O_WRONLY | O_APPEND | O_NOFOLLOW) : File())
        file.Write(static_cast<char>(kind) + (' ' + std::to_string(saved_microseconds)) + '\n');
}

}  // namespace

std::optional<Answers> CompileThroughBroker(const Binding& compile, broker::Call call) {
    using Kind = broker::Reply::Kind;
    const auto start = std::chrono::steady_clock::now();
    call.setting = SettingOf(compile);
    if (compile.function->IsAmd() && !NamesAmdTarget(call)) {
        if (const auto target = TargetOfDevice(); !target.empty()) call.options.push_back("--offload-arch=" + target);
    }
    const auto reply = AskBroker(call);
    auto answers = reply.kind == Kind::InApp ? std::nullopt : std::optional(ByteReader(reply.answers).Read<Answers>());
    if (answers && HasUnknownOutput(*answers)) answers.reset();
    const auto spent = std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start);
    AddToSummary(answers ? reply.kind : Kind::InApp,
                 answers ? std::max<std::int64_t>(reply.saved_microseconds - spent.count(), 0) : 0);
    if (answers) PrintToStandardError(answers->printed);
    return answers;
}

}  // namespace olc::drop_in

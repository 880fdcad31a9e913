#include "src/dialect/toolchain.hpp"

#include "src/dialect/cuda/installation.hpp"
#include "src/dialect/parameter_probe.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using Strings = std::vector<std::string>;

/// Adds what `option` means to NVRTC. That is nothing for some of clang's, so that one params string serves both
/// vendors.
void Translate(const Option& option, Strings& arguments) {
    const std::string& word = option[0];
    // Where clang takes the last of two options, NVRTC would warn.
    const auto replace = [&](std::string_view prefix, const char* argument) {
        std::erase_if(arguments, [&](const std::string& earlier) { return earlier.starts_with(prefix); });
        if (argument) arguments.emplace_back(argument);
    };
    if (IsOneOf(word, {"-ffast-math", "-fno-fast-math"})) {
        replace("--use_fast_math", word == "-ffast-math" ? "--use_fast_math" : nullptr);
    } else if (word.starts_with("-ffp-contract=")) {
        replace("--fmad=", word.ends_with("=off") ? "--fmad=false" : nullptr);
    } else if (word.ends_with("-flush-denormals-to-zero")) {
        replace("--ftz=", word.starts_with("-fno-") ? nullptr : "--ftz=true");
    } else if (IsOneOf(word, {"-g", "-g0", "-g1", "-g2", "-g3", "-ggdb", "-gline-tables-only"})) {
        replace("-lineinfo", word == "-g0" ? nullptr : "-lineinfo");
    } else if (IsOneOf(word, {"-Xptxas", "--ptxas-options"})) {
        arguments.push_back("--ptxas-options=" + option[1]);
    } else if (!IsOneOf(word, {"-mllvm", "-Xclang", "-mcumode", "-fno-gpu-rdc", "-munsafe-fp-atomics", "-O", "-O0",
                               "-O1", "-O2", "-O3", "-Os", "-Oz", "-Og", "-Ofast"}) &&
               !StartsWithAny(word, {"-mwavefrontsize", "-mno-", "-mcode-object-version"})) {
        arguments.push_back(Join(option, "="));
    }
}

bool EndsWithFastLevel(const std::vector<Option>& options) {
    const auto is_level = [](const Option& option) {
        return option[0].starts_with("-O") && !option[0].starts_with("-Ofc");
    };
    const auto last = std::find_if(options.rbegin(), options.rend(), is_level);
    return last != options.rend() && (*last)[0] == "-Ofast";
}

/// The headers of libcu++ that get a wrapper under their standard names. A few more have one of their own.
/// There is no <version>, which libcu++ would take for a sign of a host's library.
constexpr const char* kStandardHeaders[] = {"array",  "bit",    "complex", "concepts",    "functional", "iterator",
                                            "limits", "memory", "numbers", "numeric",     "optional",   "ranges",
                                            "ratio",  "span",   "tuple",   "type_traits", "utility",    "variant"};

/// Moves ptxas's figures from `log` into the kernels, and leaves the warnings.
std::string TakeSpills(const std::string& log, std::vector<KernelInfo>& kernels) {
    std::string warnings;
    auto kernel = kernels.end();
    for (const auto& line : Split(log, '\n')) {
        const auto words = Split(line, ' ');
        if (line.starts_with("ptxas info")) {
            if (Contains(line, "Function properties for"))
                kernel = std::ranges::find(kernels, words.back(), &KernelInfo::symbol);
        } else if (const auto spill = std::ranges::find(words, "spill"); Contains(line, "bytes stack frame")) {
            if (kernel != kernels.end() && spill != words.end()) {
                kernel->resources.spill_bytes = ParseNumber<std::uint32_t>(spill[-2]).value_or(0);
            }
        } else if (!Contains(line, " precompiled header file ") && !line.starts_with("Remark: The warnings can")) {
            warnings += line + '\n';
        }
    }
    return warnings;
}

class CudaToolchain : public Toolchain {
public:
    CudaToolchain(const Settings& settings, const VendorCall* call, cache::BinaryCache& cache)
        : Toolchain({.vendor = Vendor::Nvidia,
                     .directory_options = {"-I", "-I", "-I", "-I"},
                     .precompiles_in_worker = true,
                     .environment = call ? call->environment : Strings()},
                    call ? FindCudaInstallation(settings, *call) : FindCudaInstallation(settings),
                    call ? std::vector<Root>() : std::vector{OwnHeaders("nvidia/", kStandardHeaders)}, cache) {}

    void Phrase(const Outline& outline, Action::Parts& parts) const override {
        const Options& options = outline.options;
        auto& command = parts.command;
        auto& arguments = command.arguments;
        auto standard = options.standard;
        if (!standard.starts_with("c++1") || !IsDigit(standard.back())) {
            standard = ReplaceAll(ReplaceAll(ReplaceAll(ReplaceAll(standard, "gnu", "c"), "1y", "14"), "1z", "17"),
                                  "2a", "20");
        }
        // From CUDA 13, libcu++ is written in C++17.
        if (outline.has_standard_library && GetInstallation().version >= 130 && IsOneOf(standard, {"c++11", "c++14"}))
            standard = "c++17";
        arguments.reserve(arguments.size() + 12);
        // HIP lets device code call a constexpr function that has no __device__; -default-device does the same.
        arguments.insert(arguments.end(), {"-std=" + standard, "-default-device", "--ptxas-options=-v"});
        if (outline.has_standard_library)
            arguments.insert(arguments.end(), {"--builtin-move-forward=false", "-D__OLC_STANDARD_LIBRARY"});
        for (const Root& root : SystemRoots()) {
            const auto& folder = options.has_line_info && root.on_disk ? root.location : root.name;
            arguments.emplace_back("-I").append(folder, 0, folder.size() - 1);
        }
        if (std::ranges::count(options.warnings, Option{"-w"}) > 0) arguments.emplace_back("-w");
        for (const Option& option : options.others) {
            Translate(option[0] == "-Ofast" && EndsWithFastLevel(options.others) ? Option{"-ffast-math"} : option,
                      arguments);
        }

        // Quoted includes start from the directory in this name. One name for all lets them share a precompiled header.
        const auto& path = outline.main.path;
        command.name = options.has_line_info ? path : path.substr(0, path.rfind('/') + 1) + kProgramName;
        if (outline.has_standard_library) command.source += "#include <__standard_library>\n";
        command.source += outline.opening;
        if (GetInstallation().version >= 128) command.source += "#pragma nv_hdrstop\n";
        command.source.append(outline.settings).append(LineDirective(outline.shown_name));
        parts.source_end = outline.main.file.text;
        if (!outline.has_probe) return;
        // The source's last line may end in a backslash.
        parts.closing = "\n\n" + IncludeDirective(parameter_probe::kPath);
        command.instances.emplace_back(parameter_probe::kInstance);
    }

    // Its text is not known here. The toolkit's own prefixes are taken too, since its headers paste such names
    // together.
    bool BuiltinHeaderTests(std::string_view macro) override {
        return IsReservedName(macro) || macro == "NDEBUG" ||
               StartsWithAny(macro, {"CUDA_", "CUDART_", "NV_", "CCCL_", "CUB_", "THRUST_", "LIBCUDACXX_"});
    }

    bool BuiltinHeaderMentions(std::string_view /*macro*/) override { return true; }

    std::optional<Action> PrecompileAction(const Action& /*compile*/) override { return std::nullopt; }

    std::string AdviceOnHeaders() const override {
        const int version = GetInstallation().version;
        return fmt::format(
            "install the runtime's headers and CCCL of CUDA {0}.{1}: with conda cuda-cudart-dev and cuda-cccl, "
            "with pip nvidia-cuda-runtime{2} and nvidia-cuda-cccl{2}; or set CUDA_HOME to that toolkit",
            version / 10, version % 10, version / 10 == 12 ? "-cu12" : "");
    }

    CodeObject::Contents Interpret(protocol::Outcome& outcome, std::size_t /*instance_count*/) const override {
        auto contents = ReadImage(std::move(outcome.output));
        contents.log = TakeSpills(outcome.log, contents.kernels);
        if (!outcome.ptx.empty()) contents.image = std::move(outcome.ptx);
        return contents;
    }
};

}  // namespace

std::unique_ptr<Toolchain> FindCudaToolchain(const Settings& settings, const VendorCall* call,
                                             cache::BinaryCache& cache) {
    return std::make_unique<CudaToolchain>(settings, call, cache);
}

}  // namespace olc

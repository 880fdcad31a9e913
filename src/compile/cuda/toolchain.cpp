#include "src/compile/toolchain.hpp"

#include "support/text.hpp"

namespace olc {
namespace {

using Strings = std::vector<std::string>;

Installation FindInstallation(const Settings& settings) {
    const auto& search = settings.libraries;
    const auto nvrtc = Installation::FindCompiler(settings.nvrtc_library, "OLC_NVRTC_LIBRARY",
                                                  {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"},
                                                  search.library_path, search.cuda_roots);
    Installation installation{"NVRTC"};
    // NVRTC loads its built-in header by a name that holds its own minor version.
    Strings builtins;
    for (int version = 139; version >= 112; --version) {
        builtins.push_back(fmt::format("libnvrtc-builtins.so.{}.{}", version / 10, version % 10));
    }
    if (auto library = Installation::FindLibrary(builtins, Installation::DirectoriesFor(nvrtc, search.library_path))) {
        installation.libraries.push_back(*library);
    }
    installation.libraries.push_back(nvrtc);

    auto include = Installation::FindIncludeDirectory(nvrtc, "cuda_fp16.h");
    for (const auto& root : search.cuda_roots) {
        if (!include && FileStamp::Of(root + "/include/cuda_fp16.h")) include = root + "/include";
    }
    // libcu++ moved to cccl/ in CUDA 13.
    if (include) installation.include_directories = {*include, *include + "/cccl"};
    return installation;
}

/// Empty for clang's options that mean nothing here, so that one params string serves both vendors.
Strings Translate(const Option& option) {
    const std::string& word = option[0];
    if (word == "-ffast-math") return {"--use_fast_math"};
    if (word == "-ffp-contract=off") return {"--fmad=false"};
    if (word == "-fgpu-flush-denormals-to-zero") return {"--ftz=true"};
    if (IsOneOf(word, {"-g", "-gline-tables-only"})) return {"-lineinfo"};
    if (IsOneOf(word, {"-Xptxas", "--ptxas-options"})) return {"--ptxas-options=" + option[1]};
    if (IsOneOf(word, {"-mllvm", "-Xclang", "-mcumode", "-fno-gpu-rdc", "-munsafe-fp-atomics"}) ||
        StartsWithAny(word, {"-mwavefrontsize", "-mno-", "-mcode-object-version", "-ffp-contract="})) {
        return {};
    }
    return {Join(option, "=")};
}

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
    // The toolkit's headers know NVRTC. Their host-only includes would only drag all of libcu++ into each key.
    CudaToolchain(const Settings& settings, cache::BinaryCache& cache)
        : Toolchain({Vendor::Nvidia, "nvidia", false, {"#pragma nv_hdrstop\n", ""}}, FindInstallation(settings),
                    cache) {}

    Strings Arguments(const Options& options) const override {
        const auto standard = ReplaceAll(ReplaceAll(ReplaceAll(options.standard, "gnu", "c"), "1z", "17"), "2a", "20");
        // HIP lets device code call a constexpr function that has no __device__; -default-device does the same.
        Strings arguments{"-std=" + standard, "-default-device", "--ptxas-options=-v"};
        if (std::ranges::count(options.warnings, Option{"-w"}) > 0) arguments.emplace_back("-w");
        for (const Option& option : options.others) {
            for (auto& word : Translate(option)) {
                if (word == "-fno-fast-math") {
                    std::erase(arguments, "--use_fast_math");
                } else if (std::ranges::count(arguments, word) == 0) {
                    arguments.push_back(std::move(word));
                }
            }
        }
        return arguments;
    }

    bool BuiltinHeaderReactsTo(std::string_view macro) override {
        return IsReservedName(macro) || macro == "NDEBUG" || StartsWithAny(macro, {"CUDA_", "NV_"});
    }

    // NVRTC's precompiled header lives within one worker. It takes a program with <type_traits> from 400 ms to 40, but
    // saves nothing on the built-in header and 3 ms on <cuda_fp16.h>, so it is kept for preambles as large as libcu++.
    void Complete(protocol::Job& job, const SourceTree& tree, const Digest& /*key*/) const override {
        constexpr std::size_t kFilesWorthPrecompiling = 40;
        ByteWriter preamble;
        std::size_t file_count = 0;
        for (const Unit* unit : tree.Preamble()) {
            const auto& summary = tree.System().Summarize(*unit);
            preamble(summary.digest);
            file_count += summary.file_count;
        }
        if (file_count >= kFilesWorthPrecompiling)
            job.pch_name = ShortHex(DigestOf(preamble.View(), job.target, job.arguments));
    }

    std::optional<protocol::Job> PrecompileJob(const protocol::Job& /*compile*/) override { return std::nullopt; }

    CodeObject::Contents Interpret(protocol::Outcome& outcome, std::size_t /*instance_count*/) const override {
        auto contents = ReadImage(std::move(outcome.output));
        contents.log = TakeSpills(outcome.log, contents.kernels);
        return contents;
    }
};

}  // namespace

std::unique_ptr<Toolchain> FindCudaToolchain(const Settings& settings, cache::BinaryCache& cache) {
    return std::make_unique<CudaToolchain>(settings, cache);
}

}  // namespace olc

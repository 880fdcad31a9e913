#include "src/compile/toolchain.hpp"

#include "support/text.hpp"

namespace olc {
namespace {

using Strings = std::vector<std::string>;

std::string PointerName(std::size_t instance) { return fmt::format("__olc_instance_{}", instance); }

Strings NeededBy(const std::string& library, std::initializer_list<std::string_view> prefixes) {
    const MappedFile file(library);
    Strings names;
    for (const auto name : ElfFile(file.Bytes()).DynamicStrings(DT_NEEDED)) {
        if (StartsWithAny(name, prefixes)) names.emplace_back(name);
    }
    return names;
}

Installation FindInstallation(const Settings& settings) {
    // Up to ROCm 5.2, hipRTC is inside the runtime library.
    const auto& search = settings.libraries;
    const auto hiprtc =
        Installation::FindCompiler(settings.hiprtc_library, "OLC_HIPRTC_LIBRARY",
                                   {"libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5", "libamdhip64.so.5"},
                                   search.library_path, search.rocm_roots);
    const auto directories = Installation::DirectoriesFor(hiprtc, search.library_path);
    const auto comgr = Installation::FindLibrary({"libamd_comgr.so.3", "libamd_comgr.so.2"}, directories);
    if (!comgr) throw Error(fmt::format("{} needs libamd_comgr, which is not in {}", hiprtc, Join(directories, ", ")));

    Installation installation{"hipRTC"};
    const auto add = [&](const Strings& names, const Strings& places) {
        if (auto library = Installation::FindLibrary(names, places)) installation.libraries.push_back(*library);
    };
    const auto comgr_directories = Installation::DirectoriesFor(*comgr, search.library_path);
    for (const auto& name : NeededBy(*comgr, {"libLLVM", "libclang", "liblld"})) add({name}, comgr_directories);
    installation.libraries.push_back(*comgr);
    add({"libhiprtc-builtins.so.7", "libhiprtc-builtins.so.6", "libhiprtc-builtins.so.5"}, {directories[0]});
    installation.libraries.push_back(hiprtc);
    if (auto include = Installation::FindIncludeDirectory(hiprtc, "hip/hip_runtime.h")) {
        installation.include_directories.push_back(*include);
    }
    return installation;
}

/// The text that hipRTC includes before each program, or nothing. It is found by one of its lines, because not each
/// build exports a symbol for it.
std::string ReadBuiltinHeader(const Installation& installation) {
    constexpr std::string_view kLine = "#define __device__ __attribute__((device))";
    for (const auto& library : installation.libraries) {
        if (!Contains(fs::path(library).filename().string(), "hip")) continue;
        const MappedFile file(library);
        const auto bytes = file.Bytes();
        const auto at = bytes.find(kLine);
        if (at == bytes.npos) continue;
        // The text is followed at once by its size, in four bytes of which at least the last is zero.
        const auto earliest = bytes.rfind('\0', at) + 1, zero = bytes.find('\0', at);
        for (auto end = zero - 3; end <= zero; ++end) {
            const auto size = LoadAt<std::uint32_t>(bytes, end);
            if (size >= end - at && size <= end - earliest) return std::string(bytes.substr(end - size, size));
        }
    }
    return {};
}

class HipToolchain : public Toolchain {
public:
    HipToolchain(const Settings& settings, cache::BinaryCache& cache)
        : Toolchain({Vendor::Amd, "amd", true, {"", "#pragma clang system_header\n", true}, settings.hip_environment},
                    FindInstallation(settings), cache) {}

    Strings Arguments(const Options& options) const override {
        // No header of the host's may be found, and with no sysroot clang does not search the disk for GCC either.
        Strings arguments{"-nostdinc", "--sysroot=/nonexistent", "-fdebug-compilation-dir=.",
                          "-std=" + options.standard, options.optimization};
        for (const auto* group : {&options.warnings, &options.others}) {
            for (const Option& option : *group) {
                if (IsOneOf(option[0], {"-lineinfo", "--generate-line-info"})) {
                    arguments.emplace_back("-gline-tables-only");
                } else if (!IsOneOf(option[0], {"-Xptxas", "--ptxas-options", "-default-device"})) {
                    arguments.insert(arguments.end(), option.begin(), option.end());
                }
            }
        }
        return arguments;
    }

    bool BuiltinHeaderReactsTo(std::string_view macro) override {
        const auto& header = Builtin();
        return header.text.empty() || header.macro_names.contains(macro) ||
               (IsReservedName(macro) && Contains(header.text, macro));
    }

    // A pointer to an instance makes the compiler emit it, and its relocation then gives the symbol. hipRTC's own
    // name lookup matches by spelling before 6.0, and fails on a typedef or on 2 + 2.
    void Complete(protocol::Job& job, const SourceTree& /*tree*/, const Digest& key) const override {
        for (std::size_t index = 0; index < job.instances.size(); ++index) {
            job.source += fmt::format(
                "#line 1 \"<kernel name>\"\n"
                "extern \"C\" {{ __attribute__((used, device)) const void* {} = (const void*)&{}; }}\n",
                PointerName(index), job.instances[index]);
        }
        // By default this ID comes from a temporary path, and no two compiles give the same bytes.
        job.arguments.push_back("-cuid=" + ShortHex(key));
    }

    std::optional<protocol::Job> PrecompileJob(const protocol::Job& compile) override {
        // These variables add options that olc does not see, and so could not give to the header's compile.
        if (Builtin().text.empty() || !GetTraits().environment.empty()) return std::nullopt;
        protocol::Job job;
        job.task = protocol::Job::Task::Precompile;
        job.libraries = compile.libraries;
        job.target = compile.target;
        job.source = Builtin().text;
        // All arguments belong to the header but for two that are known to act only after parsing.
        for (auto argument = compile.arguments.begin(); argument != compile.arguments.end(); ++argument) {
            if (*argument == "-mllvm" && (argument[-1] != "-Xclang") && argument + 1 != compile.arguments.end()) {
                ++argument;
            } else if (!argument->starts_with("-cuid=")) {
                job.arguments.push_back(*argument);
            }
        }
        return job;
    }

    CodeObject::Contents Interpret(protocol::Outcome& outcome, std::size_t instance_count) const override {
        auto pointers = FunctionPointers(ElfFile(outcome.output));
        for (std::size_t index = 0; index < instance_count; ++index) {
            outcome.symbols.emplace_back(pointers[PointerName(index)]);
        }
        auto contents = ReadImage(std::move(outcome.output));
        contents.log = std::move(outcome.log);
        return contents;
    }

private:
    struct BuiltinHeader {
        std::string text;
        NameSet macro_names;
    };

    const BuiltinHeader& Builtin() {
        std::call_once(builtin_read_, [this] {
            builtin_.text = ReadBuiltinHeader(GetInstallation());
            ScanDirectives(builtin_.text, &builtin_.macro_names);
        });
        return builtin_;
    }

    std::once_flag builtin_read_;
    BuiltinHeader builtin_;
};

}  // namespace

std::unique_ptr<Toolchain> FindHipToolchain(const Settings& settings, cache::BinaryCache& cache) {
    return std::make_unique<HipToolchain>(settings, cache);
}

}  // namespace olc

#include "src/dialect/toolchain.hpp"

#include "src/dialect/hip/installation.hpp"
#include "src/dialect/parameter_probe.hpp"
#include "src/source/text_hints.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using Strings = std::vector<std::string>;

std::string PointerName(std::size_t instance) { return fmt::format("__olc_instance_{}", instance); }

/// The headers of libc++ that work on a device. Each gets a wrapper that makes its functions device functions.
constexpr const char* kStandardHeaders[] = {
    "algorithm",   "array",  "bit",         "bitset",  "cmath",      "compare",          "complex",  "concepts",
    "cstddef",     "cstdio", "cstdlib",     "cstring", "functional", "initializer_list", "iterator", "limits",
    "memory",      "new",    "numbers",     "numeric", "optional",   "ranges",           "ratio",    "span",
    "string_view", "tuple",  "type_traits", "utility", "variant",    "version"};

/// The built-in header has a few names in std, which a real library declares again. They are moved aside with a macro,
/// which this header undefines.
constexpr std::string_view kStandardLibraryStart = "#include \"/.olc/headers/__standard_library\"\n";

/// olCompile builds the programs that it takes for HIP, those named *.cpp, with all functions inlined, and they are
/// tuned to that: without it their private arrays end up in scratch memory.
void AddOlCompileDefaults(const Options& options, Strings& arguments) {
    const auto names_either = [](const Option& option) {
        return Contains(option.back(), "amdgpu-early-inline-all") || Contains(option.back(), "amdgpu-function-calls");
    };
    if (std::ranges::any_of(options.others, names_either)) return;
    arguments.insert(arguments.end(),
                     {"-mllvm", "-amdgpu-early-inline-all=true", "-mllvm", "-amdgpu-function-calls=false"});
}

/// Whether `option` may define a macro that stands in `text`.
bool NamesAWordOf(std::string_view option, std::string_view text) {
    Consume(option, "-D");
    const auto name = option.substr(0, std::ranges::find_if_not(option, IsWordCharacter) - option.begin());
    return !name.empty() && Mentions(text, name);
}

class HipToolchain : public Toolchain {
public:
    HipToolchain(const Settings& settings, const VendorCall* call, cache::BinaryCache& cache)
        : Toolchain({.vendor = Vendor::Amd,
                     .directory_options = {"-iquote", "-I", "-isystem", "-idirafter"},
                     .drops_repeated_directories = true,
                     .maps_debug_paths = true,
                     .environment = call ? call->environment : settings.hip_environment},
                    call ? FindHipInstallation(settings, *call) : FindHipInstallation(settings),
                    call ? std::vector<Root>()
                         : std::vector<Root>{OwnHeaders("amd/", kStandardHeaders),
                                             {"/.olc/libc++/", PrivateDirectory() + "libc++/"}},
                    cache) {}

    void Phrase(const Outline& outline, Action::Parts& parts) const override {
        auto& command = parts.command;
        AddArguments(outline, command.arguments);
        command.name = kProgramName;
        if (outline.has_standard_library)
            command.source.append(kStandardLibraryStart).append("#include <__device_new>\n");
        // hipRTC writes what it is handed to a temporary directory. Included from there, the source stays among its
        // headers.
        command.source.append(outline.opening).append(outline.settings).append(IncludeDirective(outline.main.path));
        // A pointer to an instance makes the compiler emit it, and its relocation then gives the symbol. hipRTC's own
        // name lookup matches by spelling before 6.0, and fails on a typedef or on 2 + 2.
        for (std::size_t index = 0; index < command.instances.size(); ++index) {
            command.source += fmt::format(
                "#line 1 \"<kernel name>\"\n"
                "extern \"C\" {{ __attribute__((used, device)) const void* {} = (const void*)&{}; }}\n",
                PointerName(index), command.instances[index]);
        }
        if (outline.has_probe) command.source += IncludeDirective(parameter_probe::kPath);
        command.source += "#line 1 \"<end of the source>\"\n\n";  // where a missing brace is reported
    }

    bool BuiltinHeaderTests(std::string_view macro) override {
        const auto& header = Builtin();
        return header.text->text.empty() || header.tested.Has(macro) ||
               (IsReservedName(macro) && BuiltinHeaderMentions(macro));
    }

    bool BuiltinHeaderMentions(std::string_view macro) override { return Mentions(Builtin().text->text, macro); }

    std::optional<Action> PrecompileAction(const Action& compile) override {
        // These variables add options that olc does not see, and so could not give to the header's compile.
        const auto adds_options = [](const std::string& variable) {
            return StartsWithAny(variable, {"HIPRTC_", "AMD_COMGR_", "GPU_"});
        };
        if (Builtin().text->text.empty() || std::ranges::any_of(GetTraits().environment, adds_options))
            return std::nullopt;
        const auto& command = compile.GetParts().command;
        // Debug info would leave out the using-declarations of a precompiled header.
        const auto describes_all = [](const std::string& word) {
            return word.starts_with("-g") && !IsOneOf(word, {"-g0", "-g1", "-gline-tables-only"});
        };
        if (std::ranges::any_of(command.arguments, describes_all)) return std::nullopt;
        Action::Parts parts{
            Identity(),
            {.output = protocol::Command::Output::PrecompiledHeader,
             .target = command.target,
             .name = kProgramName,
             .source = std::string(Contains(command.source, kStandardLibraryStart) ? kStandardLibraryStart : "\n")},
            nullptr,
            {{protocol::kBuiltinHeaderPath, {Builtin().text}}}};
        if (command.IsVerbatim()) {
            auto arguments = ArgumentsOfHeader(command.arguments);
            if (!arguments) return std::nullopt;
            parts.command.arguments = std::move(*arguments);
            return Action(std::move(parts));
        }
        // All arguments belong to the header but for those that are known to act only after it.
        const auto& all = command.arguments;
        for (std::size_t index = 0; index < all.size() && !all[index].starts_with("-cuid="); ++index) {
            if (all[index] == "-mllvm" && all[index - 1] != "-Xclang") {
                ++index;
            } else {
                parts.command.arguments.push_back(all[index]);
            }
        }
        return Action(std::move(parts));
    }

    std::string AdviceOnHeaders() const override {
        return "olc's installation should have the headers of libc++ in " + PrivateDirectory() + "libc++";
    }

    CodeObject::Contents Interpret(protocol::Outcome& outcome, std::size_t instance_count) const override {
        const ElfFile elf(outcome.output);
        auto pointers = FunctionPointers(elf);
        for (std::size_t index = 0; index < instance_count; ++index) {
            outcome.symbols.emplace_back(pointers[PointerName(index)]);
        }
        for (const auto& symbol : elf.Symbols(SHT_SYMTAB)) {
            if (parameter_probe::IsIn(symbol.name)) outcome.symbols.emplace_back(symbol.name);
        }
        auto contents = ReadImage(std::move(outcome.output));
        contents.log = std::move(outcome.log);
        return contents;
    }

private:
    struct BuiltinHeader {
        SharedText text;
        TestedMacros tested{{text->text}};
    };

    const BuiltinHeader& Builtin() {
        std::call_once(builtin_read_, [this] {
            builtin_.emplace(BuiltinHeader{std::make_shared<SourceText>(ReadBuiltinHeader(GetInstallation()))});
        });
        return *builtin_;
    }

    /// Those of an app's own arguments that the built-in header could react to. Empty where the output would tell that
    /// it was precompiled.
    std::optional<Strings> ArgumentsOfHeader(const Strings& all) {
        Strings arguments;
        for (std::size_t index = 0; index < all.size(); ++index) {
            auto word = all[index];
            if (IsOneOf(word, {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include", "-mllvm"}) &&
                index + 1 < all.size())
                word += all[++index];
            if (IsOneOf(word, {"-fgpu-rdc", "-O0", "-Xclang", "-Weverything", "-Wsystem-headers"}) ||
                StartsWithAny(word, {"-g", "-R", "-print", "--print", "-mllvm-print", "-mllvm--print"}))
                return std::nullopt;
            if (StartsWithAny(word, {"-D", "-U"})) {
                const std::string macro(word.begin() + 2,
                                        std::find_if_not(word.begin() + 2, word.end(), IsWordCharacter));
                if (!BuiltinHeaderMentions(macro)) continue;
                // Its value may name another macro, which the header then sees too.
                const auto value = word.substr(2 + macro.size());
                const auto is_named = [&](const std::string& other) {
                    return other != word && NamesAWordOf(other, value);
                };
                if (std::ranges::any_of(all, is_named)) return std::nullopt;
            } else if (StartsWithAny(word, {"-I", "-isystem", "-iquote", "-idirafter", "-include", "-mllvm",
                                            "--offload-arch=", "--gpu-architecture="})) {
                continue;
            }
            arguments.push_back(std::move(word));
        }
        return arguments;
    }

    void AddArguments(const Outline& outline, Strings& arguments) const {
        const Options& options = outline.options;
        arguments.reserve(arguments.size() + 24);
        // The last directory is empty. With it, each #include_next has somewhere to look, and so is observed.
        arguments.insert(arguments.end(), {"-nostdinc", "-fdebug-compilation-dir=.", "-std=" + options.standard, "-O3",
                                           "-idirafter/.olc/end"});
        for (const Root& root : SystemRoots()) {
            arguments.push_back("-isystem" + root.Folder());
            // Under its real name, comgr would put the toolkit before olc's headers.
            if (options.has_line_info && root.on_disk)
                arguments.push_back("-fdebug-prefix-map=" + root.name + '=' + root.location);
        }
        // A precompiled header has the built-in header's path in full.
        if (options.has_line_info) arguments.emplace_back("-fdebug-prefix-map=/.olc/work=.");
        if (outline.has_standard_library) arguments.emplace_back("-Dstd=__hiprtc_std");
        if (outline.main.path.ends_with(".cpp")) AddOlCompileDefaults(options, arguments);
        for (const auto* group : {&options.warnings, &options.others}) {
            for (const Option& option : *group) {
                if (IsOneOf(option[0], {"-lineinfo", "--generate-line-info"})) {
                    arguments.emplace_back("-gline-tables-only");
                } else if (!IsOneOf(option[0], {"-Xptxas", "--ptxas-options", "-default-device"})) {
                    arguments.insert(arguments.end(), option.begin(), option.end());
                }
            }
        }
        // From here on they are particular to the source. By default the ID comes from a temporary path, and no two
        // compiles give the same bytes.
        arguments.push_back("-cuid=" + ShortHex(outline.main.file.text->digest));
        if (options.has_line_info) {
            arguments.insert(arguments.end(), {"-Xclang", "-main-file-name", "-Xclang", outline.main.path});
        } else {
            arguments.push_back(("-fmacro-prefix-map=" + outline.main.path + '=').append(outline.shown_name));
        }
    }

    std::once_flag builtin_read_;
    std::optional<BuiltinHeader> builtin_;
};

}  // namespace

std::unique_ptr<Toolchain> FindHipToolchain(const Settings& settings, const VendorCall* call,
                                            cache::BinaryCache& cache) {
    return std::make_unique<HipToolchain>(settings, call, cache);
}

}  // namespace olc

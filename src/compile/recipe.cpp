#include "src/compile/recipe.hpp"

#include "src/compile/program_source.hpp"
#include "src/object/kernel_name.hpp"
#include "src/source/registry.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using Strings = std::vector<std::string>;

/// Raise it when olc itself changes what a compiler is given, so that older entries are no longer found.
constexpr std::uint32_t kRecipeVersion = 1;
constexpr std::size_t kMaxInstances = 10'000;

TargetProperties ChooseTarget(const CompileRequest& request, const Options& options) {
    if (request.target.empty() && options.targets.empty()) throw Error(request.source + ": no target is named");
    auto target = request.target.empty() ? options.targets.back() : TargetProperties(request.target);
    for (const auto& option : options.targets) {
        if (option.GetVendor() != target.GetVendor()) continue;
        const auto refined = target.Refined(option);
        if (!refined) {
            throw Error(fmt::format("{}: the options name target {}, but it is compiled for {}", request.source,
                                    option.DbId(), target.DbId()));
        }
        target = *refined;
    }
    return target;
}

Options ParseOptions(const CompileRequest& request, const Settings& settings) {
    Options options(request.params);
    if (settings.appended_hip_options.empty() || ChooseTarget(request, options).GetVendor() != Vendor::Amd)
        return options;
    return Options(request.params + ' ' + settings.appended_hip_options);
}

Strings CheckedInstances(const Strings& kernels) {
    if (kernels.size() > kMaxInstances)
        throw Error(fmt::format("a program may list at most {} kernels", kMaxInstances));
    auto instances = InstancesAmong(kernels);
    for (const auto& name : instances) {
        // It goes into generated source, where it must stay one expression.
        if (name.find_first_of(std::string_view(";#\"\\\0", 5)) != name.npos || Contains(name, "//") ||
            Contains(name, "/*")) {
            throw Error(fmt::format("'{}' is not a kernel name", name));
        }
    }
    return instances;
}

std::vector<SearchPlace> Places(const CompileRequest& request, const Options& options, const Settings& settings,
                                const Toolchain& toolchain) {
    std::vector<SearchPlace> places;
    if (!request.headers.empty()) {
        std::map<std::string, SharedText> headers;
        for (const auto& [name, text] : request.headers) headers[NormalPath(name)] = std::make_shared<SourceText>(text);
        places.push_back({.find_in_memory = [headers = std::move(headers)](const std::string& name) {
            const auto found = headers.find(name);
            return found == headers.end() ? nullptr : found->second;
        }});
    }
    places.push_back({.find_in_memory = FindRegisteredSource});
    for (const auto* directories : {&options.include_directories, &settings.kernel_path}) {
        for (const auto& directory : *directories) {
            // The toolkit's directory is searched anyway, and must stay behind the headers that stand in for its own.
            const bool is_toolkit = Contains(directory, "include") && toolchain.IsOwnIncludeDirectory(directory);
            if (!is_toolkit) places.push_back({directory});
        }
    }
    return places;
}

}  // namespace

Recipe::Recipe(const CompileRequest& request, const Settings& settings, Toolchains& toolchains, SourceReader& reader)
    : options_(ParseOptions(request, settings)),
      target_(ChooseTarget(request, options_)),
      accept_compatible_target_(request.accept_compatible_target),
      kernels_(request.kernels),
      instances_(CheckedInstances(kernels_)),
      toolchain_(toolchains.For(target_.GetVendor())),
      tree_(FindProgramSource(request, settings.kernel_path, reader), Places(request, options_, settings, toolchain_),
            options_.forced_includes, reader, toolchain_.Headers()) {}

std::vector<TargetProperties> Recipe::AcceptedTargets() const {
    return accept_compatible_target_ ? target_.Compatible() : std::vector{target_};
}

bool Recipe::IsCacheable() const {
    const auto names_file = [](const std::string& variable) { return Contains(variable, "/"); };
    return !tree_.EmbedsFiles() && !options_.NamesFiles() &&
           std::ranges::none_of(toolchain_.GetTraits().environment, names_file);
}

cache::Key Recipe::KeyFor(const TargetProperties& target, const Strings& instances) const {
    return DigestOf(kRecipeVersion, toolchain_.Identity(), target.DbId(), options_, tree_.GetDigest(), instances);
}

cache::Key Recipe::NextIncludeKey(const TargetProperties& target) const {
    return DigestOf("include", KeyFor(target, {}));
}

std::vector<Ingredient> Recipe::Ingredients() const {
    Strings words = options_.Words();
    std::ranges::transform(words, words.begin(), QuoteWord);
    std::vector<Ingredient> ingredients{
        {"target", target_.DbId()},
        {"options", Join(words, " ")},
        {"compiler", toolchain_.GetInstallation().name + ' ' + ShortHex(toolchain_.Identity())},
    };
    if (!instances_.empty()) ingredients.push_back({"instances", Join(instances_, " ")});
    if (const auto& environment = toolchain_.GetTraits().environment; !environment.empty()) {
        ingredients.push_back({"environment", Join(environment, " ")});
    }
    for (const Unit* unit : tree_.Units(false)) {
        const auto digest = unit->system ? tree_.System().Summarize(*unit).digest : unit->text->digest;
        ingredients.push_back({(unit == &tree_.Main() ? "source " : "header ") + unit->name, ShortHex(digest)});
    }
    return ingredients;
}

protocol::Job Recipe::MakeJob() const {
    protocol::Job job;
    job.vendor = target_.GetVendor();
    job.libraries = toolchain_.GetInstallation().libraries;
    job.target = target_.DbId();
    job.arguments = toolchain_.Arguments(options_);
    job.instances = instances_;

    const auto preamble = tree_.Preamble();
    std::string macro_lines;
    for (const Macro& macro : options_.macros) {
        const auto reacts = [&](const Unit* unit) { return tree_.System().ReactsTo(*unit, macro.name); };
        if (toolchain_.BuiltinHeaderReactsTo(macro.name) || std::ranges::any_of(preamble, reacts)) {
            job.arguments.push_back(macro.AsOption());
        } else {
            macro_lines += macro.AsDirective();
        }
    }
    auto snapshot = TakeSnapshot(tree_, macro_lines, toolchain_.GetTraits().style);
    job.source = std::move(snapshot.source);
    for (auto& [name, text] : snapshot.headers) job.headers.push_back({std::move(name), std::move(text)});
    toolchain_.Complete(job, tree_, Key());
    return job;
}

CodeObject Recipe::Deliver(CodeObject::Contents contents, Origin origin, const cache::Key& key) const {
    contents.log = tree_.WithPaths(contents.log);
    contents.origin = origin;
    contents.key = ShortHex(key);
    CodeObject code(std::move(contents));
    try {
        for (const auto& kernel : kernels_) code.Kernel(kernel);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", tree_.Main().path, error.what()));
    }
    return code;
}

std::string Recipe::Title() const { return fmt::format("{} for {}", tree_.Main().path, target_.DbId()); }

}  // namespace olc

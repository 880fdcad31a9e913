#include "src/dialect/portable_recipe.hpp"

#include "src/dialect/parameter_probe.hpp"
#include "src/dialect/provenance.hpp"
#include "src/object/kernel_name.hpp"
#include "src/source/text_hints.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using Strings = std::vector<std::string>;
using Status = protocol::Outcome::Status;

constexpr std::size_t kMaxInstances = 10'000;

// The lessons. Any other is the name of a macro that is defined before all headers.
constexpr const char* kStandardLibrary = "<standard library>";
constexpr const char* kImpliedHeaders = "<implied headers>";
constexpr const char* kNoParameterProbe = "<no parameter probe>";
constexpr const char* kEarlierTarget = "<earlier target>";
/// A header that cannot do without the standard library includes this, which does not exist.
constexpr const char* kNeedsStandardLibrary = "/.olc/needs-standard-library";
constexpr const char* kProbe = "/.olc/probe/files.h";

/// These exist only in the library's answers, so a compile that gets through them has its file calls observed.
const std::vector<Action::Input>& ProbeFiles() {
    const auto file = [](const char* text) { return SourceFile{std::make_shared<const SourceText>(text)}; };
    static const auto& files = *new std::vector<Action::Input>{
        {kProbe,
         file("#if !__has_include(\"in/present.h\") || __has_include(\"/.olc/probe/absent.h\")\n#error\n#endif\n")},
        {"/.olc/probe/in/present.h", file("\n")},
        {PortableRecipe::kEndOfOpening, file("\n")},
        {parameter_probe::kPath, {std::make_shared<const SourceText>(parameter_probe::Guessing({}))}}};
    return files;
}

/// Whether an error may be about a name that hipcc's <hip/hip_runtime.h> brings in.
bool MissesStandardName(const std::string& log) {
    return std::ranges::any_of(Split(log, '\n'), [](const std::string& line) {
        const auto error = line.find("error");
        const auto has = [&](const char* part) { return line.find(part, error) != line.npos; };
        return error != line.npos &&
               std::ranges::any_of(std::array{"std", "_t'", "_t\"", "_MAX", "_MIN", "_C\"", "M_", "FLT_", "DBL_",
                                              "CHAR_BIT", "INFINITY", "NAN", "HUGE_VAL", "offsetof", "'operator new'"},
                                   has);
    });
}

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

}  // namespace

PortableRecipe::PortableRecipe(const CompileRequest& request, const Settings& settings, Toolchains& toolchains,
                               SourceReader& reader)
    : options_(ParseOptions(request, settings)),
      target_(ChooseTarget(request, options_)),
      accept_compatible_target_(request.accept_compatible_target),
      kernels_(request.kernels),
      instances_(CheckedInstances(kernels_)),
      toolchain_(toolchains.For(target_.GetVendor())),
      layout_(request, options_, settings, toolchain_, reader) {
    if (options_.forced_includes.empty()) ReadOpening(reader);
}

// The system headers that open the source are included once more ahead of it, so that macros can be defined after them.
// The source itself stays as it is, and finds them guarded.
void PortableRecipe::ReadOpening(SourceReader& reader) {
    const View& view = layout_.GetView();
    Survey survey(view, reader, Survey::Purpose::Lookup);
    for (const auto& include : OpeningIncludes(layout_.Source().file.text->text)) {
        const std::string name(include.name);
        std::optional<SourceFile> file;
        for (auto root = view.own.size(); !file && root < view.RootCount(); ++root) file = survey.Find(root, name);
        if (!file || name.starts_with('/') || layout_.HasOwnHeader(name, include.quoted, survey)) return;
        opens_with_standard_library_ |= !file->stamp && Contains(file->text->text, kNeedsStandardLibrary);
        if (!toolchain_.GetTraits().precompiles_in_worker) opening_ += LineDirective(layout_.Main().path, include.line);
        opening_ += IncludeDirective(name, false);
    }
}

std::vector<TargetProperties> PortableRecipe::AcceptedTargets() const {
    return accept_compatible_target_ ? target_.Compatible() : std::vector{target_};
}

bool PortableRecipe::SeemsSelfContained() const {
    return options_.forced_includes.empty() && !Contains(layout_.Source().file.text->text, "include");
}

Action PortableRecipe::MakeAction(const TargetProperties& target, const Strings& instances,
                                  const Lessons& lessons) const {
    Action::Parts parts{toolchain_.Identity(),
                        {.vendor = target.GetVendor(),
                         .target = target.DbId(),
                         .instances = instances,
                         .allows_earlier_target = Has(lessons, kEarlierTarget)}};
    parts.inputs.reserve(ProbeFiles().size() + 1);
    parts.inputs = ProbeFiles();
    parts.inputs.push_back(layout_.Main());
    parts.command.arguments = layout_.Arguments();
    parts.command.source.reserve(512);
    parts.command.source += IncludeDirective(kProbe);

    const bool implied = Has(lessons, kImpliedHeaders);
    Toolchain::Outline outline{options_,
                               layout_.Main(),
                               layout_.ShownName(),
                               opens_with_standard_library_ || implied || Has(lessons, kStandardLibrary),
                               implied ? "#define __OLC_IMPLIED_HEADERS\n" + opening_ : opening_,
                               IncludeDirective(kEndOfOpening) + "#line 1 \"<command line>\"\n",
                               !Has(lessons, kNoParameterProbe)};
    for (const Macro& macro : options_.macros) {
        if (Has(lessons, macro.name)) {
            parts.command.arguments.push_back(macro.AsOption());
        } else {
            outline.settings += macro.AsDirective();
        }
    }
    for (const auto& path : layout_.ForcedIncludes()) outline.settings += IncludeDirective(path);
    toolchain_.Phrase(outline, parts);
    return Action(std::move(parts));
}

Action PortableRecipe::MakeInquiry(Lessons lessons, const std::vector<std::string_view>& kernels,
                                   const FileServer& files) const {
    std::erase(lessons, kNoParameterProbe);
    auto parts = MakeAction(target_, {}, lessons).GetParts();
    const auto with_aliases = [&](const SharedText& text) {
        return std::make_shared<const SourceText>(parameter_probe::WithAliases(kernels, text->text));
    };
    for (auto& [path, file] : parts.inputs) {
        if (path == layout_.Main().path) file.text = with_aliases(file.text);
        if (path == parameter_probe::kPath)
            file.text = std::make_shared<const SourceText>(parameter_probe::Asking(kernels, OwnTexts(files)));
    }
    if (parts.source_end) parts.source_end = with_aliases(parts.source_end);
    for (const auto& file : files.ServedFiles()) {
        if (file.is_system) continue;
        // Behind the others, so that the main file and the probe stay as they are above.
        if (auto text = with_aliases(file.text); text->digest != file.text->digest)
            parts.inputs.push_back({file.path, {std::move(text)}});
    }
    return Action(std::move(parts));
}

bool PortableRecipe::Accepts(const Lessons& lessons) const {
    return accept_compatible_target_ || !Has(lessons, kEarlierTarget);
}

/// Also those that an early macro's value names. Returns whether any was late before.
bool PortableRecipe::MakeEarly(const std::function<bool(const Macro&)>& wanted, Lessons& lessons) const {
    std::vector<const Macro*> added;
    const auto add_each = [&](const auto& is_wanted) {
        for (const Macro& macro : options_.macros) {
            if (!Has(lessons, macro.name) && is_wanted(macro) && Add(lessons, macro.name)) added.push_back(&macro);
        }
    };
    add_each(wanted);
    for (std::size_t next = 0; next < added.size(); ++next) {
        add_each([early = added[next]](const Macro& macro) { return Mentions(early->definition, macro.name); });
    }
    return !added.empty();
}

PortableRecipe::Lessons PortableRecipe::FirstLessons() const {
    std::string others = Join(toolchain_.GetTraits().environment, " ");
    for (const Option& option : options_.others) others += ' ' + Join(option, " ");
    Lessons lessons;
    MakeEarly(
        [&](const Macro& macro) {
            return toolchain_.BuiltinHeaderTests(macro.name) || Contains(others, "-D" + macro.name) ||
                   Contains(others, "-U" + macro.name);
        },
        lessons);
    return lessons;
}

PortableRecipe::Verdict PortableRecipe::Review(const protocol::Outcome& outcome, const FileServer& files,
                                               Lessons& lessons) const {
    if (outcome.status == Status::UnknownTarget && accept_compatible_target_ && Add(lessons, kEarlierTarget))
        return Verdict::Repeat;
    if (outcome.status != Status::Done && outcome.status != Status::Failed) return Verdict::Final;
    const bool failed = outcome.status == Status::Failed;
    // The second is a toolkit header's complaint, at C++14.
    const bool wants_library =
        Contains(outcome.log, kNeedsStandardLibrary) || Contains(outcome.log, "CCCL_IGNORE_DEPRECATED_CPP_DIALECT");
    if (failed && wants_library && Add(lessons, kStandardLibrary)) return Verdict::Repeat;

    // A guessed name was no kernel's, or the source ends inside a brace.
    if (parameter_probe::IsIn(outcome.log) && Add(lessons, kNoParameterProbe)) return Verdict::Repeat;

    std::vector<std::string_view> system_texts, own_texts;
    for (const auto& file : files.ServedFiles()) {
        if (file.path == kEndOfOpening) break;
        const bool is_input = file.path.starts_with("/.olc/probe/") || file.path == layout_.Main().path;
        if (!is_input) (file.is_system ? system_texts : own_texts).push_back(file.text->text);
    }
    const auto mentions = [](const auto& texts, const Macro& macro) {
        return std::ranges::any_of(texts, [&](std::string_view text) { return Mentions(text, macro.name); });
    };
    std::optional<TestedMacros> tested;
    const auto is_needed_early = [&](const Macro& macro) {
        if (!tested) tested.emplace(system_texts);
        // Nothing is known of the opening where the compiler read it unobserved.
        return tested->Has(macro.name) || mentions(own_texts, macro) ||
               (!toolchain_.IsObservable() && !opening_.empty() && macro.name.size() > 2);
    };
    if (MakeEarly(is_needed_early, lessons)) return Verdict::Repeat;
    if (!failed) return Verdict::Final;

    const auto is_runtime_header = [](const FileServer::Served& file) {
        return file.is_system && file.path.ends_with("/headers/hip/hip_runtime.h");
    };
    const bool has_runtime = !toolchain_.IsObservable() || std::ranges::any_of(files.ServedFiles(), is_runtime_header);
    if (has_runtime && MissesStandardName(outcome.log) && Add(lessons, kImpliedHeaders)) return Verdict::Repeat;
    // A macro may be meant to rename something in a system header. One as short as T or N only ever clashes there.
    const auto may_rename = [&](const Macro& macro) {
        return macro.name.size() > 2 && Mentions(outcome.log, macro.name) &&
               (toolchain_.BuiltinHeaderMentions(macro.name) || mentions(system_texts, macro));
    };
    return MakeEarly(may_rename, lessons) ? Verdict::Try : Verdict::Final;
}

bool PortableRecipe::FailedProbe(const protocol::Outcome& outcome) {
    return outcome.status == Status::Failed && Contains(outcome.log, kProbe);
}

std::vector<std::string_view> PortableRecipe::OwnTexts(const FileServer& files) const {
    std::vector<std::string_view> texts{layout_.Source().file.text->text};
    for (const auto& file : files.ServedFiles()) {
        const bool is_input = file.path.starts_with("/.olc/probe/") || file.path == layout_.Main().path;
        if (!file.is_system && !is_input) texts.emplace_back(file.text->text);
    }
    return texts;
}

bool PortableRecipe::AnyOwnText(const FileServer& files, const std::function<bool(std::string_view)>& holds) const {
    return holds(Join(options_.Words(), "\n")) || holds(Join(instances_, "\n")) ||
           std::ranges::any_of(OwnTexts(files), holds);
}

bool PortableRecipe::IsDated(const protocol::Outcome& outcome, const FileServer& files) const {
    using Dated = protocol::Outcome::Dated;
    return outcome.dated == Dated::Yes || (outcome.dated == Dated::Perhaps && AnyOwnText(files, MentionsClock));
}

bool PortableRecipe::ShowsRootNames(const protocol::Outcome& outcome, const FileServer& files) const {
    const auto is_shown = [&](const Root& root) { return root.IsSearched() && Contains(outcome.output, root.name); };
    // A constant expression can take a name apart, and leave no trace of it.
    return std::ranges::any_of(layout_.GetView().own, is_shown) || AnyOwnText(files, [](std::string_view text) {
               return Contains(text, "__FILE__") || Contains(text, "__builtin_FILE") ||
                      Contains(text, "source_location");
           });
}

CodeObject PortableRecipe::Deliver(CodeObject::Contents contents, const Digest& action, const Reads& reads) const {
    contents.provenance = std::make_shared<const detail::Provenance>(action, layout_.Source(), reads);
    contents.log = layout_.ShownLog(std::move(contents.log), reads.searched_roots);
    CodeObject code(std::move(contents));
    try {
        for (const auto& kernel : kernels_) code.Kernel(kernel);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", layout_.Source().path, error.what()));
    }
    return code;
}

}  // namespace olc

#include "src/dialect/verbatim_recipe.hpp"

#include "src/dialect/layout.hpp"
#include "src/source/text_hints.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using Strings = std::vector<std::string>;

constexpr const char* kRealPaths = "<real paths>";
constexpr const char* kSearchesHost = "<searches the host>";

protocol::Command CommandOf(const CompileRequest& request, const Toolchain& toolchain) {
    if (!request.text) throw Error(request.source + ": a verbatim request needs its text");
    protocol::Command command{.output = protocol::Command::Output::Answers,
                              .vendor = toolchain.GetTraits().vendor,
                              .arguments = SplitWords(request.params),
                              .name = request.source,
                              .source = *request.text,
                              .instances = request.kernels,
                              .outputs = toolchain.GetInstallation().outputs};
    for (const auto& [name, text] : request.headers) command.headers.push_back({name, text});
    if (request.target.empty()) return command;
    const TargetProperties target(request.target);
    if (target.GetVendor() != command.vendor)
        throw Error(fmt::format("{} does not compile for {}", request.verbatim->library, request.target));
    if (CallOptions(command.arguments).target != target)
        command.arguments = Retargeted(std::move(command.arguments), target);
    return command;
}

/// With those that variables add.
CallOptions OptionsOf(const protocol::Command& command, const VendorCall& call) {
    auto words = command.arguments;
    for (const auto& variable : call.environment) {
        const auto name = variable.substr(0, variable.find('='));
        if (Contains(name, "APPEND"))
            std::ranges::move(Split(variable.substr(name.size() + 1), ' '), std::back_inserter(words));
        if (StartsWithAny(name, {"AMD_COMGR_SAVE", "AMD_COMGR_EMIT", "AMD_COMGR_REDIRECT", "AMD_COMGR_TIME"}) &&
            variable != name + "=0")
            throw Error(name + " asks for what only a compile in the app can give");
    }
    CallOptions options(words);
    if (!options.obstacle.empty()) throw Error(options.obstacle + " asks for what only a compile in the app can give");
    return options;
}

TargetProperties TargetOf(const CallOptions& options, const Toolchain& toolchain) {
    if (options.target) return *options.target;
    if (toolchain.GetTraits().vendor == Vendor::Amd) throw Error("no target is named");
    return TargetProperties(toolchain.GetInstallation().version >= 130 ? "sm_75" : "sm_52");  // NVRTC's default
}

}  // namespace

VerbatimRecipe::VerbatimRecipe(const CompileRequest& request, const Settings& settings, Toolchains& toolchains)
    : toolchain_(toolchains.For(*request.verbatim)),
      command_(CommandOf(request, toolchain_)),
      options_(OptionsOf(command_, *request.verbatim)),
      target_(TargetOf(options_, toolchain_)),
      source_{{std::make_shared<const SourceText>(command_.source)}, request.source},
      view_{.own = View::PlainRoots(),
            .system = &toolchain_.System(),
            .is_verbatim = true,
            .times_count = options_.has_line_info} {
    const auto& directory = request.verbatim->directory;
    const auto absolute = directory.empty() ? fs::current_path().string() : fs::absolute(directory).string();
    view_.working_directory = absolute + '/';
    for (const auto& word : command_.arguments) {
        if (word.starts_with("-I/"))
            view_.likely_search_path.push_back(word.substr(2) + (word.ends_with('/') ? "" : "/"));
    }
    command_.target = target_.DbId();
    if (options_.ShowsPaths()) command_.directory = absolute;

    const auto& name = request.source;
    const bool is_temporary = std::ranges::any_of(settings.scratch_roots, [&](const std::string& root) {
        return name.starts_with(root.ends_with('/') ? root : root + '/');
    });
    if (!is_temporary || options_.ShowsPaths() || SeesName(FileNameUses())) return;
    temporary_directory_ = name.substr(0, name.rfind('/') + 1);
    view_.own.push_back({kSourceRoot, temporary_directory_});
}

bool VerbatimRecipe::SeesName(const FileNameUses& uses) const {
    return uses.Reach(command_.source) || uses.Reach(Join(command_.arguments, " "));
}

bool VerbatimRecipe::HidesDirectory(const Lessons& lessons) const {
    return !temporary_directory_.empty() && !Has(lessons, kRealPaths);
}

Action VerbatimRecipe::MakeAction(const TargetProperties& /*target*/, const Strings& /*instances*/,
                                  const Lessons& lessons) const {
    Action::Parts parts{toolchain_.Identity(), command_};
    if (HidesDirectory(lessons)) parts.command.name = kSourceRoot + source_.Name();
    if (Has(lessons, kRealPaths))
        parts.command.directory = view_.working_directory.substr(0, view_.working_directory.size() - 1);
    if (Has(lessons, kSearchesHost)) parts.tool = DigestOf(parts.tool, toolchain_.GetInstallation().host_toolchains);
    return Action(std::move(parts));
}

bool VerbatimRecipe::Review(const protocol::Outcome& outcome, const ReadList& list, const FileNameUses& uses,
                            Lessons& lessons) const {
    // The run was right, but another host's compiler might look elsewhere.
    if (!toolchain_.GetInstallation().host_toolchains.empty() &&
        std::ranges::count(list.own, "/", &ReadList::Group::root) > 0)
        Add(lessons, kSearchesHost);
    const auto shows_name = [](const Answers::Output& output) {
        return output.name != Answers::kLog && protocol::HoldsString(output.bytes, protocol::kVirtualRoot);
    };
    return ((HidesDirectory(lessons) && SeesName(uses)) || std::ranges::any_of(outcome.answers.outputs, shows_name)) &&
           Add(lessons, kRealPaths);
}

bool VerbatimRecipe::IsDated(const protocol::Outcome& outcome, const FileServer& files) const {
    using Dated = protocol::Outcome::Dated;
    if (outcome.dated != Dated::Perhaps) return outcome.dated == Dated::Yes;
    return MentionsClock(command_.source) || std::ranges::any_of(command_.arguments, MentionsClock) ||
           std::ranges::any_of(command_.headers, MentionsClock, &protocol::Header::text) ||
           std::ranges::any_of(files.ServedFiles(), [](const auto& file) { return MentionsClock(file.text->text); });
}

std::string VerbatimRecipe::Shown(const std::string& log) const {
    return temporary_directory_.empty() ? log : ReplaceAll(log, kSourceRoot, temporary_directory_);
}

Answers VerbatimRecipe::Shown(Answers answers) const {
    for (auto& output : answers.outputs) {
        if (output.name == Answers::kLog) output.bytes = Shown(output.bytes);
    }
    answers.printed = Shown(answers.printed);
    return answers;
}

CodeObject VerbatimRecipe::Deliver(CodeObject::Contents contents, const Digest& /*action*/,
                                   const Reads& /*reads*/) const {
    contents.vendor_answers = ByteWriter()(Shown(ByteReader(contents.vendor_answers).Read<Answers>())).Take();
    contents.log = Shown(contents.log);
    return CodeObject(std::move(contents));
}

}  // namespace olc

#pragma once

#include "src/dialect/call_options.hpp"
#include "src/dialect/recipe.hpp"
#include "src/source/file_name_uses.hpp"

namespace olc {

/// The recipe for an app's own call of hipRTC or NVRTC, which adds nothing to it.
///
/// One thing may differ. A source in a temporary directory, where CuPy puts each, is compiled under a fixed name for
/// that directory, so that the next run finds it in the cache. A program that can see the name gets the real one.
class VerbatimRecipe : public Recipe {
public:
    /// Throws for a call that must run in the app.
    VerbatimRecipe(const CompileRequest& request, const Settings& settings, Toolchains& toolchains);

    const TargetProperties& Target() const override { return target_; }
    std::vector<TargetProperties> AcceptedTargets() const override { return {target_}; }
    const std::vector<std::string>& Instances() const override { return no_instances_; }
    Toolchain& GetToolchain() const override { return toolchain_; }
    const ProgramSource& Source() const override { return source_; }
    const View& GetView() const override { return view_; }
    bool SeemsSelfContained() const override { return false; }
    Action MakeAction(const TargetProperties& target, const std::vector<std::string>& instances,
                      const Lessons& lessons) const override;
    bool Accepts(const Lessons& /*lessons*/) const override { return true; }
    CodeObject Deliver(CodeObject::Contents contents, const Digest& action, const Reads& reads) const override;

    std::vector<std::string> OptionWords() const override { return command_.arguments; }
    const CallOptions& GetOptions() const { return options_; }
    /// Whether the code is the same in any temporary directory.
    bool HidesDirectory(const Lessons& lessons) const;
    /// Returns whether the run must be repeated.
    bool Review(const protocol::Outcome& outcome, const ReadList& list, const FileNameUses& uses,
                Lessons& lessons) const;
    bool IsDated(const protocol::Outcome& outcome, const FileServer& files) const;
    /// With the source's real directory in the log.
    Answers Shown(Answers answers) const;
    std::string Shown(const std::string& log) const;

private:
    bool SeesName(const FileNameUses& uses) const;

    Toolchain& toolchain_;
    protocol::Command command_;
    const CallOptions options_;
    const TargetProperties target_;
    const ProgramSource source_;
    const std::vector<std::string> no_instances_;
    View view_;
    std::string temporary_directory_;  ///< with its final slash; empty if the name must stay
};

}  // namespace olc

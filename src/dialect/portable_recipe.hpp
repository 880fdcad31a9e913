#pragma once

#include "src/dialect/layout.hpp"
#include "src/dialect/recipe.hpp"

namespace olc {

/// The recipe with olc's defaults and conveniences. Its lessons say which macros must come before the system's headers,
/// and whether the standard library is wanted.
class PortableRecipe : public Recipe {
public:
    enum class Verdict {
        Final,
        Repeat,
        Try,  ///< repeat, but keep this outcome unless that one succeeds
    };

    /// Asked for once the opening includes are read.
    static constexpr const char* kEndOfOpening = "/.olc/probe/end.h";

    PortableRecipe(const CompileRequest& request, const Settings& settings, Toolchains& toolchains,
                   SourceReader& reader);

    const TargetProperties& Target() const override { return target_; }
    std::vector<TargetProperties> AcceptedTargets() const override;
    const std::vector<std::string>& Instances() const override { return instances_; }
    Toolchain& GetToolchain() const override { return toolchain_; }
    const ProgramSource& Source() const override { return layout_.Source(); }
    const View& GetView() const override { return layout_.GetView(); }
    bool SeemsSelfContained() const override;
    Action MakeAction(const TargetProperties& target, const std::vector<std::string>& instances,
                      const Lessons& lessons) const override;
    bool Accepts(const Lessons& lessons) const override;
    /// Throws if a kernel that was asked for is not there.
    CodeObject Deliver(CodeObject::Contents contents, const Digest& action, const Reads& reads) const override;

    const Layout& GetLayout() const { return layout_; }
    /// The same program, made to tell the parameters of `kernels`.
    Action MakeInquiry(Lessons lessons, const std::vector<std::string_view>& kernels, const FileServer& files) const;
    /// What the compiler's built-in header teaches, with no run.
    Lessons FirstLessons() const;
    Verdict Review(const protocol::Outcome& outcome, const FileServer& files, Lessons& lessons) const;
    /// Whether a run failed because the worker could not answer this compiler's file calls.
    static bool FailedProbe(const protocol::Outcome& outcome);
    /// The source, and the user's headers that have been read.
    std::vector<std::string_view> OwnTexts(const FileServer& files) const;
    /// Whether the date or time may have gone into the output.
    bool IsDated(const protocol::Outcome& outcome, const FileServer& files) const;
    /// Whether the output may tell the names of the view's searched roots.
    bool ShowsRootNames(const protocol::Outcome& outcome, const FileServer& files) const;

private:
    std::vector<std::string> OptionWords() const override { return options_.Words(); }
    void ReadOpening(SourceReader& reader);
    bool AnyOwnText(const FileServer& files, const std::function<bool(std::string_view)>& holds) const;
    bool MakeEarly(const std::function<bool(const Macro&)>& wanted, Lessons& lessons) const;

    const Options options_;
    const TargetProperties target_;
    const bool accept_compatible_target_;
    const std::vector<std::string> kernels_, instances_;
    Toolchain& toolchain_;
    const Layout layout_;
    std::string opening_;
    bool opens_with_standard_library_ = false;
};

}  // namespace olc

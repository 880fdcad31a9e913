#pragma once

#include <olc/compiler.hpp>

#include "src/action/file_server.hpp"
#include "src/dialect/layout.hpp"

namespace olc {

/// One input of a compile, for people.
struct Ingredient {
    std::string what, value;

    bool operator==(const Ingredient&) const = default;
    static void Fields(auto& self, auto& io) { io(self.what, self.value); }
};

/// Turns a request into an Action, with olc's defaults and conveniences. Immutable.
///
/// Some of those depend on what the program includes, which only a run of the compiler tells: which macros must come
/// before the system's headers, and whether the standard library is wanted. These are its lessons. A run that teaches
/// one is repeated, and the read list keeps them, so that a lookup makes the same action.
class Recipe {
public:
    using Lessons = std::vector<std::string>;
    enum class Verdict {
        Final,
        Repeat,
        Try,  ///< repeat, but keep this outcome unless that one succeeds
    };

    /// Asked for once the opening includes are read.
    static constexpr const char* kEndOfOpening = "/.olc/probe/end.h";

    Recipe(const CompileRequest& request, const Settings& settings, Toolchains& toolchains, SourceReader& reader);

    const TargetProperties& Target() const { return target_; }
    /// The targets whose cached code would do, the best first.
    std::vector<TargetProperties> AcceptedTargets() const;
    /// The template instances, canonical and sorted.
    const std::vector<std::string>& Instances() const { return instances_; }
    Toolchain& GetToolchain() const { return toolchain_; }
    const Layout& GetLayout() const { return layout_; }
    /// A guess that it reads no file but its source.
    bool SeemsSelfContained() const;

    Action MakeAction(const TargetProperties& target, const std::vector<std::string>& instances,
                      const Lessons& lessons = {}) const;
    /// The same program, made to tell the parameters of `kernels`.
    Action MakeInquiry(Lessons lessons, const std::vector<std::string_view>& kernels, const FileServer& files) const;
    /// Whether code that took these lessons may answer this request.
    bool Accepts(const Lessons& lessons) const;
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

    std::vector<Ingredient> Ingredients(const Reads* reads) const;
    /// The absolute paths of the compiler and of the files on disk that it read.
    std::vector<std::string> PathsOf(const Reads& reads) const;
    /// What the caller gets: paths in the log, and an error if a kernel that was asked for is not there.
    /// `action` is the digest of this recipe's own, with no instances.
    CodeObject Deliver(CodeObject::Contents contents, const Digest& action, const Reads& reads, Origin origin,
                       const cache::Key& key) const;
    /// `scale.hip for gfx90a`
    std::string Title() const;

private:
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

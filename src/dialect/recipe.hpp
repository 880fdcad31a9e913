#pragma once

#include <olc/compiler.hpp>

#include "src/action/file_server.hpp"
#include "src/dialect/program_source.hpp"
#include "src/dialect/toolchain.hpp"

namespace olc {

/// One input of a compile, for people.
struct Ingredient {
    std::string what, value;

    bool operator==(const Ingredient&) const = default;
    static void Fields(auto& self, auto& io) { io(self.what, self.value); }
};

/// Turns a request into an Action. Immutable.
///
/// Some of what the action should be, only a run of the compiler tells. These are its lessons. A run that teaches one
/// is repeated, and the read list keeps them, so that a lookup makes the same action.
class Recipe {
public:
    using Lessons = std::vector<std::string>;  ///< sorted

    Recipe() = default;
    Recipe(const Recipe&) = delete;
    Recipe& operator=(const Recipe&) = delete;
    virtual ~Recipe() = default;

    virtual const TargetProperties& Target() const = 0;
    /// The targets whose cached code would do, the best first.
    virtual std::vector<TargetProperties> AcceptedTargets() const = 0;
    /// The template instances that cached code with more of them would serve too, canonical and sorted.
    virtual const std::vector<std::string>& Instances() const = 0;
    virtual Toolchain& GetToolchain() const = 0;
    virtual const ProgramSource& Source() const = 0;
    virtual const View& GetView() const = 0;
    /// A guess that it reads no file but its source.
    virtual bool SeemsSelfContained() const = 0;

    virtual Action MakeAction(const TargetProperties& target, const std::vector<std::string>& instances,
                              const Lessons& lessons) const = 0;
    /// Whether code that took these lessons may answer this request.
    virtual bool Accepts(const Lessons& lessons) const = 0;
    /// What the caller gets, with the user's paths in the log. `action` is the digest of this recipe's own, with no
    /// instances.
    virtual CodeObject Deliver(CodeObject::Contents contents, const Digest& action, const Reads& reads) const = 0;

    std::vector<Ingredient> Ingredients(const Reads* reads) const;
    /// The absolute paths of the compiler and of the files on disk that it read.
    std::vector<std::string> PathsOf(const Reads& reads) const;
    /// `scale.hip for gfx90a`
    std::string Title() const;

protected:
    static bool Has(const Lessons& lessons, std::string_view lesson);
    /// Returns whether it is new.
    static bool Add(Lessons& lessons, const std::string& lesson);
    /// The options that are in the key.
    virtual std::vector<std::string> OptionWords() const = 0;
};

}  // namespace olc

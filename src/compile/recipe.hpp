#pragma once

#include <olc/compiler.hpp>

#include "src/compile/toolchain.hpp"

namespace olc {

/// One input of a compile, for people.
struct Ingredient {
    std::string what, value;

    bool operator==(const Ingredient&) const = default;
    static void Fields(auto& self, auto& io) { io(self.what, self.value); }
};

/// A request with all its inputs pinned down: the one source of both the key and the job for the worker, so that the
/// two cannot disagree. Not thread-safe.
class Recipe {
public:
    Recipe(const CompileRequest& request, const Settings& settings, Toolchains& toolchains, SourceReader& reader);

    const TargetProperties& Target() const { return target_; }
    /// The targets whose cached code would do, the best first.
    std::vector<TargetProperties> AcceptedTargets() const;
    /// The template instances, canonical and sorted.
    const std::vector<std::string>& Instances() const { return instances_; }
    const Options& GetOptions() const { return options_; }
    Toolchain& GetToolchain() const { return toolchain_; }
    SourceTree& Tree() { return tree_; }
    const SourceTree& Tree() const { return tree_; }
    /// False if it reads files that olc cannot follow. Such a program is compiled each time.
    bool IsCacheable() const;

    cache::Key Key() const { return KeyFor(target_, instances_); }
    cache::Key KeyFor(const TargetProperties& target, const std::vector<std::string>& instances) const;
    /// Where the next computed include is noted, given those that the tree has learned.
    cache::Key NextIncludeKey(const TargetProperties& target) const;
    std::vector<Ingredient> Ingredients() const;

    protocol::Job MakeJob() const;
    /// What the caller gets: paths in the log, and an error if a kernel that was asked for is not there.
    CodeObject Deliver(CodeObject::Contents contents, Origin origin, const cache::Key& key) const;
    /// `scale.hip for gfx90a`
    std::string Title() const;

private:
    Options options_;
    TargetProperties target_;
    bool accept_compatible_target_;
    std::vector<std::string> kernels_, instances_;
    Toolchain& toolchain_;
    SourceTree tree_;
};

}  // namespace olc

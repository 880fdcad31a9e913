#pragma once

#include "src/compile/pch_store.hpp"
#include "src/compile/shared_openings.hpp"

namespace olc {

/// The compiler has refused the program of a verbatim request.
class RefusedCall : public CompileError {
public:
    RefusedCall(const std::string& summary, std::string log, Answers answers)
        : CompileError(summary, std::move(log)), answers_(std::make_shared<Answers>(std::move(answers))) {}

    const Answers& GetAnswers() const { return *answers_; }

private:
    std::shared_ptr<const Answers> answers_;
};

/// Runs a recipe through a worker, and notes what it reads. Thread-safe.
class Builder {
public:
    struct Build {
        CodeObject::Contents contents;
        Reads reads;
        /// Empty if the result can be cached.
        std::string why_uncacheable;
    };

    Builder(const Settings& settings, cache::BinaryCache& cache, WorkerPool& workers, TaskQueue& queue,
            SourceReader& reader)
        : settings_(settings), workers_(workers), reader_(reader), pchs_(settings, cache, workers, queue, reader) {}

    /// Keeps `lease` alive meanwhile. `check` throws to cancel. A program that does not compile throws
    /// CompileError, and unless it is verbatim gets its call of `on_reads` first.
    Build Run(const Recipe& recipe, cache::Lease& lease, const std::function<void()>& check,
              const std::function<void(const Reads&)>& on_reads);

    std::uint64_t PchsBuilt() const { return pchs_.BuiltCount(); }
    std::uint64_t CompiledWithPch() const { return compiled_with_pch_; }

private:
    class PortableRuns;
    class VerbatimRuns;
    using Callback = std::function<void()>;
    using OnReads = std::function<void(const Reads&)>;

    Build Run(const PortableRecipe& recipe, const Callback& while_waiting, const Callback& check,
              const OnReads& on_reads);
    Build Run(const VerbatimRecipe& recipe, const Callback& while_waiting, const Callback& check,
              const OnReads& on_reads);
    protocol::Answer Serve(FileServer& files, const std::string& path) const;
    [[noreturn]] void Fail(const Recipe& recipe, protocol::Outcome::Status status, const std::string& log) const;
    void WarnOfUnobservable(Toolchain& toolchain) const;
    static std::string WhyUncacheable(const Toolchain& toolchain, bool is_dated);

    const Settings& settings_;
    WorkerPool& workers_;
    SourceReader& reader_;
    PchStore pchs_;
    SharedOpenings openings_;
    std::mutex name_uses_mutex_;
    std::map<Digest, FileNameUses> name_uses_;  ///< by the headers' contents
    std::atomic<std::uint64_t> compiled_with_pch_ = 0;
};

}  // namespace olc

#include "src/action/disk_copy.hpp"
#include "src/compile/builder.hpp"
#include "src/dialect/parameter_probe.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using protocol::Outcome;
using Status = Outcome::Status;

}  // namespace

/// The runs that one program takes: one as a rule, and another for each lesson.
class Builder::PortableRuns {
public:
    PortableRuns(Builder& builder, const PortableRecipe& recipe, const Callback& while_waiting, const Callback& check)
        : builder_(builder),
          recipe_(recipe),
          toolchain_(recipe.GetToolchain()),
          check_(check),
          while_waiting_(while_waiting),
          files_(recipe.GetLayout().GetView(), builder.reader_),
          lessons_(recipe.FirstLessons()) {}

    Build Finish(const OnReads& on_reads) {
        auto outcome = RunUntilSettled();
        auto list = files_.List();
        list.lessons = lessons_;
        list.shows_root_names = !list.searches.empty() && recipe_.ShowsRootNames(outcome, files_);
        auto reads = files_.Check(toolchain_.System().Learn(std::move(list)), *action_);
        on_reads(reads);
        outcome.log = recipe_.GetLayout().StoredLog(std::move(outcome.log), reads.searched_roots);
        if (outcome.status != Status::Done) {
            builder_.Fail(recipe_, outcome.status,
                          Trim(recipe_.GetLayout().ShownLog(outcome.log, reads.searched_roots)));
        }
        builder_.compiled_with_pch_ += outcome.used_pch ? 1 : 0;
        auto why_uncacheable = WhyUncacheable(toolchain_, recipe_.IsDated(outcome, files_));
        auto contents = Interpret(outcome);
        LearnParameters(outcome.symbols.size() > recipe_.Instances().size() ? outcome.symbols.back() : "",
                        contents.kernels);
        return {std::move(contents), std::move(reads), std::move(why_uncacheable)};
    }

private:
    struct Run {
        bool may_use_pch, guesses_kernels;
    };

    CodeObject::Contents Interpret(Outcome& outcome) const {
        const auto& instances = recipe_.Instances();
        try {
            auto contents = toolchain_.Interpret(outcome, instances.size());
            contents.target = recipe_.Target();
            for (std::size_t index = 0; index < instances.size(); ++index) {
                const auto kernel = std::ranges::find(contents.kernels, outcome.symbols.at(index), &KernelInfo::symbol);
                if (kernel == contents.kernels.end())
                    throw FormatError(instances[index] + " is not a __global__ function");
                kernel->instances.push_back(instances[index]);
            }
            return contents;
        } catch (const FormatError& error) {
            throw CompileError(fmt::format("compiling {} gave no usable code object:", recipe_.Title()), error.what());
        }
    }

    /// A kernel whose name is pasted together, or shared with another function, costs another run of the front end.
    void LearnParameters(const std::string& answer, std::vector<KernelInfo>& kernels) {
        const auto missed = parameter_probe::Apply(answer, kernels);
        if (missed.empty()) return;
        builder_.settings_.log.Write(LogLevel::Debug, "asking for the parameters of {}", missed[0]);
        auto inquiry = recipe_.MakeInquiry(lessons_, missed, files_);
        // NVRTC would take this for the second use of the opening, and stop to precompile it.
        const Run run{.may_use_pch = !toolchain_.GetTraits().precompiles_in_worker, .guesses_kernels = false};
        parameter_probe::Apply(RunOnce(std::move(inquiry), run).log, kernels);
    }

    Outcome RunUntilSettled() {
        std::optional<Outcome> kept;
        for (bool may_use_pch = true;;) {
            auto outcome =
                RunOnce(recipe_.MakeAction(recipe_.Target(), recipe_.Instances(), lessons_), {may_use_pch, true});
            if (toolchain_.IsObservable() ? PortableRecipe::FailedProbe(outcome) : was_observed_) {
                builder_.WarnOfUnobservable(toolchain_);
                continue;
            }
            auto lessons = lessons_;
            const auto verdict = recipe_.Review(outcome, files_, lessons);
            const bool failed = outcome.status != Status::Done && outcome.status != Status::TimedOut;
            // The plain compile has the last word, so a bad precompiled header can only cost time.
            may_use_pch = !(failed && tried_pch_ && verdict != PortableRecipe::Verdict::Repeat);
            if (!may_use_pch) {
                builder_.settings_.log.Write(LogLevel::Debug, "repeating {} with no precompiled header: {}",
                                             recipe_.Title(), outcome.log);
                continue;
            }
            if (verdict == PortableRecipe::Verdict::Final) return failed && kept ? *kept : outcome;
            if (verdict == PortableRecipe::Verdict::Try && !kept) kept = std::move(outcome);
            lessons_ = std::move(lessons);
        }
    }

    Outcome RunOnce(Action next, Run run) {
        const bool is_first = !action_;
        const View& view = recipe_.GetLayout().GetView();
        const Action& action = action_.emplace(std::move(next));
        const auto sticky_options = StickyOptionsOf(action.GetParts().command);
        files_.BeginRun(action);
        tried_pch_ = false;
        was_observed_ = toolchain_.IsObservable();
        if (!was_observed_) {
            const DiskCopy copy(view, action, builder_.settings_.scratch_roots);
            auto job = toolchain_.JobFor(copy.GetCommand());
            job.observed = false;
            auto outcome = builder_.workers_.Run(job, sticky_options, nullptr, {while_waiting_, nullptr});
            outcome.log = copy.Restore(outcome.log);
            return outcome;
        }

        const auto pch = run.may_use_pch ? builder_.pchs_.Choose(recipe_, action, files_, while_waiting_, check_)
                                         : PchStore::Choice();
        tried_pch_ = !pch.shortcut.name.empty();
        const auto answer = [&](const std::string& path) {
            // After an earlier run the server has noted more than the opening.
            if (pch.wants_opening && is_first && path == PortableRecipe::kEndOfOpening)
                builder_.pchs_.NoteOpening(pch, recipe_, action, files_);
            if (run.guesses_kernels && path == parameter_probe::kPath) {
                return protocol::Answer{
                    .found = path,
                    .copy = "parameters",
                    .has_bytes = true,
                    .bytes = parameter_probe::Guessing(recipe_.OwnTexts(files_), recipe_.Instances())};
            }
            return builder_.Serve(files_, path);
        };
        auto job = toolchain_.JobFor(action.CommandIn(view));
        job.pch = pch.shortcut;
        return builder_.workers_.Run(job, sticky_options, pch.bytes.get(), {while_waiting_, answer});
    }

    Builder& builder_;
    const PortableRecipe& recipe_;
    Toolchain& toolchain_;
    const Callback &check_, &while_waiting_;
    FileServer files_;
    Recipe::Lessons lessons_;
    std::optional<Action> action_;
    bool was_observed_ = true, tried_pch_ = false;  ///< of the last run
};

Builder::Build Builder::Run(const PortableRecipe& recipe, const Callback& while_waiting, const Callback& check,
                            const OnReads& on_reads) {
    return PortableRuns(*this, recipe, while_waiting, check).Finish(on_reads);
}

}  // namespace olc

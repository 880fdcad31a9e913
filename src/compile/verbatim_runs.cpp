#include "src/compile/builder.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using protocol::Outcome;
using Status = Outcome::Status;

/// The first output that holds code, with its kernels where it is an hsaco or a cubin.
CodeObject::Contents ContentsOf(const Answers& answers, const TargetProperties& target) {
    CodeObject::Contents contents{target};
    for (const auto& output : answers.outputs) {
        if (contents.image.empty() && output.name != Answers::kLog) contents.image = output.bytes;
    }
    try {
        contents = ReadImage(contents.image);
    } catch (const FormatError&) {
        // PTX and bitcode stay as they are.
    }
    contents.target = target;
    contents.vendor_answers = ByteWriter()(answers).Take();
    return contents;
}

/// Whether a failure is about the program, and so is what the app would have got too.
bool IsAboutProgram(const Outcome& outcome) {
    const auto says = [&](const char* words) { return Contains(outcome.log, words); };
    return outcome.was_observed && says("error") &&
           std::ranges::none_of(std::array{"No space left", "out of memory", "internal error", "nvrtc-builtins"}, says);
}

}  // namespace

/// The runs that an app's own call takes: one as a rule.
class Builder::VerbatimRuns {
public:
    VerbatimRuns(Builder& builder, const VerbatimRecipe& recipe, const Callback& while_waiting, const Callback& check)
        : builder_(builder),
          recipe_(recipe),
          toolchain_(recipe.GetToolchain()),
          check_(check),
          while_waiting_(while_waiting),
          files_(recipe.GetView(), builder.reader_) {}

    Build Finish(const OnReads& on_reads) {
        if (!toolchain_.IsUnchanged()) throw Error("the compiler was replaced while this program ran");
        auto outcome = RunUntilTrusted();
        auto list = files_.List();
        while (recipe_.Review(outcome, list, UsesOfName(), lessons_)) {
            outcome = RunUntilTrusted();
            list = files_.List();
        }
        if (outcome.status == Status::Failed) {
            throw RefusedCall(fmt::format("cannot compile {}:", recipe_.Title()), Trim(recipe_.Shown(outcome.log)),
                              recipe_.Shown(std::move(outcome.answers)));
        }
        list.lessons = lessons_;
        auto reads = files_.Check(toolchain_.System().Learn(std::move(list)), *action_);
        on_reads(reads);
        builder_.compiled_with_pch_ += outcome.used_pch ? 1 : 0;
        if (outcome.used_pch)
            builder_.settings_.log.Write(LogLevel::Info, "compiled {} with a precompiled header", recipe_.Title());
        auto contents = ContentsOf(outcome.answers, recipe_.Target());
        contents.log = outcome.log;
        return {std::move(contents), std::move(reads), WhyUncacheable(toolchain_, recipe_.IsDated(outcome, files_))};
    }

private:
    /// Many programs read the same headers, and this takes longer than a small compile.
    FileNameUses UsesOfName() const {
        constexpr std::size_t kMaxRemembered = 256;
        if (!recipe_.HidesDirectory(lessons_)) return FileNameUses();
        const auto& given = action_->GetParts().command.headers;
        std::map<Digest, std::string_view> headers;
        for (const auto& file : files_.ServedFiles()) headers.emplace(file.text->digest, file.text->text);
        ByteWriter identity;
        identity(given);
        std::vector<std::string_view> texts;
        texts.reserve(given.size() + headers.size());
        for (const auto& header : given) texts.emplace_back(header.text);
        for (const auto& [digest, text] : headers) {
            identity(digest);
            texts.push_back(text);
        }
        const auto id = Sha256(identity.View());
        const std::scoped_lock lock(builder_.name_uses_mutex_);
        if (builder_.name_uses_.size() >= kMaxRemembered) builder_.name_uses_.clear();
        return builder_.name_uses_.try_emplace(id, texts).first->second;
    }

    /// Done or Failed; else it throws.
    Outcome RunUntilTrusted() {
        if (!toolchain_.IsObservable()) throw Error("olc cannot see what this compiler reads");
        action_.emplace(recipe_.MakeAction(recipe_.Target(), {}, lessons_));
        files_.BeginRun(*action_);
        auto outcome = !builder_.settings_.use_pch                    ? RunOnce({}, nullptr)
                       : toolchain_.GetTraits().precompiles_in_worker ? RunWithSharedOpening()
                                                                      : RunWithBuiltinHeader();
        if (outcome.needs_app)
            throw Error("it writes files, or names one through the process's own descriptors or /proc");
        if (outcome.status != Status::Done && (outcome.status != Status::Failed || !IsAboutProgram(outcome)))
            builder_.Fail(recipe_, outcome.status, Trim(recipe_.Shown(outcome.log)));
        if (outcome.status == Status::Done && !outcome.was_observed) {
            builder_.WarnOfUnobservable(toolchain_);
            throw Error("olc cannot see what this compiler reads");
        }
        return outcome;
    }

    Outcome RunWithBuiltinHeader() {
        const auto pch = builder_.pchs_.Choose(recipe_, *action_, files_, while_waiting_, check_);
        auto outcome = RunOnce(pch.shortcut, pch.bytes.get());
        // A message that points into the built-in header would name it differently.
        const bool is_trusted = outcome.status == Status::Done && !Contains(outcome.log, "hiprtc_runtime.h");
        return pch.shortcut.name.empty() || is_trusted ? outcome : RepeatPlainly(outcome);
    }

    Outcome RunWithSharedOpening() {
        const auto choice = builder_.openings_.Choose(recipe_, *action_, files_);
        auto outcome = RunOnce(choice.shortcut, nullptr);
        if (builder_.openings_.Review(choice, outcome, recipe_, *action_, files_)) return outcome;
        auto plain = RepeatPlainly(outcome);
        if (plain.status == Status::Done &&
            (protocol::IsQuietOnOpening(plain.log, action_->GetParts().command.name, choice.shortcut) ||
             outcome.status != Status::Done))
            builder_.openings_.Refuse(choice);
        return plain;
    }

    Outcome RepeatPlainly(const Outcome& outcome) {
        if (outcome.status == Status::TimedOut) return outcome;
        builder_.settings_.log.Write(LogLevel::Debug, "repeating {} with no precompiled header: {}", recipe_.Title(),
                                     outcome.log);
        files_.BeginRun(*action_);
        return RunOnce({}, nullptr);
    }

    Outcome RunOnce(const protocol::Shortcut& shortcut, const std::string* pch) {
        auto job = toolchain_.JobFor(action_->CommandIn(recipe_.GetView()));
        job.pch = shortcut;
        const auto answer = [&](const std::string& path) { return builder_.Serve(files_, path); };
        return builder_.workers_.Run(job, StickyOptionsOf(job.command), pch, {while_waiting_, answer});
    }

    Builder& builder_;
    const VerbatimRecipe& recipe_;
    Toolchain& toolchain_;
    const Callback &check_, &while_waiting_;
    FileServer files_;
    Recipe::Lessons lessons_;
    std::optional<Action> action_;
};

Builder::Build Builder::Run(const VerbatimRecipe& recipe, const Callback& while_waiting, const Callback& check,
                            const OnReads& on_reads) {
    return VerbatimRuns(*this, recipe, while_waiting, check).Finish(on_reads);
}

}  // namespace olc

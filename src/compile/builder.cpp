#include "src/compile/builder.hpp"

#include "src/compile/lookup.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

using Status = protocol::Outcome::Status;
using Pulse = WorkerProcess::Pulse;

/// LLVM keeps some options in globals, where they would outlast their compile.
std::string QuirksOf(const Options& options) {
    std::string quirks;
    for (const Option& option : options.others) {
        if (!IsOneOf(option[0], {"-ffast-math", "-g"})) quirks += Join(option, " ") + ' ';
    }
    return quirks;
}

Pulse Renewing(cache::Lease& lease, Pulse pulse) {
    return [&lease, pulse = std::move(pulse), renewed = std::chrono::steady_clock::now()]() mutable {
        pulse();
        if (std::chrono::steady_clock::now() - renewed < cache::kLeaseLifetime / 5) return;
        lease.Renew();
        renewed = std::chrono::steady_clock::now();
    };
}

[[noreturn]] void Fail(const Recipe& recipe, const protocol::Outcome& outcome, std::chrono::milliseconds time_limit) {
    const auto log = Trim(recipe.Tree().WithPaths(outcome.log));
    switch (outcome.status) {
        case Status::Refused: throw Error(log);
        case Status::Crashed: throw CompileError(fmt::format("the compiler crashed on {}:", recipe.Title()), log);
        case Status::TimedOut:
            throw CompileError(fmt::format("compiling {} took more than the time limit of {:g} s (OLC_COMPILE_TIMEOUT)",
                                           recipe.Title(), std::chrono::duration<double>(time_limit).count()),
                               "");
        default: throw CompileError(fmt::format("cannot compile {}:", recipe.Title()), log);
    }
}

}  // namespace

Builder::Pch Builder::Remember(const cache::Key& key, Pch pch) {
    constexpr std::size_t kMaxHeld = 32;
    const std::scoped_lock lock(mutex_);
    if (pchs_.size() >= kMaxHeld) pchs_.clear();
    return pchs_[key] = std::move(pch);
}

Builder::Pch Builder::LoadPch(const cache::Key& key) {
    const auto hit = cache_.Get(key);
    return hit ? Remember(key, std::make_shared<const std::string>(hit->entry.Payload())) : nullptr;
}

// Nobody waits for another's header: the plain compile is over sooner.
Builder::Pch Builder::FindOrBuildPch(const cache::Key& key, protocol::Job job, const std::string& quirks,
                                     Toolchain& toolchain, const Pulse& pulse, const Pulse& check) {
    if (const std::scoped_lock lock(mutex_); pchs_.contains(key)) return pchs_[key];
    if (auto pch = LoadPch(key)) return pch;
    const std::shared_ptr<cache::Lease> lease = cache_.TryLease(key, cache::Reach::Machine);
    if (!lease) return nullptr;
    if (auto pch = LoadPch(key)) return pch;
    if (const std::scoped_lock lock(mutex_); !pchs_.try_emplace(key).second) return pchs_[key];

    ++pchs_built_;
    auto build = [this, key, lease, quirks, &toolchain, job = std::move(job)](const Pulse& on_pulse) mutable -> Pch {
        try {
            auto outcome = workers_.Run(job, quirks, nullptr, Renewing(*lease, on_pulse));
            if (outcome.status != Status::Done || !toolchain.IsUnchanged()) throw Error(outcome.log);
            auto pch = Remember(key, std::make_shared<const std::string>(std::move(outcome.output)));
            cache_.Put(std::array{cache::Entry(key, {cache::Kind::Scratch}, *pch)}, cache::Reach::Machine);
            settings_.log.Write(LogLevel::Info, "precompiled the built-in header for {}", job.target);
            return pch;
        } catch (const std::exception& error) {
            --pchs_built_;
            settings_.log.Write(LogLevel::Debug, "no precompiled header for {}: {}", job.target, error.what());
            return nullptr;
        }
    };
    if (!queue_.HasRoom()) return build(pulse);
    queue_.Post([build = std::move(build), check]() mutable { build(check); });
    return nullptr;
}

protocol::Outcome Builder::Run(const Recipe& recipe, const Pulse& pulse, const Pulse& check) {
    auto job = recipe.MakeJob();
    const auto quirks = QuirksOf(recipe.GetOptions());
    Toolchain& toolchain = recipe.GetToolchain();
    Pch pch;
    if (!settings_.use_pch || !recipe.IsCacheable()) {
        job.pch_name.clear();
    } else if (auto precompile = toolchain.PrecompileJob(job)) {
        const auto key = DigestOf("pch", toolchain.Identity(), precompile->target, precompile->arguments);
        pch = FindOrBuildPch(key, std::move(*precompile), quirks, toolchain, pulse, check);
        if (pch) job.pch_name = ShortHex(key);
    }
    auto outcome = workers_.Run(job, quirks, pch.get(), pulse);
    const bool failed = outcome.status != Status::Done && outcome.status != Status::TimedOut;
    if (failed && !job.pch_name.empty() && !FindComputedInclude(outcome.log)) {
        // The plain compile has the last word, so a bad precompiled header can only cost time.
        job.pch_name.clear();
        outcome = workers_.Run(job, quirks, nullptr, pulse);
    }
    return outcome;
}

CodeObject::Contents Builder::Build(Recipe& recipe, cache::Lease& lease, const Pulse& check) {
    const Pulse renewing = Renewing(lease, check);
    const Pulse pulse = std::cref(renewing);
    auto outcome = Run(recipe, pulse, check);
    while (outcome.status == Status::Failed) {
        const auto include = FindComputedInclude(outcome.log);
        if (!include) break;
        if (recipe.IsCacheable()) cache_.Put(std::array{EntryFor(recipe, *include)}, cache::Reach::Cluster);
        recipe.Tree().Learn(*include);
        outcome = Run(recipe, pulse, check);
    }
    if (outcome.status != Status::Done) Fail(recipe, outcome, settings_.time_limit);
    compiled_with_pch_ += outcome.used_pch ? 1 : 0;

    const auto& instances = recipe.Instances();
    try {
        auto contents = recipe.GetToolchain().Interpret(outcome, instances.size());
        contents.target = recipe.Target();
        for (std::size_t index = 0; index < instances.size(); ++index) {
            const auto kernel = std::ranges::find(contents.kernels, outcome.symbols.at(index), &KernelInfo::symbol);
            if (kernel == contents.kernels.end()) throw FormatError(instances[index] + " is not a __global__ function");
            kernel->instances.push_back(instances[index]);
        }
        return contents;
    } catch (const FormatError& error) {
        throw CompileError(fmt::format("compiling {} gave no usable code object:", recipe.Title()), error.what());
    }
}

}  // namespace olc

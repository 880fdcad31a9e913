#include "src/admin/diagnosis.hpp"

#include "src/compile/recipe.hpp"
#include "src/compile/worker_pool.hpp"

namespace olc {
namespace {

using State = Finding::State;

/// `check` returns what is good to know, or throws what is wrong.
template <class Check>
Finding Examine(std::string subject, const Check& check, State on_failure = State::Bad) {
    try {
        return {subject, State::Good, check()};
    } catch (const std::runtime_error& error) {
        return {std::move(subject), on_failure, error.what()};
    }
}

/// Finding a compiler's files proves little, so a worker compiles an empty kernel with it.
Finding ExamineCompiler(const char* name, const char* target, const Settings& settings, Toolchains& toolchains) {
    const auto vendor = TargetProperties(target).GetVendor();
    const bool chosen = !(vendor == Vendor::Amd ? settings.hiprtc_library : settings.nvrtc_library).empty();
    auto found = Examine(
        name, [&] { return toolchains.For(vendor).GetInstallation().libraries.back(); },
        chosen ? State::Bad : State::Absent);
    if (found.state != State::Good) return found;
    return Examine(name, [&] {
        SourceReader reader;
        auto job = Recipe({.source = "probe", .target = target, .text = "__global__ void probe() {}"}, settings,
                          toolchains, reader)
                       .MakeJob();
        const auto outcome = WorkerPool(settings).Run(job, "", nullptr, [] {});
        if (outcome.status != protocol::Outcome::Status::Done)
            throw Error(found.detail + " does not work: " + outcome.log);
        return fmt::format("{} ({})", found.detail, ShortHex(toolchains.For(vendor).Identity()));
    });
}

std::string DescribeCache(const Settings& settings, cache::BinaryCache& cache) {
    const auto& directory = settings.cache.placement.directory;
    const auto& writable = cache.GetLocation().writable;
    const auto programs = cache.Local()->GetTotals().results;
    const auto place = fmt::format("{} on {}", directory.string(), cache::FileSystemOf(directory).name);
    const auto node = writable.empty() ? "memory" : writable.string();
    if (cache.Network()) {
        return fmt::format("{}, shared as {} sealed files; this host's copy is in {}", place,
                           cache.Network()->Segments().size(), node);
    }
    if (writable != directory) throw Error(fmt::format("{} cannot be written; {} stands in", place, node));
    return fmt::format("{}, {} programs", place, programs);
}

}  // namespace

std::vector<Finding> Diagnose(const Settings& settings, cache::BinaryCache& cache) {
    Toolchains toolchains(settings, cache);
    std::vector findings{ExamineCompiler("hipRTC", "gfx90a", settings, toolchains),
                         ExamineCompiler("NVRTC", "sm_80", settings, toolchains),
                         Finding{"workers", State::Good, std::to_string(settings.jobs.value_or(DefaultJobCount()))}};
    if (findings[0].state == State::Absent && findings[1].state == State::Absent) findings[0].state = State::Bad;
    if (!cache.Local()) {
        findings.push_back({"cache", State::Absent, "turned off by OLC_DISABLE_CACHE"});
        return findings;
    }
    findings.push_back(Examine("cache", [&] { return DescribeCache(settings, cache); }));
    for (const auto& path : settings.cache.bundles) {
        findings.push_back(
            Examine("bundle", [&] { return fmt::format("{}, {} entries", path, cache::Bundle(path).Count()); }));
    }
    if (const auto& remote = settings.cache.remote) {
        findings.push_back(Examine("server", [&] {
            if (const auto trouble = cache.Remote()->Probe()) throw Error(remote->address.Endpoint() + ": " + *trouble);
            return fmt::format("{} answers; {}, {}", remote->address.Endpoint(),
                               remote->read_only ? "read-only" : "read and write",
                               remote->secret.empty() ? "unsigned" : "signed");
        }));
    } else {
        findings.push_back({"server", State::Absent, "OLC_REMOTE_CACHE is not set"});
    }
    return findings;
}

}  // namespace olc

#include "src/admin/diagnosis.hpp"

#include "src/compile/builder.hpp"
#include "support/text.hpp"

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

/// Finding a compiler's files proves little, so it compiles an empty kernel, and one with the standard headers.
void ExamineCompiler(const char* name, const char* target, const Settings& settings, Toolchains& toolchains,
                     std::vector<Finding>& findings) {
    const auto vendor = TargetProperties(target).GetVendor();
    const bool chosen = !(vendor == Vendor::Amd ? settings.hiprtc_library : settings.nvrtc_library).empty();
    const auto found = Examine(
        name, [&] { return toolchains.For(vendor).GetInstallation().libraries.back(); },
        chosen ? State::Bad : State::Absent);
    if (found.state != State::Good) return findings.push_back(found);

    SourceReader reader;
    WorkerPool workers(settings);
    TaskQueue unused({.max_threads = [] { return 1U; }});
    cache::BinaryCache no_cache({.enabled = false}, settings.log);
    Builder builder(settings, no_cache, workers, unused, reader);
    const auto compile = [&](const std::string& includes) {
        const PortableRecipe recipe(
            {.source = "probe", .target = target, .text = includes + "__global__ void probe() {}"}, settings,
            toolchains, reader);
        cache::Lease lease;
        return builder
            .Run(
                recipe, lease, [] {}, [](const Reads& /*reads*/) {})
            .why_uncacheable;
    };
    Toolchain& toolchain = toolchains.For(vendor);
    findings.push_back(Examine(name, [&] {
        try {
            if (const auto cause = compile(""); !cause.empty()) throw Error("nothing is cached, since " + cause);
        } catch (const Error& error) {
            throw Error(found.detail + " does not work: " + error.what());
        }
        return fmt::format("{} ({})", found.detail, ShortHex(toolchain.Identity()));
    }));
    if (findings.back().state != State::Good) return;
    findings.push_back(Examine(name + std::string(" headers"), [&] {
        try {
            compile("#include <hip/hip_fp16.h>\n#include <type_traits>\n");
        } catch (const CompileError& error) {
            const auto lines = Split(error.Log(), '\n');
            const auto first =
                std::ranges::find_if(lines, [](const std::string& line) { return Contains(line, "error"); });
            throw Error(
                fmt::format("{}; {}", first == lines.end() ? error.Log() : *first, toolchain.AdviceOnHeaders()));
        }
        std::vector<std::string> directories;
        for (const Root& root : toolchain.System().Roots()) {
            if (root.on_disk) directories.push_back(root.location);
        }
        return Join(directories, ", ");
    }));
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
    Settings plain = settings;
    plain.use_pch = false;
    std::vector<Finding> findings;
    ExamineCompiler("hipRTC", "gfx90a", plain, toolchains, findings);
    ExamineCompiler("NVRTC", "sm_80", plain, toolchains, findings);
    if (findings[0].state == State::Absent && findings[1].state == State::Absent) findings[0].state = State::Bad;
    findings.push_back({"workers", State::Good, std::to_string(settings.jobs.value_or(DefaultJobCount()))});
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

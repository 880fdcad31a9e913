// bench-compile 5.2|6.3|NVRTC LIBRARY: compiles and hits beside the vendor's compiler called plainly.

#include <thread>

#include "bench/compile/harness.hpp"

namespace olc::bench {
namespace {

/// Alternating short rounds keep a drift of the machine out of the ratio.
void NewKernels(Harness& harness, const std::string& what, const std::string& manifest, Target target) {
    const auto requests = LoadManifest(manifest, {.targets = {harness.Target()}});
    const Compiler compiler({.cache_dir = harness.NewPath(), .jobs = 1, .idle_time = std::chrono::minutes(10)});
    auto warm_up = requests[0];
    warm_up.params += " -DWARM_UP";
    compiler.Compile(warm_up);
    constexpr std::size_t kRound = 4;
    std::vector<double> plain, tuned;
    for (std::size_t first = 0; first < requests.size(); first += kRound) {
        const std::vector round(&requests[first], &requests[first] + std::min(kRound, requests.size() - first));
        plain.push_back(harness.PlainCompileSeconds(round));
        for (const auto& request : round) tuned.push_back(Seconds([&] { compiler.Compile(request); }));
    }
    Report(what, "plain compile", GeometricMean(plain) * 1e3, GeometricMean(tuned) * 1e3, "ms", target);
}

void WholeCorpus(Harness& harness, const std::string& name, double cold_target, bool has_targets) {
    const auto requests = LoadManifest(kCorpus, {.targets = {harness.Target()}});
    Strings command{"olc-compile", "--manifest", kCorpus, "--arch", harness.Target(), "-j2", "--cache-dir", ""};
    std::vector<double> plain, cold;
    for (int round = 0; round < 3; ++round) {
        plain.push_back(harness.Plain(requests, 2).seconds);
        command.back() = harness.NewPath();
        cold.push_back(harness.Execute(command).seconds);
    }
    Report(name + ": 48 programs, empty cache, whole process", "plain on 2 threads", Median(plain), Median(cold), "s",
           Faster(cold_target));
    const double warm = MedianOf(51, [&] { return harness.Execute(command).seconds; });
    Report(name + ": olc-compile on the warm corpus", "the cold plain run", Median(plain) * 1e3, warm * 1e3, "ms",
           Faster(has_targets ? 300 : 0));
    Report(name + ": its resident memory", "the limit", 30, harness.Execute(command).resident_mib, "MiB", Within(1));
}

void FirstCompile(Harness& harness, const std::string& name, bool has_targets) {
    const auto requests = LoadManifest(kCorpus, {.targets = {harness.Target()}});
    std::vector<double> plain, tuned;
    for (std::size_t index = 2; index < requests.size(); index += 8) {
        const auto& request = requests[index];
        plain.push_back(MedianOf(5, [&] { return harness.Plain({request}, 1).seconds; }));
        tuned.push_back(MedianOf(5, [&] {
            return harness
                .Execute({"olc-compile", request.source, "--arch", request.target, "--params=" + request.params,
                          "--cache-dir", harness.NewPath()})
                .seconds;
        }));
    }
    Report(name + ": the very first compile, whole process", "plain compile", GeometricMean(plain) * 1e3,
           GeometricMean(tuned) * 1e3, "ms", Within(has_targets ? 1.2 : 0));
}

void UnderOlcRun(Harness& harness, const std::string& name, int threads, double target) {
    const auto requests = LoadManifest(kCorpus, {.targets = {harness.Target()}});
    Strings launcher{"env", "", Harness::Tool("olc-run")};
    std::vector<double> plain, cold;
    for (int round = 0; round < 3; ++round) {
        plain.push_back(harness.Plain(requests, threads).seconds);
        launcher[1] = "OLC_CACHE_DIR=" + harness.NewPath();
        cold.push_back(harness.Plain(requests, threads, launcher).seconds);
    }
    const auto what = fmt::format("{}: olc-run on a plain client, 48 programs on {}", name,
                                  threads == 1 ? "one thread" : "two threads");
    Report(what + ", nothing cached", "the client alone", Median(plain), Median(cold), "s", Faster(target));
    if (threads > 1) return;
    const double warm = MedianOf(5, [&] { return harness.Plain(requests, threads, launcher).seconds; });
    Report(what + ", cached", "the client alone", Median(plain), warm, "s", Faster());
}

void NeverCompiling(Harness& harness) {
    const double plain = MedianOf(201, [&] { return harness.Execute({"true"}).seconds; });
    const double run = MedianOf(201, [&] { return harness.Execute({"olc-run", "true"}).seconds; });
    Report("what olc-run adds to a process that never compiles", "the limit", 2, (run - plain) * 1e3, "ms", Within(1));
}

/// A small kernel under hundreds of headers, which the plain compiler is told where to find.
void LargeHeaders(Harness& harness, const std::string& name, const fs::path& library) {
    const CompileRequest request{OLC_BENCH_DIR "/heavy/block_sum.cu", harness.Target()};
    auto plain_request = request;
    const auto include = (library.parent_path().parent_path() / "include").string();
    plain_request.params = "-default-device -I" + include + " -I" + include + "/cccl";
    Strings command{"olc-compile", request.source, "--arch", request.target, "--cache-dir", ""};
    std::vector<double> plain, cold;
    for (int round = 0; round < 9; ++round) {
        plain.push_back(harness.Plain({plain_request}, 1).seconds * 1e3);
        command.back() = harness.NewPath();
        cold.push_back(harness.Execute(command).seconds * 1e3);
    }
    Report(name + ": a CUB kernel's first compile, whole process", "plain compile", Median(plain), Median(cold), "ms",
           Within(1.15));
    const double warm = MedianOf(51, [&] { return harness.Execute(command).seconds * 1e3; });
    Report(name + ": a hit on it, whole process", "plain compile", Median(plain), warm, "ms", Faster());
}

/// The first hit on each program in a new Compiler, so that SQLite's page cache does not hold the entry yet.
double HitSeconds(const std::string& cache_dir, const std::vector<CompileRequest>& requests) {
    const Compiler compiler({.cache_dir = cache_dir});
    compiler.Compile(requests[0]);
    return Seconds([&] {
               for (std::size_t index = 1; index < requests.size(); ++index) {
                   if (compiler.Compile(requests[index]).GetOrigin() != Origin::LocalCache)
                       throw Error("expected a hit");
               }
           }) /
           static_cast<double>(requests.size() - 1);
}

void Hits(Harness& harness, const std::string& name, bool has_targets) {
    const auto requests = LoadManifest(kCorpus, {.targets = {harness.Target()}});
    const auto small = harness.NewPath(), large = harness.NewPath();
    for (const auto& [cache_dir, count] : {std::pair(small, "100"), {large, "100000"}}) {
        Compiler({.cache_dir = cache_dir}).CompileBatch(requests);
        harness.Execute({"bench-fill", cache_dir, count});
    }
    std::vector<double> among_few, among_many;
    for (int round = 0; round < 201; ++round) {
        among_few.push_back(HitSeconds(small, requests) * 1e6);
        among_many.push_back(HitSeconds(large, requests) * 1e6);
    }
    Report(name + ": disk hit among 100,000 entries", "plain compile", harness.PlainCompileSeconds(requests) * 1e6,
           Median(among_many), "us", Faster(has_targets ? 5000 : 0));
    Report(name + ": the same hit", "a hit among 100", Median(among_few), Median(among_many), "us", Within(1.5));
}

}  // namespace
}  // namespace olc::bench

int main(int count, char** words) {
    using namespace olc::bench;
    if (count < 3)
        return std::fputs("usage: bench-compile 5.2|6.3|NVRTC LIBRARY [new|corpus|first|run|headers|hits]\n", stderr),
               2;
    Harness harness(words[2]);
    const std::string version = words[1], name = harness.IsAmd() ? "hipRTC " + version : version,
                      only = count > 3 ? words[3] : "";
    const auto target = [&](double on_5, double on_6) { return version == "5.2" ? on_5 : version == "6.3" ? on_6 : 0; };
    // Whole processes come first: a child's peak memory counts this process's at the time of the fork.
    if (only.empty() || only == "corpus") WholeCorpus(harness, name, target(2.5, 6), harness.IsAmd());
    if (only.empty() || only == "first") FirstCompile(harness, name, harness.IsAmd());
    if (!harness.IsAmd() && (only.empty() || only == "headers")) LargeHeaders(harness, name, words[2]);
    if (only.empty() || only == "run") {
        UnderOlcRun(harness, name, 1, target(2.5, 3.5));
        if (version == "6.3") UnderOlcRun(harness, name, 2, 6);
        if (!harness.IsAmd()) NeverCompiling(harness);
    }
    if (only.empty() || only == "new") {
        NewKernels(harness, name + ": one new kernel of the corpus", kCorpus, Faster(target(3, 4)));
        NewKernels(harness, name + ": one new template-heavy kernel", OLC_BENCH_DIR "/heavy/heavy.toml", Faster());
    }
    if (only.empty() || only == "hits") Hits(harness, name, harness.IsAmd());
}

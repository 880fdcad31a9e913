// olc-stress [local|network] [KILLS]: 16 processes read, write and evict in one cache while random ones get kill -9.

#include <csignal>
#include <thread>

#include <fcntl.h>

#include <olc/cache_admin.hpp>

#include "src/config/settings.hpp"
#include "test/cache/sample_entries.hpp"
#include "test/support/process.hpp"

namespace olc::test {
namespace {

constexpr unsigned kProcesses = 16, kKeys = 2000;

/// Ends only by a signal, unless it is handed wrong bytes, which it reports by exiting.
int Churn(const CompilerOptions& options, unsigned seed, const std::string& progress_path) {
    const Settings settings(options);
    cache::BinaryCache cache(settings.cache, settings.log);
    const File progress = File::Open(progress_path, O_WRONLY | O_APPEND);
    std::mt19937 random(seed);
    for (const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(10);
         std::chrono::steady_clock::now() < end;) {
        const unsigned number = random() % kKeys;
        const auto hit = cache.Get(std::vector{SampleKey(number)}, cache::Reach::Cluster)[0];
        if (hit && hit->entry.Payload() != SamplePayload(number)) return 1;
        if (!hit) cache.Put(Sample(number), cache::Reach::Cluster);
        if (random() % 16 == 0) cache.Flush();
        progress.Write(hit ? "h" : "w");
    }
    return 0;
}

int Stress(bool networked, int kills) {
    const TempDirectory directory;
    const auto progress_path = directory.Write("progress", "");
    // The cap holds about half of the keys, so writes keep evicting.
    const CompilerOptions options{.cache_dir = directory / "cache",
                                  .cache_max_size = 4 << 20,
                                  .cache_mode = networked ? CacheMode::Network : CacheMode::Local,
                                  .node_cache_dir = directory.Path()};
    std::mt19937 random(1);
    const auto start = [&] {
        return std::make_unique<Process>([&, seed = random()] { return Churn(options, seed, progress_path); });
    };
    int failures = 0, warnings = 0, hangs = 0;
    const auto kill = [&](Process& process) {
        process.Signal(SIGKILL);
        const auto end = process.Wait();
        failures += end.status == -SIGKILL ? 0 : 1;
        warnings += end.err.empty() ? 0 : 1;
        std::fputs(end.err.c_str(), stderr);
    };

    std::vector<std::unique_ptr<Process>> processes(kProcesses);
    std::ranges::generate(processes, start);
    for (int round = 0; round < kills; ++round) {
        const auto before = fs::file_size(progress_path);
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 10'000));
        hangs += Eventually([&] { return fs::file_size(progress_path) > before; }) ? 0 : 1;
        auto& victim = processes[random() % kProcesses];
        kill(*victim);
        victim = start();
    }
    for (const auto& process : processes) kill(*process);

    const auto progress = Contents(progress_path);
    const auto verdict = CacheAdmin(options).Verify();
    fmt::print(
        "{} kills, {} hits, {} writes: {} wrong or failed, {} hangs, {} warnings; verify: {} sound, {} damaged\n",
        kills, std::ranges::count(progress, 'h'), std::ranges::count(progress, 'w'), failures, hangs, warnings,
        verdict.sound, verdict.damaged);
    return failures + hangs == 0 && verdict.damaged == 0 && verdict.sound > 0 ? 0 : 1;
}

}  // namespace
}  // namespace olc::test

int main(int count, char** words) {
    return olc::test::Stress(count > 1 && std::string_view(words[1]) == "network",
                             count > 2 ? std::stoi(words[2]) : 500);
}

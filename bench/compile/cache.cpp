// bench-cache LIBRARY: the remote tier, and how olc-cache scales. It starts its own redis-server on the loopback.

#include <csignal>
#include <map>
#include <thread>

#include "bench/compile/harness.hpp"

namespace olc::bench {
namespace {

class Server {
public:
    static constexpr const char* kPort = "26379";

    explicit Server(Harness& harness)
        : pid_(Harness::Start({"redis-server", "--bind", "127.0.0.1", "--port", kPort, "--save", ""},
                              harness.NewPath())) {
        std::this_thread::sleep_for(std::chrono::seconds(1));
        // If the port was taken, what listens there is not ours to write to.
        if (::waitpid(pid_, nullptr, WNOHANG) != 0)
            throw Error(std::string("cannot start redis-server on port ") + kPort);
    }
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server() {
        ::kill(pid_, SIGKILL);
        ::waitpid(pid_, nullptr, 0);
    }

private:
    pid_t pid_;
};

void FetchFromServer(Harness& harness) {
    constexpr std::size_t kPrograms = 1000;
    const auto corpus = LoadManifest(kCorpus, {.targets = {harness.Target()}});
    const auto manifest = harness.NewPath();
    std::ofstream file(manifest);
    for (std::size_t index = 0; index < kPrograms; ++index) {
        const auto& request = corpus[index % corpus.size()];
        file << fmt::format("[[program]]\nsource = '{}'\nparams = '{} -DCOPY={}'\n", request.source, request.params,
                            index);
    }
    file.close();

    const Server server(harness);
    const auto on_fresh_node = [&] {
        return harness.Execute({"env", std::string("OLC_REMOTE_CACHE=redis://127.0.0.1:") + Server::kPort,
                                "OLC_REMOTE_KEY=secret",
                                (fs::read_symlink("/proc/self/exe").parent_path() / "olc-compile").string(),
                                "--manifest", manifest, "--arch", harness.Target(), "--cache-dir", harness.NewPath()});
    };
    on_fresh_node();
    const double fetch = MedianOf(7, [&] {
        const auto run = on_fresh_node();
        if (!run.output.starts_with("0 compiled")) throw Error("expected hits only: " + run.output);
        return run.seconds;
    });
    const double plain = harness.Plain(corpus, 2).seconds * kPrograms / static_cast<double>(corpus.size());
    Report("a fresh node fetches 1,000 signed programs, whole process", "plain on 2 threads, scaled from 48", plain,
           fetch, "s", Faster(200));
}

std::map<std::string, Harness::Run> Administer(Harness& harness, const char* count) {
    const auto cache = harness.NewPath(), bundle = harness.NewPath(), imported = harness.NewPath();
    harness.Execute({"olc-compile", "--manifest", kCorpus, "--arch", harness.Target(), "--cache-dir", cache});
    harness.Execute({"bench-fill", cache, count});
    std::map<std::string, Harness::Run> runs;
    const auto time = [&](Strings arguments, const std::string& directory) {
        const auto verb = arguments[0];
        arguments.insert(arguments.begin(), {"olc-cache", "--cache-dir", directory});
        ::sync();  // so that the last verb's writing does not slow this one
        runs[verb] = harness.Execute(arguments);
        runs[verb].output = std::string();
    };
    for (const auto& arguments : {Strings{"stats"}, {"verify"}, {"export", bundle}}) time(arguments, cache);
    time({"import", bundle}, imported);
    time({"prune", "--max-size", std::to_string(fs::file_size(cache + "/olc.sqlite") / 2)}, cache);
    for (const auto& path : {cache, bundle, imported}) fs::remove_all(path);
    return runs;
}

void Scaling(Harness& harness) {
    const auto few = Administer(harness, "10000"), many = Administer(harness, "100000");
    for (const auto& [verb, run] : many) {
        const auto what = fmt::format("olc-cache {} at 100,000 entries", verb);
        Report(what + ", time", "10 times that at 10,000", 10e3 * few.at(verb).seconds, 1e3 * run.seconds, "ms",
               Within(1));
        Report(what + ", memory", "that at 10,000", few.at(verb).resident_mib, run.resident_mib, "MiB", Within());
    }
}

}  // namespace
}  // namespace olc::bench

int main(int count, char** words) {
    if (count < 2) return std::fputs("usage: bench-cache LIBRARY [scaling]\n", stderr), 2;
    olc::bench::Harness harness(words[1]);
    olc::bench::Scaling(harness);
    if (count == 2) olc::bench::FetchFromServer(harness);
}

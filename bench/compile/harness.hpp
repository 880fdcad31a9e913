#pragma once

#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>

#include <boost/filesystem/operations.hpp>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <olc/manifest.hpp>

#include "bench/support/report.hpp"

namespace olc::bench {

namespace fs = boost::filesystem;
using Strings = std::vector<std::string>;

inline constexpr const char* kCorpus = OLC_BENCH_DIR "/corpus/corpus.toml";

inline double GeometricMean(const std::vector<double>& values) {
    double sum = 0;
    for (const double value : values) sum += std::log(value);
    return std::exp(sum / static_cast<double>(values.size()));
}

template <class Measure>
double MedianOf(int count, const Measure& measure) {
    std::vector<double> values(count);
    std::ranges::generate(values, measure);
    return Median(values);
}

/// A scratch directory, and whole processes timed in it.
class Harness {
public:
    struct Run {
        double seconds, resident_mib;
        std::string output;
    };

    explicit Harness(std::string library) : library_(std::move(library)) {
        fs::create_directories(directory_);
        ::setenv(IsAmd() ? "OLC_HIPRTC_LIBRARY" : "OLC_NVRTC_LIBRARY", library_.c_str(), 1);
    }
    Harness(const Harness&) = delete;
    Harness& operator=(const Harness&) = delete;
    ~Harness() { fs::remove_all(directory_); }

    bool IsAmd() const { return library_.find("nvrtc") == std::string::npos; }
    std::string Target() const { return IsAmd() ? "gfx90a" : "sm_90"; }
    std::string NewPath() { return (directory_ / std::to_string(++paths_)).string(); }

    /// From the build's bin/, or else from PATH.
    static std::string Tool(const std::string& name) {
        const auto own = fs::read_symlink("/proc/self/exe").parent_path() / name;
        return fs::exists(own) ? own.string() : name;
    }

    static pid_t Start(Strings command, const std::string& output) {
        command[0] = Tool(command[0]);
        std::vector<char*> words(command.size() + 1);
        std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
        const pid_t pid = ::fork();
        if (pid != 0) return pid;
        ::dup2(::open(output.c_str(), O_WRONLY | O_CREAT, 0600), STDOUT_FILENO);
        ::_exit(::execvp(words[0], words.data()));
    }

    Run Execute(const Strings& command) {
        const auto output = NewPath();
        int status = 0;
        rusage usage{};
        const double seconds = Seconds([&] { ::wait4(Start(command, output), &status, 0, &usage); });
        if (status != 0) throw Error(command[0] + " failed");
        std::ifstream file(output);
        return {seconds, static_cast<double>(usage.ru_maxrss) / 1024, {std::istreambuf_iterator<char>(file), {}}};
    }

    /// The whole process of a program that calls the vendor's compiler itself.
    Run Plain(const std::vector<CompileRequest>& requests, int threads, const Strings& launcher = {}) {
        const auto path = NewPath();
        std::ofstream list(path);
        for (const auto& request : requests) {
            list << request.source << "\t-std=c++17\t-I" << fs::path(request.source).parent_path().string()
                 << (IsAmd() ? "\t--offload-arch=" : "\t--no-cache\t-arch=") << request.target;
            std::istringstream params(request.params);
            for (std::string word; params >> word;) list << '\t' << word;
            list << '\n';
        }
        list.close();
        // hipRTC 5.2 sometimes crashes on two threads; such a run does not count.
        for (int attempt = 1;; ++attempt) {
            try {
                auto command = launcher;
                command.insert(command.end(), {Tool("bench-plain"), library_, std::to_string(threads), path});
                return Execute(command);
            } catch (const Error&) {
                if (threads == 1 || attempt == 100) throw;
            }
        }
    }

    /// The geometric mean of plain compiles in a process that has compiled before.
    double PlainCompileSeconds(std::vector<CompileRequest> requests) {
        requests.insert(requests.begin(), requests[0]);
        std::istringstream times(Plain(requests, 1).output);
        return GeometricMean({++std::istream_iterator<double>(times), {}});
    }

private:
    const std::string library_;
    const fs::path directory_ = fs::temp_directory_path() / fs::unique_path("olc-bench-%%%%%%%%");
    int paths_ = 0;
};

}  // namespace olc::bench

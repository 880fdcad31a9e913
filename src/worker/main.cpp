// The compile worker. It runs as two processes: one compiles, and may crash or hang; the other only watches it and the
// app, so that a crash is reported and the private directory is removed whatever happens.

#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/worker/backend.hpp"
#include "src/worker/channel.hpp"
#include "src/worker/scratch_directory.hpp"
#include "support/spawn.hpp"

namespace olc::worker {
namespace {

using protocol::Outcome;
constexpr const char* kOutputFile = ".output";

/// What the compiler printed instead of logging since the last call.
std::string TakeOutput() {
    constexpr std::size_t kMostShown = 16 << 20;
    const File file = File::TryOpen(kOutputFile, O_RDWR);
    if (!file || file.Stamp().size == 0) return {};
    auto text = file.ReadAt(0, std::min<std::size_t>(file.Stamp().size, kMostShown));
    return ::ftruncate(file.Get(), 0) == 0 ? text : std::string();
}

/// A job that has lost its files may have taken a header for missing, so its outcome is worthless.
Outcome UnlessDirectoryIsGone(Outcome outcome) {
    if (::access(kOutputFile, F_OK) == 0) return outcome;
    return {Outcome::Status::NoWorker, "the compile worker's directory was removed"};
}

std::unique_ptr<Backend> Load([[maybe_unused]] const protocol::Job& job) {
#ifdef OLC_WITH_HIP
    if (job.command.vendor == Vendor::Amd) return LoadHiprtc(job.libraries);
#endif
#ifdef OLC_WITH_CUDA
    if (job.command.vendor == Vendor::Nvidia) return LoadNvrtc(job.libraries);
#endif
    throw Error("this olc cannot compile for " + job.command.target + ": it was built without that vendor's headers");
}

[[noreturn]] void Serve() {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    const File output = File::Open(kOutputFile, O_WRONLY | O_CREAT | O_APPEND);
    ::dup2(output.Get(), STDOUT_FILENO);
    ::dup2(output.Get(), STDERR_FILENO);
    std::map<Vendor, std::unique_ptr<Backend>> backends;
    while (const auto request = ReceiveFrame()) {
        Outcome outcome;
        try {
            const auto job = ByteReader(*request).Read<protocol::Job>();
            auto& backend = backends[job.command.vendor];
            if (!backend) backend = Load(job);
            outcome = backend->Run(job);
        } catch (const std::exception& error) {
            outcome = {Outcome::Status::Refused, error.what()};
        }
        outcome.answers.printed = TakeOutput();
        if (outcome.status == Outcome::Status::Failed) outcome.log += outcome.answers.printed;
        Send(UnlessDirectoryIsGone(std::move(outcome)));
    }
    ::_exit(0);
}

/// Returns when the compiling process is gone: by itself, or because the app hung up or died.
void Supervise(pid_t app) {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
    ::sigprocmask(SIG_BLOCK, &signals, nullptr);
    struct sigaction ignore_stops {};
    ignore_stops.sa_flags = SA_NOCLDSTOP;
    ::sigaction(SIGCHLD, &ignore_stops, nullptr);

    const pid_t child = ::fork();
    if (child < 0) throw SystemError("cannot start a compile worker");
    if (child == 0) Serve();

    // A child that the app forked may hold the socket open, so the app's own death is watched too.
    constexpr int kCheckMilliseconds = 200;
    const File signal_file(::signalfd(-1, &signals, SFD_CLOEXEC));
    pollfd watches[] = {{protocol::kSocket, POLLRDHUP, 0}, {signal_file.Get(), POLLIN, 0}};
    while (::getppid() == app && ::poll(watches, std::size(watches), kCheckMilliseconds) <= 0) continue;
    ::kill(child, SIGKILL);
    int status = 0;
    ::waitpid(child, &status, 0);
    const auto cause = WIFSIGNALED(status) ? std::string(::strsignal(WTERMSIG(status)))
                                           : "exit status " + std::to_string(WEXITSTATUS(status));
    Send(UnlessDirectoryIsGone({Outcome::Status::Crashed, cause + "\n" + TakeOutput()}));
}

}  // namespace
}  // namespace olc::worker

int main(int count, char** words) {
    using namespace olc;
    if (count < 4) {
        std::fputs("olc-worker is started by the olc library, not by hand\n", stderr);
        return 2;
    }
    try {
        if (std::strcmp(words[1], protocol::kVersion) != 0)
            throw Error(words[0] + std::string(" is from another release of olc"));
        DropInheritedFiles();
        const rlimit no_core_files{};
        ::setrlimit(RLIMIT_CORE, &no_core_files);
        const worker::ScratchDirectory directory({words + 3, words + count});
        worker::Supervise(std::stoi(words[2]));
        return 0;
    } catch (const std::exception& error) {
        worker::Send(protocol::Outcome{protocol::Outcome::Status::NoWorker, error.what()});
        return 1;
    }
}

#include "src/compile/worker_process.hpp"

#include <csignal>

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

namespace olc {
namespace {

using Status = protocol::Outcome::Status;

/// Found at load time: the loader's name for this library may be relative to a directory that the app then leaves.
const std::string kWorkerPath = [] {
    Dl_info library{};
    ::dladdr(&kWorkerPath, &library);
    boost::system::error_code error;
    auto path = fs::canonical(library.dli_fname, error);
    if (error) path = fs::read_symlink("/proc/self/exe", error);
    return (path.parent_path() / "olc" / "olc-worker").string();
}();

std::vector<char*> Pointers(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

/// By exec, never by fork alone: a copy of an app that has started its GPU runtime is not safe to run.
pid_t Spawn(std::vector<std::string> arguments, std::vector<std::string> environment, int socket) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, protocol::kSocket);
    // In a group of its own, Ctrl-C reaches the app alone, and the worker lives to clean up.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    pid_t pid = 0;
    const int error = posix_spawn(&pid, kWorkerPath.c_str(), &actions, &attributes, Pointers(arguments).data(),
                                  Pointers(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    if (error != 0) throw SystemError("cannot start the compile worker " + kWorkerPath);
    return pid;
}

}  // namespace

WorkerProcess::WorkerProcess(const Settings& settings) {
    int ends[2];
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        throw SystemError("cannot connect to a compile worker");
    socket_ = File(ends[0]);
    const File far_end(ends[1]);
    std::vector<std::string> arguments{kWorkerPath, protocol::kVersion, std::to_string(::getpid())};
    arguments.insert(arguments.end(), settings.scratch_roots.begin(), settings.scratch_roots.end());
    auto environment = settings.worker_environment;
    // The vendors' own caches would only repeat ours.
    environment.insert(environment.end(), {"AMD_COMGR_CACHE=0", "CUDA_CACHE_DISABLE=1"});
    pid_ = Spawn(std::move(arguments), std::move(environment), far_end.Get());
}

void WorkerProcess::Dismiss() { ::shutdown(socket_.Get(), SHUT_RDWR); }

WorkerProcess::~WorkerProcess() {
    Dismiss();
    // If the app reaps children itself, the pid may be another's by now; it is signalled only while it is still ours.
    if (::waitpid(pid_, nullptr, WNOHANG) != 0) return;
    ::kill(pid_, SIGCONT);
    while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) continue;
}

bool WorkerProcess::IsAlive() const {
    pollfd watch{socket_.Get(), POLLIN, 0};
    return ::poll(&watch, 1, 0) == 0;
}

protocol::Outcome WorkerProcess::Run(const protocol::Job& job, std::chrono::milliseconds time_limit,
                                     const Pulse& pulse) {
    constexpr int kPulseMilliseconds = 100, kFlags = MSG_DONTWAIT | MSG_NOSIGNAL;
    constexpr auto kLengthSize = sizeof(std::uint64_t);
    const auto deadline = std::chrono::steady_clock::now() + time_limit;
    const auto request = protocol::Frame(job);
    std::string_view unsent = request;
    std::string reply, buffer(std::size_t{256} << 10, '\0');
    while (reply.size() < kLengthSize || reply.size() - kLengthSize < LoadAt<std::uint64_t>(reply, 0)) {
        pulse();
        if (std::chrono::steady_clock::now() > deadline) return {Status::TimedOut};
        pollfd watch{socket_.Get(), static_cast<short>(unsent.empty() ? POLLIN : POLLIN | POLLOUT), 0};
        if (::poll(&watch, 1, kPulseMilliseconds) <= 0) continue;
        if (!unsent.empty())
            unsent.remove_prefix(std::max<ssize_t>(::send(socket_.Get(), unsent.data(), unsent.size(), kFlags), 0));
        const auto received = ::recv(socket_.Get(), buffer.data(), buffer.size(), kFlags);
        if (received == 0 || (received < 0 && errno != EAGAIN && errno != EINTR))
            return {Status::Crashed, "its process was killed"};
        if (received > 0) reply.append(buffer, 0, received);
    }
    return ByteReader(std::string_view(reply).substr(kLengthSize)).Read<protocol::Outcome>();
}

}  // namespace olc

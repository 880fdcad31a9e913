#include "src/compile/worker_process.hpp"

#include <csignal>

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "src/dialect/installation.hpp"
#include "support/spawn.hpp"

namespace olc {
namespace {

using Status = protocol::Outcome::Status;

/// A stopwatch that is read often, and so can leave out the time in which the job was suspended.
class AwakeTime {
public:
    using Clock = std::chrono::steady_clock;

    Clock::duration Read() {
        constexpr std::chrono::milliseconds kLongestStep{250};
        const auto before = std::exchange(last_read_, Clock::now());
        return total_ += std::min<Clock::duration>(last_read_ - before, kLongestStep);
    }

private:
    Clock::time_point last_read_ = Clock::now();
    Clock::duration total_{};
};

}  // namespace

WorkerProcess::WorkerProcess(const Settings& settings, std::vector<std::string> environment) {
    int ends[2];
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        throw SystemError("cannot connect to a compile worker");
    socket_ = File(ends[0]);
    const File far_end(ends[1]);
    std::vector<std::string> arguments{PrivateDirectory() + "olc-worker", protocol::kVersion,
                                       std::to_string(::getpid())};
    arguments.insert(arguments.end(), settings.scratch_roots.begin(), settings.scratch_roots.end());
    environment.insert(environment.end(), settings.worker_environment.begin(), settings.worker_environment.end());
    // The vendors' own caches would only repeat ours.
    environment.insert(environment.end(), {"AMD_COMGR_CACHE=0", "CUDA_CACHE_DISABLE=1"});
    // A compile frees most of what it takes. Kept, that memory spares NVRTC an eighth of its time.
    environment.emplace_back(
        "GLIBC_TUNABLES=glibc.malloc.trim_threshold=268435456:glibc.malloc.mmap_threshold=33554432:"
        "glibc.malloc.top_pad=8388608");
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
                                     const Callbacks& callbacks) {
    constexpr int kWaitMilliseconds = 100, kFlags = MSG_DONTWAIT | MSG_NOSIGNAL;
    AwakeTime elapsed;
    auto outgoing = protocol::Frame(job);
    std::string_view unsent = outgoing;
    std::string incoming, buffer(std::size_t{64} << 10, '\0');
    for (;;) {
        callbacks.while_waiting();
        if (elapsed.Read() > time_limit) return {Status::TimedOut};
        if (!unsent.empty())
            unsent.remove_prefix(std::max<ssize_t>(::send(socket_.Get(), unsent.data(), unsent.size(), kFlags), 0));
        pollfd watch{socket_.Get(), static_cast<short>(unsent.empty() ? POLLIN : POLLIN | POLLOUT), 0};
        if (::poll(&watch, 1, kWaitMilliseconds) <= 0) continue;
        const auto received = ::recv(socket_.Get(), buffer.data(), buffer.size(), kFlags);
        if (received == 0 || (received < 0 && errno != EAGAIN && errno != EINTR))
            return {Status::Crashed, "its process was killed"};
        if (received > 0) incoming.append(buffer, 0, received);

        if (incoming.size() < sizeof(protocol::Heading)) continue;
        ByteReader reader(incoming);
        const auto heading = reader.Read<protocol::Heading>();
        if (incoming.size() - sizeof(heading) < heading.size) continue;
        if (!heading.is_question) return reader.Read<protocol::Outcome>();
        auto answer = callbacks.answer(reader.Read<protocol::Question>().path);
        if (answer.is_lasting && !lasting_copies_.insert(answer.copy).second) {
            answer.has_bytes = false;
            answer.bytes.clear();
        }
        unsent = outgoing = protocol::Frame(answer);
        incoming.erase(0, sizeof(heading) + heading.size);
    }
}

}  // namespace olc

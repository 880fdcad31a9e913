#include "src/drop_in/broker_link.hpp"

#include <mutex>

#include <sys/wait.h>
#include <unistd.h>

#include "src/drop_in/lasting.hpp"
#include "src/drop_in/loaded_libraries.hpp"
#include "support/text.hpp"

namespace olc::drop_in {
namespace {

std::pair<File, File> SocketPair(int type) {
    int ends[2];
    if (::socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) != 0) throw SystemError("cannot connect to the broker");
    return {File(ends[0]), File(ends[1])};
}

/// The socket to the broker, which forked children go on using. Thread-safe.
class Link {
public:
    Link() { std::atexit(Flush); }

    /// A socket for one call. Empty if no broker runs and none may be started.
    File Connect(bool may_start) {
        constexpr int kMaxFailures = 3;
        auto [near_end, far_end] = SocketPair(SOCK_STREAM);
        const broker::Envelope envelope(far_end.Get());
        const std::scoped_lock lock(mutex);
        while (!IsOpen() || !envelope.SendOn(socket_->Get())) {
            if (!may_start || starts_without_reply_ == kMaxFailures) return {};
            ++starts_without_reply_;
            Start();
        }
        return std::move(near_end);
    }

    void NoteReply() {
        const std::scoped_lock lock(mutex);
        starts_without_reply_ = 0;
    }

    /// Says so once.
    void Warn(const std::string& trouble) {
        const char* level = std::getenv("OLC_LOG");
        if (const std::scoped_lock lock(mutex);
            std::exchange(has_warned_, true) || (level && ::strcasecmp(level, "off") == 0))
            return;
        PrintToStandardError("olc: warning: " + trouble + "; the app compiles by itself\n");
    }

    std::mutex mutex;

private:
    /// A batch system or container may end the broker with the app, so the app waits until its entries are shared.
    static void Flush() noexcept {
        try {
            const File socket = Lasting<Link>().Connect(false);
            const timeval patience{.tv_sec = 5};
            if (!socket || ::setsockopt(socket.Get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)) != 0)
                return;
            broker::Send(socket, broker::Call{});
            PrintToStandardError(broker::Receive<broker::Reply>(socket).messages);
        } catch (const std::exception&) {
            // The broker still does that as it ends.
        }
    }

    /// The app may have closed the descriptor, and by now have another file under that number.
    bool IsOpen() const {
        struct stat status {};
        return socket_ && ::fstat(socket_->Get(), &status) == 0 && FileStamp::From(status).SameFile(stamp_);
    }

    void Start() {
        if (IsOpen()) delete socket_;
        socket_ = nullptr;
        const auto library = PathOfLibraryAt(reinterpret_cast<void*>(&Flush));
        std::vector<std::string> environment;
        for (char** variable = environ; variable && *variable; ++variable) {
            if (!StartsWithAny(*variable, {"LD_PRELOAD=", "LD_AUDIT="})) environment.emplace_back(*variable);
        }
        auto [near_end, far_end] = SocketPair(SOCK_SEQPACKET);
        const pid_t starter = Spawn({library.substr(0, library.rfind('/')) + "/olc-broker", broker::kVersion},
                                    std::move(environment), far_end.Get());
        TEMP_FAILURE_RETRY(::waitpid(starter, nullptr, 0));
        stamp_ = near_end.Stamp();
        socket_ = new File(std::move(near_end));
    }

    File* socket_ = nullptr;  ///< not closed once it may be the app's
    FileStamp stamp_;
    int starts_without_reply_ = 0;
    bool has_warned_ = false;
};

}  // namespace

broker::Reply AskBroker(const broker::Call& call) {
    try {
        const File socket = Lasting<Link>().Connect(true);
        if (!socket) throw Error("olc-broker does not stay running");
        broker::Send(socket, call);
        auto reply = broker::Receive<broker::Reply>(socket);
        Lasting<Link>().NoteReply();
        PrintToStandardError(reply.messages);
        return reply;
    } catch (const FormatError&) {
        Lasting<Link>().Warn("olc-broker has ended");
    } catch (const Error& error) {
        Lasting<Link>().Warn(error.what());
    }
    return {};
}

void PrintToStandardError(std::string_view text) {
    if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace olc::drop_in

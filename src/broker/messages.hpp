#pragma once

#include <cerrno>

#include <sys/socket.h>

#include <olc/compiler.hpp>

#include "src/action/protocol.hpp"
#include "support/file.hpp"

/// What the drop-in library and its broker say to each other. For each Call the library sends one end of a new socket
/// through the broker's own, so that threads and forked children need no turns. The Reply comes back on that.
namespace olc::broker {

/// Passed on the broker's command line, so that one from another release refuses at once.
inline constexpr const char* kVersion = "olc-broker-1";

/// One with no library only asks the broker to write out what it holds.
struct Call {
    VendorCall setting{};
    std::string name{}, source{};
    std::vector<protocol::Header> headers{};
    std::vector<std::string> expressions{}, options{};

    static void Fields(auto& self, auto& io) {
        io(self.setting.library, self.setting.comgr, self.setting.directory, self.setting.environment, self.name,
           self.source, self.headers, self.expressions, self.options);
    }
};

struct Reply {
    /// The values are those of a line in olc-run's summary file.
    enum class Kind : char { InApp = 'a', Compiled = 'c', Hit = 'h' } kind = Kind::InApp;
    std::string answers{};   ///< encoded Answers
    std::string messages{};  ///< olc's own, for standard error
    std::int64_t saved_microseconds = 0;

    static void Fields(auto& self, auto& io) { io(self.kind, self.answers, self.messages, self.saved_microseconds); }
};

/// A socket carries one message each way.
template <class Message>
void Send(const File& socket, const Message& message) {
    const auto bytes = ByteWriter()(message).Take();
    for (std::string_view rest = bytes; !rest.empty();) {
        const auto count = ::send(socket.Get(), rest.data(), rest.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) throw SystemError("cannot send");
        if (count > 0) rest.remove_prefix(count);
    }
    ::shutdown(socket.Get(), SHUT_WR);
}

template <class Message>
Message Receive(const File& socket) {
    constexpr std::size_t kPiece = 64 << 10;
    std::string bytes;
    for (ssize_t count = -1; count != 0;) {
        const auto size = bytes.size();
        bytes.resize(size + kPiece);
        count = ::recv(socket.Get(), bytes.data() + size, kPiece, 0);
        if (count < 0 && errno != EINTR) throw SystemError("cannot receive");
        bytes.resize(size + std::max<ssize_t>(count, 0));
    }
    return ByteReader(bytes).Read<Message>();
}

/// A message of one byte that carries a descriptor.
class Envelope {
public:
    explicit Envelope(int descriptor = -1) {
        cmsghdr* header = CMSG_FIRSTHDR(&message_);
        *header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        std::memcpy(CMSG_DATA(header), &descriptor, sizeof(int));
    }
    Envelope(const Envelope&) = delete;
    Envelope& operator=(const Envelope&) = delete;
    ~Envelope() = default;

    bool SendOn(int socket) const { return TEMP_FAILURE_RETRY(::sendmsg(socket, &message_, MSG_NOSIGNAL)) == 1; }
    /// False once the other end is closed.
    bool ReceiveOn(int socket) { return TEMP_FAILURE_RETRY(::recvmsg(socket, &message_, MSG_CMSG_CLOEXEC)) == 1; }
    /// Empty if the receiver had no descriptor to spare.
    File Take() {
        const cmsghdr* header = CMSG_FIRSTHDR(&message_);
        int descriptor = -1;
        if (header) std::memcpy(&descriptor, CMSG_DATA(header), sizeof(int));
        return File(descriptor);
    }

private:
    char byte_ = 0;
    iovec data_{&byte_, 1};
    alignas(cmsghdr) char control_[CMSG_SPACE(sizeof(int))] = {};
    msghdr message_{.msg_iov = &data_, .msg_iovlen = 1, .msg_control = control_, .msg_controllen = sizeof(control_)};
};

}  // namespace olc::broker

#include "src/worker/channel.hpp"

#include <cerrno>

#include <sys/socket.h>

namespace olc::worker {
namespace {

bool Fill(std::string& bytes) {
    for (std::size_t done = 0; done < bytes.size();) {
        const auto count = ::recv(protocol::kSocket, bytes.data() + done, bytes.size() - done, MSG_WAITALL);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        if (count > 0) done += count;
    }
    return true;
}

}  // namespace

void SendFrame(std::string_view frame) {
    while (!frame.empty()) {
        const auto count = ::send(protocol::kSocket, frame.data(), frame.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return;
        if (count > 0) frame.remove_prefix(count);
    }
}

std::optional<std::string> ReceiveFrame() {
    std::string bytes(sizeof(protocol::Heading), '\0');
    if (!Fill(bytes)) return std::nullopt;
    bytes.resize(LoadAt<protocol::Heading>(bytes, 0).size);
    return Fill(bytes) ? std::optional(std::move(bytes)) : std::nullopt;
}

}  // namespace olc::worker

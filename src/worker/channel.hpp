#pragma once

#include <optional>

#include "src/action/protocol.hpp"

namespace olc::worker {

void SendFrame(std::string_view frame);
/// Empty once the library has hung up.
std::optional<std::string> ReceiveFrame();

template <class Message>
void Send(const Message& message) {
    SendFrame(protocol::Frame(message));
}

}  // namespace olc::worker

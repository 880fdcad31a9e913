#pragma once

#include "src/broker/messages.hpp"

namespace olc::drop_in {

/// Starts the broker if none runs, and prints its messages. If it fails, the reply leaves the compile to the app.
/// Thread-safe.
broker::Reply AskBroker(const broker::Call& call);

void PrintToStandardError(std::string_view text);

}  // namespace olc::drop_in

#pragma once

#include <functional>
#include <string_view>

namespace olc {

enum class LogLevel { Off, Warning, Info, Debug };

/// Receives one message, without a final newline. Called from any thread.
using LogSink = std::function<void(LogLevel, std::string_view)>;

}  // namespace olc

#pragma once

#include <optional>

#include "src/broker/messages.hpp"
#include "src/drop_in/api.hpp"

namespace olc::drop_in {

/// Adds to `call` what the compiler would learn from the process, and has the broker answer it. `compile` is the
/// vendor's function. Empty if that must run after all.
std::optional<Answers> CompileThroughBroker(const Binding& compile, broker::Call call);

}  // namespace olc::drop_in

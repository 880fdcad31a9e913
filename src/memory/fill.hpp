#pragma once

#include <string_view>

#include "src/device/device.hpp"

namespace olc::detail {

/// Queues the writing of `count` copies of `value`, of any size. Nothing reads `value` after the call.
void FillPattern(Device& device, NativeStream stream, char* to, std::string_view value, std::size_t count);

}  // namespace olc::detail

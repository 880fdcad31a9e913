#pragma once

#include <olc/export.hpp>

namespace olc::broker {

/// Answers the calls of an app's drop-in library, until the app and its forked children have all closed `socket`, or
/// have made no call for some seconds.
OLC_API void Serve(int socket);

}  // namespace olc::broker

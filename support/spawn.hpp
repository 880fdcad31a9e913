#pragma once

#include <string>
#include <vector>

#include <sys/types.h>

namespace olc {

/// The descriptor on which a program of olc's finds its socket.
inline constexpr int kSpawnedSocket = 3;

/// Starts a program of olc's, by exec and never by fork alone: a copy of an app that has started its GPU runtime is not
/// safe to run.
pid_t Spawn(std::vector<std::string> arguments, std::vector<std::string> environment, int socket);
/// For that program to call first. The app's descriptors must not stay open in it: a pipe that the app writes to would
/// never end.
void DropInheritedFiles();

}  // namespace olc

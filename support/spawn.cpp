#include "support/spawn.hpp"

#include <algorithm>
#include <csignal>

#include <fcntl.h>
#include <gnu/lib-names.h>
#include <spawn.h>
#include <unistd.h>

#include "support/file.hpp"
#include "support/shared_library.hpp"

namespace olc {
namespace {

std::vector<char*> Pointers(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

/// compute-sanitizer and ncu replace posix_spawn, to put their own libraries and descriptors into each child. Ours
/// have no use for them, and they would end them.
auto* OriginalPosixSpawn() {
    static auto* const function = SharedLibrary(LIBC_SO).Require<decltype(::posix_spawn)>("posix_spawn");
    return function;
}

}  // namespace

pid_t Spawn(std::vector<std::string> arguments, std::vector<std::string> environment, int socket) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, kSpawnedSocket);
    // In a group of its own, Ctrl-C reaches the app alone, and the program lives to clean up.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    pid_t pid = 0;
    const int error = OriginalPosixSpawn()(&pid, arguments[0].c_str(), &actions, &attributes,
                                           Pointers(arguments).data(), Pointers(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    if (error != 0) throw SystemError("cannot start " + arguments[0]);
    return pid;
}

void DropInheritedFiles() {
    ::closefrom(kSpawnedSocket + 1);
    const int null = ::open("/dev/null", O_RDWR);
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::dup2(null, standard);
    if (null > kSpawnedSocket) ::close(null);
}

}  // namespace olc

// The broker holds olc for one app, in a process of its own: olc's libraries never meet the app's, and if it dies, the
// app compiles by itself.

#include <cstdio>
#include <cstring>
#include <exception>

#include <unistd.h>

#include "src/broker/broker.hpp"
#include "src/broker/messages.hpp"

int main(int count, char** words) {
    if (count != 2 || std::strcmp(words[1], olc::broker::kVersion) != 0) {
        std::fputs("olc-broker is started by the drop-in library of its own release, not by hand\n", stderr);
        return 2;
    }
    olc::DropInheritedFiles();
    // An app that waits for all its children must not wait for this one.
    if (const pid_t child = ::fork(); child != 0) ::_exit(child < 0 ? 1 : 0);
    try {
        olc::broker::Serve(olc::kSpawnedSocket);
        return 0;
    } catch (const std::exception&) {
        return 1;
    }
}

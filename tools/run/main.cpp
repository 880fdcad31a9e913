#include <csignal>
#include <cstring>

#include <CLI/CLI.hpp>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/run/summary.hpp"
#include "tools/run/variables.hpp"

namespace olc::tool {
namespace {

// As env has them, so that they stand apart from the command's own.
constexpr int kFailed = 125, kCannotRun = 126, kNotFound = 127;

[[noreturn]] void Become(char** command) {
    ::execvp(command[0], command);
    const int error = errno;
    std::fprintf(stderr, "olc-run: cannot run %s: %s\n", command[0], std::strerror(error));
    ::_exit(error == ENOENT ? kNotFound : kCannotRun);
}

/// Passes signals on to the command until it ends, and returns its status as waitpid gives it.
int Supervise(char** command) {
    sigset_t signals, before;
    sigfillset(&signals);
    for (const int stops : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&signals, stops);
    ::sigprocmask(SIG_BLOCK, &signals, &before);
    const auto on_child = std::signal(SIGCHLD, SIG_DFL);
    const pid_t child = ::fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start the command");
    if (child == 0) {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        std::signal(SIGCHLD, on_child);
        ::sigprocmask(SIG_SETMASK, &before, nullptr);
        Become(command);
    }
    int status = 0;
    while (::waitpid(child, &status, WNOHANG) == 0) {
        // What the terminal sends has reached the command already.
        siginfo_t info{};
        if (const int signal = ::sigwaitinfo(&signals, &info); signal > 0 && info.si_code <= 0 && info.si_pid != child)
            ::kill(child, signal);
    }
    return status;
}

int RunWithSummary(char** command) {
    const Summary summary;
    ::setenv("OLC_RUN_SUMMARY", summary.Path().c_str(), 1);
    const int status = Supervise(command);
    summary.Print();
    return status;
}

int EndAs(int status) {
    if (!WIFSIGNALED(status)) return WEXITSTATUS(status);
    const rlimit no_core_file{};
    ::setrlimit(RLIMIT_CORE, &no_core_file);
    sigset_t signal;
    sigemptyset(&signal);
    sigaddset(&signal, WTERMSIG(status));
    std::signal(WTERMSIG(status), SIG_DFL);
    ::sigprocmask(SIG_UNBLOCK, &signal, nullptr);
    std::raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

int Main(int count, char** words) {
    // All from the command's name on is the command's.
    int own = 1;
    while (own < count && words[own][0] == '-' && std::strcmp(words[own], "--") != 0) ++own;
    char** command = words + own + (own < count && words[own][0] == '-' ? 1 : 0);

    bool shows_summary = false, shows_variables = false;
    CLI::App app(
        "Runs a command with its hipRTC and NVRTC compiles going through olc.\n\n  olc-run [OPTIONS] [--] COMMAND...\n",
        "olc-run");
    app.set_version_flag("--version", "olc-run " OLC_VERSION);
    auto* summary = app.add_flag("--summary", shows_summary, "End with a line of compiles, hits and time saved");
    app.add_flag("--env", shows_variables, "Print the variables that do the same, for a job script")->excludes(summary);
    try {
        app.parse(own, words);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : kFailed;
    }
    if (shows_variables == (*command != nullptr))
        throw std::runtime_error(shows_variables ? "--env takes no command" : "no command is given (see --help)");

    for (const Addition& addition : DropInVariables())
        shows_variables ? void(std::puts(addition.AsExport().c_str())) : addition.Apply();
    if (shows_variables) return std::fflush(stdout) == 0 ? 0 : kFailed;
    if (!shows_summary) Become(command);
    return EndAs(RunWithSummary(command));
}

}  // namespace
}  // namespace olc::tool

int main(int count, char** words) {
    try {
        return olc::tool::Main(count, words);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "olc-run: %s\n", error.what());
        return olc::tool::kFailed;
    }
}

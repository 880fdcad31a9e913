#include "test/support/process.hpp"

#include <csignal>
#include <fstream>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "support/file.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace olc::test {

Process::Process(const std::function<int()>& work) {
    const File out = File::Open(output_ / "out", O_WRONLY | O_CREAT),
               err = File::Open(output_ / "err", O_WRONLY | O_CREAT);
    std::fflush(nullptr);
    pid_ = ::fork();
    if (pid_ < 0) throw SystemError("cannot fork");
    if (pid_ > 0) return;
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGINT, SIG_DFL);
    ::dup2(out.Get(), STDOUT_FILENO);
    ::dup2(err.Get(), STDERR_FILENO);
    int status = 99;
    try {
        status = work();
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
    }
    std::fflush(nullptr);
    ::_exit(status);
}

Process::Process(std::vector<std::string> command, const std::vector<std::string>& variables)
    : Process([&] {
          command.insert(command.begin(), variables.begin(), variables.end());
          std::string env = "env";
          std::vector<char*> words{env.data()};
          for (auto& word : command) words.push_back(word.data());
          words.push_back(nullptr);
          return ::execvp("env", words.data());
      }) {}

Process::~Process() {
    if (pid_ == 0) return;
    Signal(SIGKILL);
    ::waitpid(pid_, nullptr, 0);
}

void Process::Signal(int signal) const {
    if (pid_ > 0) ::kill(pid_, signal);
}

Finished Process::Wait() {
    int status = 0;
    ::waitpid(std::exchange(pid_, 0), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), Contents(output_ / "out"),
            Contents(output_ / "err")};
}

Finished Execute(std::vector<std::string> command, const std::vector<std::string>& variables) {
    return Process(std::move(command), variables).Wait();
}

bool IsInstalled(const std::string& program) {
    return std::ranges::any_of(Split(std::getenv("PATH"), ':'), [&](const std::string& folder) {
        return FileStamp::Of(folder + '/' + program).has_value();
    });
}

namespace {

/// The state and the parent, from /proc/PID/stat.
std::pair<char, pid_t> StateOf(const std::string& pid) {
    std::string line;
    std::getline(std::ifstream("/proc/" + pid + "/stat"), line);
    if (line.empty()) return {'X', 0};
    const auto fields = Split(line.substr(line.rfind(')') + 1), ' ');
    return {fields[0][0], std::stoi(fields[1])};
}

}  // namespace

std::vector<pid_t> ChildrenOf(pid_t parent) {
    std::vector<pid_t> children;
    for (const auto& path : ListDirectory("/proc")) {
        const auto name = path.filename().string();
        if (IsDigit(name[0]) && StateOf(name).second == parent) children.push_back(std::stoi(name));
    }
    return children;
}

bool IsRunning(pid_t pid) { return !Contains("XZ", std::string(1, StateOf(std::to_string(pid)).first)); }

}  // namespace olc::test

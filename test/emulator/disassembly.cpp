#include "test/emulator/disassembly.hpp"

#include <cstdio>
#include <memory>
#include <sstream>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "test/emulator/emulator.hpp"

namespace emulator {
namespace {

using TemporaryFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

TemporaryFile Holding(const std::string& bytes) {
    TemporaryFile file(std::tmpfile(), std::fclose);
    if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) {
        throw Fault("cannot write a temporary file for the disassembler");
    }
    std::rewind(file.get());
    return file;
}

std::string Listing(const std::string& hsaco) {
    const auto input = Holding(hsaco), output = Holding("");
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, ::fileno(input.get()), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, ::fileno(output.get()), STDOUT_FILENO);
    // With no environment, so that what was preloaded here is not preloaded there.
    const std::array<const char*, 4> command{OLC_DISASSEMBLER, "--disassemble", "-", nullptr};
    const std::array<char*, 1> environment{};
    pid_t child = 0;
    int status = ::posix_spawn(&child, command[0], &actions, nullptr, const_cast<char* const*>(command.data()),
                               environment.data());
    ::posix_spawn_file_actions_destroy(&actions);
    if (status != 0 || ::waitpid(child, &status, 0) != child || status != 0) {
        throw Fault("the disassembler, " OLC_DISASSEMBLER ", failed; the emulator needs llvm-objdump 19 or later");
    }
    std::string listing(::lseek(::fileno(output.get()), 0, SEEK_END), '\0');
    if (::pread(::fileno(output.get()), listing.data(), listing.size(), 0) != std::ssize(listing)) {
        throw Fault("cannot read the disassembler's output");
    }
    return listing;
}

}  // namespace

Disassembly::Disassembly(const std::string& hsaco) {
    std::istringstream listing(Listing(hsaco));
    for (std::string line; std::getline(listing, line);) Add(line);
}

// An instruction is listed as a tab, its text, and then `// ADDRESS: WORD WORD`, perhaps with a remark after that.
void Disassembly::Add(const std::string& listed) {
    const auto comment = listed.find("// ");
    if (!listed.starts_with('\t') || comment == std::string::npos) return;
    char* rest = nullptr;
    const u64 address = std::strtoull(&listed[comment + 3], &rest, 16);
    if (lines_.empty()) start_ = address;
    lines_.resize((address - start_) / 4 + 1);
    Line& line = lines_.back();
    line.text = listed.substr(1, listed.find_last_not_of(' ', comment - 1));
    constexpr int kWordWithSpace = 9;
    for (++rest; rest[0] == ' ' && std::isxdigit(rest[1]); rest += kWordWithSpace) line.size += 4;
}

Disassembly::Line& Disassembly::At(u64 address) {
    const u64 index = (address - start_) / 4;
    if (index >= lines_.size() || lines_[index].size == 0) throw Fault("the kernel jumped to where no instruction is");
    return lines_[index];
}

}  // namespace emulator

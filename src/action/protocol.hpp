#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <olc/target.hpp>

#include "src/action/answers.hpp"
#include "support/bytes.hpp"
#include "support/spawn.hpp"
#include "support/text.hpp"

/// What the library and a worker say to each other. The library sends a Job. The worker sends a Question for each path
/// that the compiler tries and gets an Answer to each, and then sends the Outcome.
namespace olc::protocol {

/// The worker's descriptor for the conversation.
inline constexpr int kSocket = kSpawnedSocket;
/// Passed on the worker's command line, so that a worker from another release refuses at once.
inline constexpr const char* kVersion = "olc-worker-3";
/// Paths below this exist only in the library's answers.
inline constexpr std::string_view kVirtualRoot = "/.olc/";
/// Where a precompile finds hipRTC's built-in header.
inline constexpr const char* kBuiltinHeaderPath = "/.olc/hiprtc_runtime.h";

/// A header that an app hands to the compiler with its source.
struct Header {
    std::string name, text;

    static void Fields(auto& self, auto& io) { io(self.name, self.text); }
};

/// One call of a compiler.
struct Command {
    enum class Output : std::uint8_t { Code, PrecompiledHeader, Answers } output = Output::Code;
    Vendor vendor = Vendor::Amd;
    std::string target;
    std::vector<std::string> arguments;
    std::string name, source;
    /// The template instances whose symbols are wanted.
    std::vector<std::string> instances;
    /// For a chip that the compiler does not know, build for the nearest earlier one.
    bool allows_earlier_target = false;

    // These go with Output::Answers, for which the worker adds nothing to the arguments, not even the target.
    std::vector<Header> headers{};
    std::vector<std::string> outputs{};  ///< as Answers::Output names them
    std::string directory{};             ///< the working directory that the compiler is told, where it matters

    bool IsVerbatim() const { return output == Output::Answers; }
    static void Fields(auto& self, auto& io) {
        io(self.output, self.vendor, self.target, self.arguments, self.name, self.source, self.instances,
           self.allows_earlier_target, self.headers, self.outputs, self.directory);
    }
};

/// A precompiled header to try. It changes the time that a job takes and nothing else.
struct Shortcut {
    std::string opening;           ///< names the includes that open the program, so that a worker can count their uses
    std::string name;              ///< empty for none
    std::string bytes;             ///< sent only when the worker asks
    std::string source;            ///< replaces a verbatim command's, with the opening set apart
    std::uint32_t line_count = 0;  ///< of that opening, in the command's source

    static void Fields(auto& self, auto& io) { io(self.opening, self.name, self.bytes, self.source, self.line_count); }
};

struct Job {
    /// The very files that the key covers, in the order to load them. The compiler is last.
    std::vector<std::string> libraries;
    /// NAME=value for the variables that the key covers. A worker is started with them.
    std::vector<std::string> environment;
    Command command;
    Shortcut pch{};
    /// False for a compiler whose file calls cannot be answered. It then reads the disk by itself.
    bool observed = true;

    static void Fields(auto& self, auto& io) {
        io(self.libraries, self.environment, self.command, self.pch, self.observed);
    }
};

struct Question {
    std::string path;

    static void Fields(auto& self, auto& io) { io(self.path); }
};

/// It also covers the paths that the compiler is about to try, which saves most questions.
struct Answer {
    std::vector<std::string> absent;
    std::string found{};  ///< a path, or empty
    /// The name of the worker's copy. Two paths to one file share it.
    std::string copy{};
    /// The worker keeps a lasting copy for later jobs, where a precompiled header may know it by its inode.
    bool is_lasting = false, has_bytes = false;
    std::string bytes{};
    std::int64_t modified = 0;  ///< in seconds

    static void Fields(auto& self, auto& io) {
        io(self.absent, self.found, self.copy, self.is_lasting, self.has_bytes, self.bytes, self.modified);
    }
};

struct Outcome {
    enum class Status : std::uint8_t {
        Done,
        Failed,   ///< the compiler rejected the program
        Refused,  ///< the job could not be tried; `log` says why
        UnknownTarget,
        NoWorker,  ///< it could not start, or has lost its directory; another may do better
        NeedsPch,
        Crashed,
        TimedOut,
    } status = Status::Done;
    std::string log{}, output{};
    /// Set where the target cannot run `output`, which then only describes the kernels.
    std::string ptx{};
    /// For each instance, its symbol, where the compiler tells.
    std::vector<std::string> symbols{};
    bool used_pch = false;
    /// Whether the date or time went into the program.
    enum class Dated : std::uint8_t { No, Perhaps, Yes } dated = Dated::No;

    // Of a verbatim command.
    Answers answers{};
    bool was_observed = false;    ///< the compiler's file calls came through the worker
    bool needs_app = false;       ///< it wrote files, or used a path that leads elsewhere in the app
    bool was_rearranged = false;  ///< the shortcut's source was compiled

    static void Fields(auto& self, auto& io) {
        io(self.status, self.log, self.output, self.ptx, self.symbols, self.used_pch, self.dated, self.answers,
           self.was_observed, self.needs_app, self.was_rearranged);
    }
};

/// Whether NVRTC's log has no message but those about lines of the source itself after the shortcut's opening.
inline bool IsQuietOnOpening(std::string_view log, const std::string& source_name, const Shortcut& shortcut) {
    const auto start = (source_name.empty() ? "default_program" : source_name) + '(';
    while (!log.empty()) {
        auto line = log.substr(0, log.find('\n'));
        log.remove_prefix(std::min(line.size() + 1, log.size()));
        if (line.empty() || StartsWithAny(line, {" ", "ptxas ", "Remark: The warnings can"})) continue;
        if (!Consume(line, start) ||
            ParseNumber<std::uint32_t>(line.substr(0, line.find(')'))).value_or(0) <= shortcut.line_count)
            return false;
    }
    return true;
}

/// Whether a compiler's `output` has `text` as a string: in bytes, or as PTX lists them.
inline bool HoldsString(std::string_view output, std::string_view text) {
    std::string listed;
    for (const unsigned char c : text) listed += (listed.empty() ? "" : ", ") + std::to_string(c);
    return Contains(output, text) || Contains(output, listed);
}

/// Goes before each message.
struct Heading {
    std::uint32_t size, is_question;
};

template <class Message>
std::string Frame(const Message& message) {
    auto bytes = ByteWriter()(Heading{}, message).Take();
    const Heading heading{static_cast<std::uint32_t>(bytes.size() - sizeof(Heading)),
                          std::is_same_v<Message, Question>};
    return std::move(bytes.replace(0, sizeof(Heading), BytesOf(heading)));
}

}  // namespace olc::protocol

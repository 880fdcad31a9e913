#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <olc/target.hpp>

#include "support/bytes.hpp"

/// What the library and a worker say to each other: a u64 length, then a Job or an Outcome.
namespace olc::protocol {

/// The worker's descriptor for the conversation.
inline constexpr int kSocket = 3;
/// Passed on the worker's command line, so that a worker from another release refuses at once.
inline constexpr const char* kVersion = "olc-worker-1";

struct Header {
    std::string name, text;

    static void Fields(auto& self, auto& io) { io(self.name, self.text); }
};

struct Job {
    enum class Task : std::uint8_t { Compile, Precompile } task = Task::Compile;
    Vendor vendor = Vendor::Amd;
    /// The very files that the key covers, in the order to load them. The compiler is last.
    std::vector<std::string> libraries;
    std::string target;
    std::vector<std::string> arguments;
    std::string source;  ///< to precompile, the built-in header
    std::vector<Header> headers;
    std::vector<std::string> instances;
    /// Names the precompiled header to use. Its bytes are sent only when the worker asks.
    std::string pch_name, pch;

    static void Fields(auto& self, auto& io) {
        io(self.task, self.vendor, self.libraries, self.target, self.arguments, self.source, self.headers,
           self.instances, self.pch_name, self.pch);
    }
};

struct Outcome {
    enum class Status : std::uint8_t {
        Done,
        Failed,   ///< the compiler rejected the program
        Refused,  ///< the job could not be tried; `log` says why
        NeedsPch,
        Crashed,
        TimedOut,
    } status = Status::Done;
    std::string log{}, output{};
    /// For each instance, its symbol, where the compiler tells.
    std::vector<std::string> symbols{};
    bool used_pch = false;

    static void Fields(auto& self, auto& io) { io(self.status, self.log, self.output, self.symbols, self.used_pch); }
};

template <class Message>
std::string Frame(const Message& message) {
    auto bytes = ByteWriter()(std::uint64_t{0}, message).Take();
    const std::uint64_t size = bytes.size() - sizeof(size);
    return std::move(bytes.replace(0, sizeof(size), BytesOf(size)));
}

}  // namespace olc::protocol

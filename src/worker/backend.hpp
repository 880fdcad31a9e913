#pragma once

#include <memory>

#include "src/action/protocol.hpp"

namespace olc::worker {

/// The worker's half of a compiler back end. An exception refuses the job.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    virtual protocol::Outcome Run(const protocol::Job& job) = 0;
};

std::unique_ptr<Backend> LoadHiprtc(const std::vector<std::string>& libraries);
std::unique_ptr<Backend> LoadNvrtc(const std::vector<std::string>& libraries);

/// Texts as the array of pointers that the compilers take.
inline std::vector<const char*> Pointers(const std::vector<std::string>& texts) {
    std::vector<const char*> pointers;
    pointers.reserve(texts.size());
    for (const auto& text : texts) pointers.push_back(text.c_str());
    return pointers;
}

/// Reads bytes that a compiler hands out through a pair of calls.
template <class Program, class GetSize, class GetBytes>
std::string Fetch(Program program, GetSize get_size, GetBytes get_bytes) {
    std::size_t size = 0;
    if (get_size(program, &size) != 0 || size == 0) return {};
    std::string bytes(size, '\0');
    return get_bytes(program, bytes.data()) == 0 ? bytes : std::string();
}

/// The same for text, which may or may not end in a NUL.
template <class Program, class GetSize, class GetBytes>
std::string FetchText(Program program, GetSize get_size, GetBytes get_bytes) {
    auto text = Fetch(program, get_size, get_bytes);
    std::erase(text, '\0');
    return text;
}

}  // namespace olc::worker

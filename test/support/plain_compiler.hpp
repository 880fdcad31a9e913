#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "support/shared_library.hpp"

namespace olc::test {

/// hipRTC or NVRTC, called in this process as an app without olc would call it. The two have one shape of API, so
/// that is spelled out here, and the tests and benchmarks need neither vendor's headers.
class PlainCompiler {
public:
    explicit PlainCompiler(const std::string& path) : library_(path), amd_(path.find("nvrtc") == std::string::npos) {}

    std::string Compile(const std::string& source, const std::string& name,
                        const std::vector<std::string>& options) const {
        std::vector<const char*> words;
        words.reserve(options.size());
        for (const auto& option : options) words.push_back(option.c_str());
        void* program = nullptr;
        Call("CreateProgram", &program, source.c_str(), name.c_str(), 0, nullptr, nullptr);
        const bool failed = Call("CompileProgram", program, static_cast<int>(words.size()), words.data()) != 0;
        const std::string what = failed ? "GetProgramLog" : amd_ ? "GetCode" : "GetCUBIN";
        std::size_t size = 0;
        Call(what + "Size", program, &size);
        std::string bytes(size, '\0');
        Call(what, program, bytes.data());
        Call("DestroyProgram", &program);
        if (failed) throw std::runtime_error(bytes);
        return bytes;
    }

private:
    template <class... Arguments>
    int Call(const std::string& function, Arguments... arguments) const {
        return library_.Require<int(Arguments...)>(((amd_ ? "hiprtc" : "nvrtc") + function).c_str())(arguments...);
    }

    SharedLibrary library_;
    bool amd_;
};

}  // namespace olc::test

#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <olc/export.hpp>

namespace olc {

/// The base of all that olc throws.
class OLC_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The compiler refused a program, crashed or ran out of time. what() ends with the log.
class OLC_API CompileError : public Error {
public:
    CompileError(const std::string& summary, std::string log)
        : Error(log.empty() ? summary : summary + "\n" + log), log_(std::move(log)) {}

    const std::string& Log() const noexcept { return log_; }

private:
    std::string log_;
};

/// A call into HIP or CUDA failed.
class OLC_API DeviceError : public Error {
public:
    DeviceError(const std::string& message, std::string call, int code)
        : Error(message), call_(std::move(call)), code_(code) {}

    const std::string& Call() const noexcept { return call_; }
    /// The hipError_t or CUresult.
    int Code() const noexcept { return code_; }

private:
    std::string call_;
    int code_;
};

/// A launch was refused before it reached the device.
class OLC_API LaunchError : public Error {
public:
    using Error::Error;
};

/// A pool found no memory, even after releasing all that was idle.
class OLC_API OutOfMemoryError : public Error {
public:
    using Error::Error;
};

}  // namespace olc

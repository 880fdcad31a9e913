#pragma once

#include <atomic>
#include <cstdio>
#include <utility>

#include <fmt/core.h>

#include <olc/log.hpp>

namespace olc {

/// Thread-safe if its sink is. Without a sink it writes to standard error.
class Logger {
public:
    explicit Logger(LogLevel level = LogLevel::Warning, LogSink sink = {}) : level_(level), sink_(std::move(sink)) {}

    bool Shows(LogLevel level) const { return level <= level_; }

    /// As standard error gets it.
    static std::string Line(LogLevel level, std::string_view message) {
        return fmt::format("olc: {}{}\n", level == LogLevel::Warning ? "warning: " : "", message);
    }

    template <class... Args>
    void Write(LogLevel level, fmt::format_string<Args...> format, Args&&... args) const {
        if (!Shows(level)) return;
        try {
            const auto message = fmt::format(format, std::forward<Args>(args)...);
            if (sink_) return sink_(level, message);
            std::fputs(Line(level, message).c_str(), stderr);
        } catch (...) {
            // A message is not worth a request, and some come from destructors and threads of olc's own.
        }
    }

private:
    LogLevel level_;
    LogSink sink_;
};

/// Warns of the first trouble only; later ones go to the info level. Thread-safe.
class SingleWarning {
public:
    explicit SingleWarning(const Logger& log) : log_(log) {}

    void operator()(std::string_view message) {
        log_.Write(warned_.exchange(true) ? LogLevel::Info : LogLevel::Warning, "{}", message);
    }

private:
    const Logger& log_;
    std::atomic<bool> warned_ = false;
};

}  // namespace olc

#pragma once

#include <chrono>
#include <cstdio>
#include <string_view>

#include <fmt/core.h>
#include <unistd.h>

namespace olc::tool {

/// A bar on standard error, if that is a terminal. Messages go through it so that they do not land on the bar.
class Progress {
public:
    explicit Progress(std::size_t total) : total_(total) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { Erase(); }

    void Show(std::size_t done) {
        constexpr std::size_t kWidth = 30;
        const auto now = std::chrono::steady_clock::now();
        if (!on_terminal_ || now - drawn_at_ < std::chrono::milliseconds(50)) return;
        const auto filled = done * kWidth / total_;
        fmt::print(stderr, "\r[{:#<{}}{:<{}}] {}/{}", "", filled, "", kWidth - filled, done, total_);
        drawn_at_ = now;
        drawn_ = true;
    }

    void Say(std::string_view message) {
        Erase();
        fmt::print(stderr, "{}{}", message, message.ends_with('\n') ? "" : "\n");
    }

private:
    void Erase() {
        if (std::exchange(drawn_, false)) std::fputs("\r\033[K", stderr);
    }

    const std::size_t total_;
    const bool on_terminal_ = ::isatty(STDERR_FILENO) != 0;
    std::chrono::steady_clock::time_point drawn_at_ = std::chrono::steady_clock::now();
    bool drawn_ = false;
};

}  // namespace olc::tool

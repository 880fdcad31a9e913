#pragma once

#include <memory>

#include "support/file.hpp"
#include "test/support/process.hpp"

namespace olc::test {

/// A socket that listens on a free port of the loopback interface and never answers.
class SilentListener {
public:
    SilentListener();
    int Port() const { return port_; }

private:
    File socket_;
    int port_;
};

inline int FreePort() { return SilentListener().Port(); }

/// A real redis-server on the loopback interface.
class RedisServer {
public:
    explicit RedisServer(const std::vector<std::string>& options = {}, int port = FreePort());

    int Port() const { return port_; }
    std::string Url(const std::string& credentials = "") const;
    /// Runs redis-cli and returns what it printed.
    std::string Ask(const std::vector<std::string>& words) const;
    void Signal(int signal) const { process_->Signal(signal); }

private:
    TempDirectory directory_;
    int port_;
    std::unique_ptr<Process> process_;
};

}  // namespace olc::test

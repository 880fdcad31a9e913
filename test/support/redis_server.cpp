#include "test/support/redis_server.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>

#include "support/text.hpp"

namespace olc::test {

SilentListener::SilentListener() : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (::bind(socket_.Get(), generic, size) != 0 || ::listen(socket_.Get(), 16) != 0 ||
        ::getsockname(socket_.Get(), generic, &size) != 0) {
        throw SystemError("cannot listen on the loopback interface");
    }
    port_ = ntohs(address.sin_port);
}

RedisServer::RedisServer(const std::vector<std::string>& options, int port) : port_(port) {
    std::vector<std::string> command{"redis-server", "--bind", "127.0.0.1", "--port",         std::to_string(port),
                                     "--save",       "",       "--dir",     directory_.Path()};
    command.insert(command.end(), options.begin(), options.end());
    process_ = std::make_unique<Process>(command);
    if (!Eventually([&] { return StartsWithAny(Ask({"PING"}), {"PONG", "NOAUTH"}); }))
        throw Error("redis-server did not start");
}

std::string RedisServer::Url(const std::string& credentials) const {
    return "redis://" + credentials + "127.0.0.1:" + std::to_string(port_);
}

std::string RedisServer::Ask(const std::vector<std::string>& words) const {
    std::vector<std::string> command{"redis-cli", "-h", "127.0.0.1", "-p", std::to_string(port_)};
    command.insert(command.end(), words.begin(), words.end());
    return Trim(Execute(command).out);
}

}  // namespace olc::test

#include "src/broker/broker.hpp"

#include <list>

#include <poll.h>

#include "src/broker/messages.hpp"
#include "src/compile/engine.hpp"
#include "src/manifest/recorder.hpp"
#include "support/text.hpp"

namespace olc::broker {
namespace {

CompileRequest RequestOf(Call call) {
    std::ranges::transform(call.options, call.options.begin(), QuoteWord);
    CompileRequest request{.source = std::move(call.name),
                           .params = Join(call.options, " "),
                           .kernels = std::move(call.expressions),
                           .text = std::move(call.source),
                           .verbatim = std::move(call.setting)};
    for (auto& [name, text] : call.headers) {
        if (!request.headers.emplace(name, std::move(text)).second) throw Error("two headers are named " + name);
    }
    return request;
}

/// Thread-safe.
class Broker {
public:
    Broker() {
        try {
            settings_.emplace(CompilerOptions{.log_sink = std::bind_front(&Broker::Note, this)});
            recorder_.emplace(*settings_);
            engine_.emplace(*settings_, settings_->record.empty() ? Engine::Observer()
                                                                  : std::bind_front(&Recorder::Record, &*recorder_));
        } catch (const std::exception& error) {
            Note(LogLevel::Warning, fmt::format("{}; the app compiles by itself", error.what()));
        }
    }

    void Converse(const File& socket, const Engine::CancelCount& cancels) noexcept {
        try {
            auto reply = Answer(Receive<Call>(socket), cancels);
            if (const std::scoped_lock lock(mutex_); !messages_.empty()) reply.messages = std::exchange(messages_, {});
            Send(socket, reply);
        } catch (const std::exception&) {
            // The app is gone, or finds the socket closed and compiles by itself.
        }
    }

private:
    void Note(LogLevel level, std::string_view message) {
        const std::scoped_lock lock(mutex_);
        messages_ += Logger::Line(level, message);
    }

    Reply Answer(Call call, const Engine::CancelCount& cancels) {
        if (!engine_) return {};
        if (call.setting.library.empty()) {
            engine_->Flush();
            return {};
        }
        const auto name = call.name;
        try {
            const auto code = engine_->Get(RequestOf(std::move(call)), cancels);
            return {.kind = code.GetOrigin() == Origin::Compiled ? Reply::Kind::Compiled : Reply::Kind::Hit,
                    .answers = code.VendorAnswers(),
                    .saved_microseconds = code.TimeSaved().count()};
        } catch (const RefusedCall& refusal) {
            return {Reply::Kind::Compiled, ByteWriter()(refusal.GetAnswers()).Take()};
        } catch (const std::exception& error) {
            settings_->log.Write(LogLevel::Info, "the app compiles '{}' by itself: {}", name, error.what());
            return {};
        }
    }

    std::mutex mutex_;
    std::string messages_;
    std::optional<Settings> settings_;
    std::optional<Recorder> recorder_;
    std::optional<Engine> engine_;
};

struct Conversation {
    Engine::CancelCount cancels = std::make_shared<std::atomic<std::uint64_t>>();
    std::future<void> end;

    bool IsOver() const { return end.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
};

}  // namespace

void Serve(int socket) {
    Broker broker;
    std::list<Conversation> conversations;
    bool is_retiring = false;
    for (;;) {
        conversations.remove_if(std::mem_fn(&Conversation::IsOver));
        pollfd watch{socket, POLLIN, 0};
        if (::poll(&watch, 1, static_cast<int>(CompilerOptions().idle_time.count())) == 0) {
            // A call that is on its way still arrives. For a later one the app starts another broker.
            if (conversations.empty()) is_retiring = ::shutdown(socket, SHUT_RD) == 0;
            continue;
        }
        Envelope envelope;
        if (!envelope.ReceiveOn(socket)) break;
        Conversation conversation;
        conversation.end = std::async(std::launch::async,
                                      [&broker, channel = envelope.Take(), cancels = conversation.cancels]() mutable {
                                          broker.Converse(File(std::move(channel)), cancels);
                                      });
        conversations.push_back(std::move(conversation));
    }
    if (is_retiring) return;
    // The app is gone. A header that is being precompiled for a call that is over may still be finished.
    for (const Conversation& conversation : conversations) *conversation.cancels += conversation.IsOver() ? 0 : 1;
}

}  // namespace olc::broker

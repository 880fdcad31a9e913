#include <unistd.h>

#include <olc/compiler.hpp>

#include "src/compile/engine.hpp"
#include "src/manifest/recorder.hpp"
#include "support/fork_guard.hpp"

namespace olc {

/// Gives each process its own engine. A child of fork() has the parent's threads, workers and database connection in
/// name only; it must neither use nor close them, so it leaves them be and starts afresh.
class Compiler::Impl {
public:
    explicit Impl(const CompilerOptions& options) : settings_(options) {}
    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;
    ~Impl() {
        if (owner_ == ::getpid()) delete state_;
    }

    Engine& GetEngine() {
        const pid_t self = ::getpid();
        if (owner_ != self) {
            const ForkGuard guard;
            const std::scoped_lock lock(mutex_);
            if (owner_ != self) {
                state_ = new State(settings_);
                owner_ = self;
            }
        }
        return state_->engine;
    }

private:
    struct State {
        explicit State(const Settings& settings)
            : recorder(settings),
              engine(settings,
                     settings.record.empty() ? Engine::Observer() : std::bind_front(&Recorder::Record, &recorder)) {}

        Recorder recorder;
        Engine engine;
    };

    const Settings settings_;
    std::mutex mutex_;
    std::atomic<pid_t> owner_ = 0;
    State* state_ = nullptr;
};

Compiler::Compiler(const CompilerOptions& options) : Compiler(std::make_shared<Impl>(options)) {}
Compiler::Compiler(std::shared_ptr<Impl> impl)
    : impl_(std::move(impl)), cancels_(std::make_shared<std::atomic<std::uint64_t>>()) {}
Compiler::Compiler(Compiler&&) noexcept = default;
Compiler& Compiler::operator=(Compiler&&) noexcept = default;
Compiler::~Compiler() = default;

Compiler Compiler::Share() const { return Compiler(impl_); }

CodeObject Compiler::Compile(const CompileRequest& request) const { return impl_->GetEngine().Get(request, cancels_); }

std::vector<CodeObject> Compiler::CompileBatch(const std::vector<CompileRequest>& requests) const {
    auto futures = CompileBatchAsync(requests);
    for (const auto& future : futures) future.wait();
    std::vector<CodeObject> results;
    results.reserve(futures.size());
    for (auto& future : futures) results.push_back(future.get());
    return results;
}

std::future<CodeObject> Compiler::CompileAsync(const CompileRequest& request) const {
    return std::move(impl_->GetEngine().Submit({&request, 1}, cancels_)[0]);
}

std::vector<std::future<CodeObject>> Compiler::CompileBatchAsync(const std::vector<CompileRequest>& requests) const {
    return impl_->GetEngine().Submit(requests, cancels_);
}

void Compiler::Cancel() const { ++*cancels_; }

std::vector<std::string> Compiler::Dependencies(const CompileRequest& request) const {
    return impl_->GetEngine().Dependencies(request, cancels_);
}

CompilerStatistics Compiler::Statistics() const { return impl_->GetEngine().Statistics(); }

}  // namespace olc

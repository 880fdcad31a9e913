#pragma once

#include "src/compile/worker_pool.hpp"
#include "src/dialect/portable_recipe.hpp"
#include "support/task_queue.hpp"

namespace olc {

/// Finds and makes precompiled headers. One stands for a read list, so it serves a compile only where that list finds
/// the same files, and the compile then counts them as read. Thread-safe.
class PchStore {
public:
    struct Choice {
        protocol::Shortcut shortcut{};
        std::shared_ptr<const std::string> bytes{};
        /// Whether the compile should report its opening through NoteOpening.
        bool wants_opening = false;
    };

    /// A header is precompiled on `queue` if that has room, beside the compile that first wants it.
    PchStore(const Settings& settings, cache::BinaryCache& cache, WorkerPool& workers, TaskQueue& queue,
             SourceReader& reader)
        : settings_(settings), cache_(cache), workers_(workers), queue_(queue), reader_(reader) {}

    /// For the run of `action` that `files` has begun. `while_waiting` is for work on this thread, and `check`, which
    /// throws to cancel, for work that may outlast the call.
    Choice Choose(const Recipe& recipe, const Action& action, FileServer& files,
                  const std::function<void()>& while_waiting, const std::function<void()>& check);
    /// NVRTC's precompiled header lives within one worker, so what it stands for is learned from a plain compile.
    void NoteOpening(const Choice& choice, const Recipe& recipe, const Action& action, FileServer& files);

    std::uint64_t BuiltCount() const { return built_; }

private:
    struct Header {
        SystemFiles::SharedList reads;
        Digest reads_digest;
        std::string bytes;
    };
    struct BackgroundBuild {
        std::chrono::steady_clock::time_point start;
        std::shared_future<void> end;
    };
    using SharedHeader = std::shared_ptr<const Header>;

    /// Empty if nothing is known; null while it is being built, and where it cannot be.
    std::optional<SharedHeader> Recall(const std::string& name);
    SharedHeader Remember(const std::string& name, SharedHeader header);
    SharedHeader Load(const Action& precompile, Toolchain& toolchain);
    SharedHeader Build(const Action& precompile, Toolchain& toolchain, const std::string& sticky_options,
                       const std::function<void()>& while_waiting);
    void AwaitIfNearlyBuilt(const std::string& name, const std::function<void()>& while_waiting);
    SharedHeader FindOrBuild(const Action& precompile, Toolchain& toolchain, const std::string& sticky_options,
                             const std::function<void()>& while_waiting, const std::function<void()>& check);

    const Settings& settings_;
    cache::BinaryCache& cache_;
    WorkerPool& workers_;
    TaskQueue& queue_;
    SourceReader& reader_;
    std::mutex mutex_;
    std::map<std::string, SharedHeader> headers_;
    std::map<std::string, BackgroundBuild> builds_;
    std::set<std::string> wanted_once_;
    std::atomic<std::uint64_t> built_ = 0;
};

}  // namespace olc

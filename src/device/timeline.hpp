#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "src/device/device_event.hpp"

namespace olc::detail {

/// What is known of a stream's progress. A tick stands for all the work that was queued before it was taken.
///
/// It never touches the stream unless it is handed it, because an app may destroy a stream that it lent while a pool
/// still holds memory that was freed there. Thread-safe.
class Timeline {
public:
    using Tick = std::uint64_t;

    explicit Timeline(Device& device) : device_(device) {}

    Tick Now() const { return now_; }
    Tick Advance() { return ++now_; }
    Tick Completed() const { return completed_; }
    void Complete(Tick tick);

    /// Completes the present at once if the stream is idle, else leaves an event there for Poll to find.
    void Fence(NativeStream stream);
    /// Takes note of the fences that the stream has passed.
    void Poll();

    /// Asks whoever next has the stream in hand to call Fence.
    void AskForFence() { fence_wanted_ = true; }
    bool WantsFence() const { return fence_wanted_.load(std::memory_order_relaxed); }
    /// Nobody will have the stream in hand again.
    void Close() { closed_ = true; }
    bool IsClosed() const { return closed_; }

private:
    struct PendingFence {
        Tick tick;
        std::unique_ptr<DeviceEvent> event;
    };

    Device& device_;
    std::atomic<Tick> now_ = 0, completed_ = 0;
    std::atomic<bool> fence_wanted_ = false, closed_ = false;
    std::mutex mutex_;
    std::deque<PendingFence> fences_;
};

}  // namespace olc::detail

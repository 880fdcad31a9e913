#pragma once

#include <unordered_map>

#include "src/device/timeline.hpp"

namespace olc::detail {

class QueueSet;

/// A stream that olc uses. There is one for each stream, however many handles have it. Thread-safe.
class Queue {
public:
    Queue(QueueSet& set, NativeStream stream, bool owned);
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    /// Waits for an owned stream and destroys it. A borrowed one may be gone already, and is not touched.
    ~Queue();

    Device& GetDevice() const { return device_; }
    QueueSet& Siblings() const { return set_; }
    const std::shared_ptr<Timeline>& GetTimeline() const { return timeline_; }
    bool IsOwned() const { return owned_; }
    bool IsPerThread() const { return per_thread_; }

    /// For olc's own calls, each of which is followed by NoteWork.
    NativeStream Native() const { return stream_; }
    void NoteWork() {
        if (!IsExposed()) timeline_->Advance();
    }
    /// For the app, which may then queue work that olc does not see.
    Stream Expose();

    /// A tick that covers all the work so far, whoever queued it.
    Timeline::Tick Stamp() { return IsExposed() ? timeline_->Advance() : timeline_->Now(); }
    bool IsCapturing() const { return stream_ && IsExposed() && device_.IsCapturing(stream_); }
    void Finish();

private:
    bool IsExposed() const { return exposed_.load(std::memory_order_acquire); }

    QueueSet& set_;
    Device& device_;
    const NativeStream stream_;
    const bool owned_, per_thread_;
    std::atomic<bool> exposed_;
    const std::shared_ptr<Timeline> timeline_;
};

/// The queues of one device. It must outlive them. Thread-safe.
class QueueSet {
public:
    explicit QueueSet(Device& device) : device_(device) {}

    Device& GetDevice() const { return device_; }
    std::shared_ptr<Queue> Create();
    /// Throws if the stream is the other vendor's.
    std::shared_ptr<Queue> Borrow(Stream stream);
    /// Waits for each stream that olc has used.
    void FinishAll();

private:
    std::shared_ptr<Queue> Add(NativeStream stream, bool owned);

    Device& device_;
    std::mutex mutex_;
    std::unordered_map<NativeStream, std::weak_ptr<Queue>> queues_;
    /// The default stream never goes away, so what was freed on it can serve the next handle there.
    std::shared_ptr<Queue> default_queue_;
    /// A borrowed stream may have work in flight when olc lets go of it, and cannot be named afterwards.
    bool has_borrowed_ = false;
};

}  // namespace olc::detail

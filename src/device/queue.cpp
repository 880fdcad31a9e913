#include "src/device/queue.hpp"

#include <fmt/core.h>

namespace olc::detail {

Queue::Queue(QueueSet& set, NativeStream stream, bool owned)
    : set_(set),
      device_(set.GetDevice()),
      stream_(stream),
      owned_(owned),
      per_thread_(device_.IsPerThread(stream)),
      exposed_(!owned),
      timeline_(std::make_shared<Timeline>(device_)) {}

Queue::~Queue() {
    if (owned_) {
        TryRelease([this] { Finish(); });
        TryRelease([this] { device_.DestroyStream(stream_); });
    }
    timeline_->Close();
}

Stream Queue::Expose() {
    exposed_ = true;
    return {stream_, device_.Info().target.GetVendor()};
}

void Queue::Finish() {
    const auto tick = timeline_->Now();
    if (!IsExposed() && timeline_->Completed() >= tick) return;
    device_.Synchronize(stream_);
    timeline_->Complete(tick);
}

std::shared_ptr<Queue> QueueSet::Add(NativeStream stream, bool owned) {
    std::erase_if(queues_, [](const auto& entry) { return entry.second.expired(); });
    auto queue = std::make_shared<Queue>(*this, stream, owned);
    queues_[stream] = queue;
    has_borrowed_ |= !owned;
    if (!stream) default_queue_ = queue;
    return queue;
}

std::shared_ptr<Queue> QueueSet::Create() {
    const auto stream = device_.CreateStream();
    const std::scoped_lock lock(mutex_);
    return Add(stream, true);
}

std::shared_ptr<Queue> QueueSet::Borrow(Stream stream) {
    const Vendor vendor = device_.Info().target.GetVendor();
    if (stream.Get() && stream.GetVendor() != vendor) {
        throw Error(fmt::format("the device is {}'s, but the stream is the other vendor's", NameOf(vendor)));
    }
    const auto native = static_cast<NativeStream>(stream.Get());
    const std::scoped_lock lock(mutex_);
    const auto found = queues_.find(native);
    auto queue = found == queues_.end() ? nullptr : found->second.lock();
    return queue ? queue : Add(native, false);
}

void QueueSet::FinishAll() {
    std::vector<std::pair<std::shared_ptr<Queue>, Timeline::Tick>> live;
    std::unique_lock lock(mutex_);
    for (const auto& [stream, weak] : queues_) {
        if (const auto queue = weak.lock()) live.emplace_back(queue, queue->GetTimeline()->Now());
    }
    const bool whole_device = has_borrowed_;
    lock.unlock();

    if (whole_device) device_.Synchronize();
    for (const auto& [queue, tick] : live) whole_device ? queue->GetTimeline()->Complete(tick) : queue->Finish();
}

}  // namespace olc::detail

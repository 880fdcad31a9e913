#include "src/device/timeline.hpp"

namespace olc::detail {

void Timeline::Complete(Tick tick) {
    for (Tick known = completed_; known < tick && !completed_.compare_exchange_weak(known, tick);) {
    }
}

void Timeline::Fence(NativeStream stream) {
    if (device_.IsTiedToCapture(stream)) return;
    fence_wanted_ = false;
    const std::scoped_lock lock(mutex_);
    const Tick tick = now_;
    if (tick <= completed_ || (!fences_.empty() && fences_.back().tick == tick)) return;
    if (device_.IsIdle(stream)) {
        fences_.clear();
        return Complete(tick);
    }
    auto event = std::make_unique<DeviceEvent>(device_, true);
    device_.Record(event->Get(), stream);
    fences_.push_back({tick, std::move(event)});
}

void Timeline::Poll() {
    const std::scoped_lock lock(mutex_);
    for (; !fences_.empty(); fences_.pop_front()) {
        const auto& [tick, event] = fences_.front();
        if (tick > completed_ && !device_.HasPassed(event->Get())) return;
        Complete(tick);
    }
}

}  // namespace olc::detail

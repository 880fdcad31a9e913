#include <olc/event.hpp>

#include "src/runtime/handle_impl.hpp"

namespace olc {

struct Event::Impl {
    Impl(detail::QueueSet& queue_set, Timing timing)
        : queues(queue_set), device(queue_set.GetDevice()), timed(timing == Timing::On), event(device, timed) {}

    void Record(const std::shared_ptr<detail::Queue>& shared_queue) {
        detail::Queue& queue = *shared_queue;
        if (&queue.GetDevice() != &device)
            throw Error("an event can be recorded only on the device that it was made for");
        device.Record(event.Get(), queue.Native());
        queue.NoteWork();
        owned_queue = queue.IsOwned() ? shared_queue : nullptr;
        recorded = true;
    }

    void MakeWait(detail::Queue& queue) const {
        if (queue.GetDevice().Info().target.GetVendor() != device.Info().target.GetVendor()) {
            throw Error("a stream cannot wait for the other vendor's event");
        }
        if (!recorded) return;
        queue.GetDevice().MakeWait(queue.Native(), event.Get());
        queue.NoteWork();
    }

    detail::QueueSet& queues;
    detail::Device& device;
    const bool timed;
    /// HIP follows an event to its stream, so olc does not destroy that first.
    std::atomic<std::shared_ptr<detail::Queue>> owned_queue;
    const detail::DeviceEvent event;
    std::atomic<bool> recorded = false;
};

Event::Event(const Handle& handle, Timing timing)
    : impl_(std::make_unique<Impl>(handle.impl_->context.Queues(), timing)) {}
Event::Event(Event&&) noexcept = default;
Event& Event::operator=(Event&&) noexcept = default;
Event::~Event() = default;

void Event::Record(const Handle& handle) { impl_->Record(handle.impl_->CurrentQueue()); }
void Event::Record(Stream stream) { impl_->Record(impl_->queues.Borrow(stream)); }

void Event::MakeWait(const Handle& handle) const { impl_->MakeWait(*handle.impl_->CurrentQueue()); }
void Event::MakeWait(Stream stream) const { impl_->MakeWait(*impl_->queues.Borrow(stream)); }

bool Event::IsComplete() const { return !impl_->recorded || impl_->device.IsComplete(impl_->event.Get()); }

void Event::Synchronize() const {
    if (impl_->recorded) impl_->device.Synchronize(impl_->event.Get());
}

float Event::MillisecondsSince(const Event& start) const {
    for (const Event* event : {&start, this}) {
        if (!event->impl_->timed) throw Error("an event that was made without timing has no time");
        if (!event->impl_->recorded) throw Error("an event that was never recorded has no time");
        if (&event->impl_->device != &impl_->device) throw Error("the events of two devices have no common clock");
        event->Synchronize();
    }
    return impl_->device.Milliseconds(start.impl_->event.Get(), impl_->event.Get());
}

}  // namespace olc

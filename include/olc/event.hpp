#pragma once

#include <memory>

#include <olc/handle.hpp>

namespace olc {

/// A point in a stream's work. One that was never recorded counts as complete. Thread-safe.
class OLC_API Event {
public:
    /// An event without timing is cheaper to record and to wait for.
    enum class Timing { On, Off };

    /// For use on the streams of `handle`'s device.
    explicit Event(const Handle& handle, Timing timing = Timing::On);
    Event(Event&&) noexcept;
    Event& operator=(Event&&) noexcept;
    ~Event();

    /// Moves the event behind all that the stream has been given so far.
    void Record(const Handle& handle);
    void Record(Stream stream);
    /// Makes the stream's later work wait for the event. The host does not wait.
    void MakeWait(const Handle& handle) const;
    void MakeWait(Stream stream) const;

    bool IsComplete() const;
    void Synchronize() const;
    /// Waits for both. Throws if either has no timing or was never recorded.
    float MillisecondsSince(const Event& start) const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace olc

#pragma once

#include <functional>

#include "src/device/queue.hpp"
#include "src/memory/heap.hpp"

namespace olc::detail {

/// A heap of one kind of memory that grows from a device and keeps stream order. Thread-safe.
///
/// A freed block waits in the lane of its stream, which may take it again at once, since its work runs in order. It
/// becomes idle, for all to take, once that stream's timeline has passed it. So allocating and freeing queue nothing,
/// and only an allocation that finds no room looks at the streams' progress.
class Pool {
public:
    /// `trim_all` releases what is idle in each pool of the device, this one too. With `separate`, each allocation
    /// is a block of the driver's, of just its size, so that a checker sees where it ends.
    Pool(Device& device, MemoryKind kind, bool separate, std::function<void()> trim_all);

    void* Allocate(std::size_t bytes, Queue& queue);
    void Free(void* memory, Queue& queue);
    void Trim(std::size_t keep);
    void ReleaseCaptured(Queue& queue);
    PoolStatistics Statistics();
    void ResetPeaks();

private:
    struct Lane {
        std::shared_ptr<Timeline> timeline;
        FreeList blocks;
    };
    using Lock = std::unique_lock<std::mutex>;

    FreeList& LaneOf(Queue& queue);
    std::uintptr_t Take(std::size_t size, Queue& queue);
    std::uintptr_t FindRoom(std::size_t size, Queue& queue, Lock& lock);
    /// Makes idle all that the streams have passed. Drops the lanes of streams that are gone.
    void Collect();
    /// Drops the lock meanwhile.
    void WaitForDevice(Lock& lock);
    /// Gives idle arenas back until at most `keep` bytes are held. Drops the lock meanwhile.
    void Release(std::size_t keep, Lock& lock);
    bool Grow(std::size_t size);
    [[noreturn]] void ThrowOutOfMemory(std::size_t bytes) const;

    Device& device_;
    const MemoryKind kind_;
    const MemoryKind source_;  ///< what the device is asked for
    const bool separate_;
    const std::size_t alignment_;
    const std::function<void()> trim_all_;

    std::mutex mutex_;
    Heap heap_;
    std::vector<std::unique_ptr<Lane>> lanes_;
    /// What was freed on streams that are gone, whose end only a wait for the device shows. Its ticks count them.
    FreeList stranded_;
    Timeline::Tick strandings_ = 0;
    FreeList captured_;
    std::size_t peak_in_use_ = 0, peak_held_ = 0;
};

}  // namespace olc::detail

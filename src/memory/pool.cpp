#include "src/memory/pool.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

namespace olc::detail {
namespace {

/// The drivers map memory in pages of this size, so a smaller arena would save nothing.
constexpr std::size_t kPageSize = std::size_t{2} << 20;
constexpr auto kAnyTick = std::numeric_limits<Timeline::Tick>::max();

constexpr std::size_t AlignUp(std::size_t size, std::size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

MemoryKind SourceOf(MemoryKind kind, const DeviceInfo& device) {
    if (kind == MemoryKind::HostVisible && !device.host_reaches_memory) return MemoryKind::Pinned;
    return kind == MemoryKind::Zeroed ? MemoryKind::Device : kind;
}

const char* NameOf(MemoryKind kind) {
    constexpr std::array kNames{"device", "zeroed", "pinned", "host-visible"};
    return kNames[static_cast<std::size_t>(kind)];
}

}  // namespace

Pool::Pool(Device& device, MemoryKind kind, bool separate, std::function<void()> trim_all)
    : device_(device),
      kind_(kind),
      source_(SourceOf(kind, device.Info())),
      separate_(separate),
      alignment_(separate ? 1 : std::max(MemoryPool::kAlignment, device.Info().texture_alignment)),
      trim_all_(std::move(trim_all)),
      heap_(separate) {}

FreeList& Pool::LaneOf(Queue& queue) {
    for (const auto& lane : lanes_) {
        if (lane->timeline == queue.GetTimeline()) return lane->blocks;
    }
    if (queue.IsPerThread()) throw Error("a pool cannot keep order on the per-thread stream, which is many streams");
    Collect();  // keeps this search short
    lanes_.push_back(std::make_unique<Lane>());
    lanes_.back()->timeline = queue.GetTimeline();
    return lanes_.back()->blocks;
}

std::uintptr_t Pool::Take(std::size_t size, Queue& queue) {
    // The host is not in any stream's order, so memory that it can touch must be idle.
    FreeList& own = LaneOf(queue);
    return heap_.Allocate(size, source_ == MemoryKind::Device ? &own : nullptr);
}

void* Pool::Allocate(std::size_t bytes, Queue& queue) {
    if (bytes == 0) return nullptr;
    Lock lock(mutex_);
    if (bytes > std::numeric_limits<std::size_t>::max() / 2) ThrowOutOfMemory(bytes);
    const std::size_t size = AlignUp(bytes, alignment_);
    auto address = Take(size, queue);
    if (!address) address = FindRoom(size, queue, lock);
    if (!address) ThrowOutOfMemory(bytes);
    peak_in_use_ = std::max(peak_in_use_, heap_.InUse());
    lock.unlock();

    auto* memory = reinterpret_cast<void*>(address);
    if (kind_ != MemoryKind::Zeroed) return memory;
    try {
        const std::size_t width = size % 4 == 0 ? 4 : 1;
        device_.Fill(memory, 0, width, size / width, queue.Native());
        queue.NoteWork();
        return memory;
    } catch (const Error&) {
        Free(memory, queue);
        throw;
    }
}

std::uintptr_t Pool::FindRoom(std::size_t size, Queue& queue, Lock& lock) {
    const auto retry = [&] {
        const auto address = Take(size, queue);
        const bool joined = !address && source_ == MemoryKind::Device && heap_.JoinWithIdle(LaneOf(queue), size);
        return joined ? Take(size, queue) : address;
    };
    // Waiting or querying would break a capture.
    const bool may_wait = !queue.IsCapturing();
    if (may_wait && source_ != MemoryKind::Device) queue.GetTimeline()->Fence(queue.Native());
    Collect();
    // What other streams still hold should be idle by the next time that room runs out.
    for (const auto& lane : lanes_) {
        if (lane->timeline != queue.GetTimeline() && lane->blocks.Bytes() > 0) lane->timeline->AskForFence();
    }
    if (const auto address = retry()) return address;

    if (may_wait && stranded_.Bytes() >= std::max(size, heap_.Held() / 4)) {
        WaitForDevice(lock);
        if (const auto address = retry()) return address;
    }
    // Separate blocks seldom fit a later allocation, and would pile up.
    if (may_wait && separate_ && heap_.Held() - heap_.InUse() > MemoryPool::kArenaSize) {
        WaitForDevice(lock);
        Release(0, lock);
    }
    if (Grow(size)) return Take(size, queue);
    if (!may_wait) return 0;

    WaitForDevice(lock);
    if (const auto address = retry()) return address;
    lock.unlock();
    trim_all_();
    lock.lock();
    if (const auto address = retry()) return address;
    return Grow(size) ? Take(size, queue) : 0;
}

bool Pool::Grow(std::size_t size) {
    // Doubling keeps a small app small. Where the full step is not to be had, the bare need may be.
    const std::size_t need = separate_ ? size : AlignUp(size, kPageSize);
    std::size_t step = separate_ ? need : std::max(need, std::min(heap_.Held(), MemoryPool::kArenaSize));
    void* memory = device_.Allocate(source_, step);
    if (!memory && step > need) memory = device_.Allocate(source_, step = need);
    if (!memory) return false;
    heap_.AddArena({reinterpret_cast<std::uintptr_t>(memory), step});
    peak_held_ = std::max(peak_held_, heap_.Held());
    return true;
}

void Pool::Free(void* memory, Queue& queue) {
    if (!memory) return;
    // A graph uses its memory each time it runs, long after the free that was called while it was captured.
    const bool capturing = queue.IsCapturing();
    const auto tick = queue.Stamp();
    {
        const Lock lock(mutex_);
        if (!heap_.Free(reinterpret_cast<std::uintptr_t>(memory), capturing ? captured_ : LaneOf(queue), tick)) {
            throw Error(fmt::format("cannot free {}: it is free already, or the {} pool did not hand it out", memory,
                                    NameOf(kind_)));
        }
    }
    if (auto& timeline = *queue.GetTimeline(); timeline.WantsFence() && !capturing) timeline.Fence(queue.Native());
}

void Pool::Collect() {
    for (const auto& lane : lanes_) {
        lane->timeline->Poll();
        heap_.MakeIdle(lane->blocks, lane->timeline->Completed());
        if (lane->timeline->IsClosed()) heap_.Transfer(lane->blocks, stranded_, ++strandings_);
    }
    std::erase_if(lanes_, [](const auto& lane) { return lane->timeline->IsClosed() && lane->blocks.Bytes() == 0; });
}

void Pool::WaitForDevice(Lock& lock) {
    Collect();
    const auto strandings = strandings_;
    std::vector<std::pair<std::shared_ptr<Timeline>, Timeline::Tick>> ticks;
    for (const auto& lane : lanes_) {
        if (lane->blocks.Bytes() > 0) ticks.emplace_back(lane->timeline, lane->timeline->Now());
    }
    if (ticks.empty() && stranded_.Bytes() == 0) return;
    lock.unlock();
    device_.Drain();
    for (const auto& [timeline, tick] : ticks) timeline->Complete(tick);
    lock.lock();
    heap_.MakeIdle(stranded_, strandings);
    Collect();
}

void Pool::Trim(std::size_t keep) {
    Lock lock(mutex_);
    WaitForDevice(lock);
    Release(keep, lock);
}

void Pool::Release(std::size_t keep, Lock& lock) {
    const auto arenas = heap_.RemoveIdleArenas(keep);
    lock.unlock();
    for (const Arena& arena : arenas) device_.Free(source_, reinterpret_cast<void*>(arena.address));
    lock.lock();
}

void Pool::ReleaseCaptured(Queue& queue) {
    if (queue.IsCapturing()) throw Error("captured memory cannot be released during a capture");
    device_.Drain();
    const Lock lock(mutex_);
    heap_.MakeIdle(captured_, kAnyTick);
}

PoolStatistics Pool::Statistics() {
    const Lock lock(mutex_);
    return {heap_.InUse(), peak_in_use_, heap_.Held(), peak_held_, captured_.Bytes()};
}

void Pool::ResetPeaks() {
    const Lock lock(mutex_);
    peak_in_use_ = heap_.InUse();
    peak_held_ = heap_.Held();
}

void Pool::ThrowOutOfMemory(std::size_t bytes) const {
    const auto outside = source_ == MemoryKind::Pinned
                             ? "the host has no more to pin"
                             : fmt::format("{} are free on the device", device_.AvailableMemory());
    throw OutOfMemoryError(
        fmt::format("cannot allocate {} bytes of {} memory: {}, and {} in pieces of the {} that the pool holds", bytes,
                    NameOf(kind_), outside, heap_.Held() - heap_.InUse(), heap_.Held()));
}

}  // namespace olc::detail

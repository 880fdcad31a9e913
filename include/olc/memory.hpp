#pragma once

#include <cstddef>
#include <memory>

#include <olc/stream.hpp>

namespace olc {

namespace detail {
class Pool;
class Queue;
}  // namespace detail

enum class MemoryKind {
    Device,
    Zeroed,       ///< device memory that is zero each time it is handed out
    Pinned,       ///< host memory that kernels reach at the same address
    HostVisible,  ///< device memory that the host reaches; pinned where DeviceInfo::host_reaches_memory is false
};

/// In bytes, with each allocation rounded up to the alignment.
struct PoolStatistics {
    std::size_t in_use = 0, peak_in_use = 0;
    std::size_t held = 0, peak_held = 0;  ///< taken from the driver
    std::size_t captured = 0;             ///< freed during a stream capture and kept for the graph
};

/// One of a device's pools, which all its handles share, as seen from one stream. Cheap to copy and thread-safe.
///
/// Memory is ready for work on that stream when Allocate returns, and may be freed as soon as the last work on it has
/// been queued there. No other stream, and not the host, is given it before that work is done.
class OLC_API MemoryPool {
public:
    /// The least on any device. DeviceInfo::texture_alignment may raise it.
    static constexpr std::size_t kAlignment = 256;
    /// The most that a pool grows by, unless one allocation needs more.
    static constexpr std::size_t kArenaSize = std::size_t{256} << 20;

    /// Holds nothing until it is assigned to.
    MemoryPool() = default;

    /// Null for 0 bytes. Throws OutOfMemoryError.
    [[nodiscard]] void* Allocate(std::size_t bytes) const;
    /// Throws unless `memory` is null or in use from this pool.
    void Free(void* memory) const;

    /// Waits for the device, then gives wholly free arenas back until at most `keep` bytes are held.
    void Trim(std::size_t keep = 0) const;
    /// Lets the pool reuse what was freed during stream captures. Call it once those graphs will not run again.
    void ReleaseCaptured() const;
    PoolStatistics Statistics() const;
    void ResetPeaks() const;

    /// Queues a copy between any two of device, pinned and ordinary host memory.
    void Copy(void* to, const void* from, std::size_t bytes) const;
    /// Queues the writing of `count` copies of the `size` bytes at `value`.
    void Fill(void* to, const void* value, std::size_t size, std::size_t count) const;
    /// Waits for the stream.
    void Finish() const;

    /// The same pool as seen from another stream of the device.
    [[nodiscard]] MemoryPool On(Stream stream) const;
    Stream GetStream() const;

    /// Whether memory of the one may be freed through the other with no further ordering.
    bool operator==(const MemoryPool& other) const { return pool_ == other.pool_ && queue_ == other.queue_; }
    bool operator!=(const MemoryPool& other) const { return !(*this == other); }

private:
    friend class Handle;
    MemoryPool(detail::Pool& pool, std::shared_ptr<detail::Queue> queue) : pool_(&pool), queue_(std::move(queue)) {}
    void Require() const;

    detail::Pool* pool_ = nullptr;
    std::shared_ptr<detail::Queue> queue_;
};

namespace detail {
/// `count * size`, or OutOfMemoryError if that overflows.
OLC_API std::size_t ByteSize(std::size_t count, std::size_t size);
/// Throws unless [offset, offset + count) lies within `size` elements.
OLC_API void CheckRange(std::size_t offset, std::size_t count, std::size_t size);
/// For destructors: an error is printed, not thrown.
OLC_API void FreeQuietly(const MemoryPool& pool, void* memory) noexcept;
}  // namespace detail

}  // namespace olc

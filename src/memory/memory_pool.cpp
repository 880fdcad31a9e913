#include <fmt/core.h>

#include <olc/memory.hpp>

#include "src/memory/fill.hpp"
#include "src/memory/pool.hpp"
#include "support/logger.hpp"

namespace olc {

void MemoryPool::Require() const {
    if (!queue_) throw Error("this MemoryPool is empty; Handle::GetPool gives one that is not");
}

void* MemoryPool::Allocate(std::size_t bytes) const {
    Require();
    return pool_->Allocate(bytes, *queue_);
}

void MemoryPool::Free(void* memory) const {
    Require();
    pool_->Free(memory, *queue_);
}

void MemoryPool::Trim(std::size_t keep) const {
    Require();
    pool_->Trim(keep);
}

void MemoryPool::ReleaseCaptured() const {
    Require();
    pool_->ReleaseCaptured(*queue_);
}

PoolStatistics MemoryPool::Statistics() const {
    Require();
    return pool_->Statistics();
}

void MemoryPool::ResetPeaks() const {
    Require();
    pool_->ResetPeaks();
}

void MemoryPool::Copy(void* to, const void* from, std::size_t bytes) const {
    Require();
    if (bytes == 0) return;
    if (!to || !from) throw Error(fmt::format("cannot copy {} bytes {} a null pointer", bytes, to ? "from" : "to"));
    queue_->GetDevice().Copy(to, from, bytes, queue_->Native());
    queue_->NoteWork();
}

void MemoryPool::Fill(void* to, const void* value, std::size_t size, std::size_t count) const {
    Require();
    if (count == 0) return;
    if (!to || !value) throw Error("cannot fill with, or through, a null pointer");
    detail::FillPattern(queue_->GetDevice(), queue_->Native(), static_cast<char*>(to),
                        {static_cast<const char*>(value), size}, count);
    queue_->NoteWork();
}

void MemoryPool::Finish() const {
    Require();
    queue_->Finish();
}

MemoryPool MemoryPool::On(Stream stream) const {
    Require();
    return {*pool_, queue_->Siblings().Borrow(stream)};
}

Stream MemoryPool::GetStream() const {
    Require();
    return queue_->Expose();
}

namespace detail {

std::size_t ByteSize(std::size_t count, std::size_t size) {
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        throw OutOfMemoryError(fmt::format("{} values of {} bytes are more than can be addressed", count, size));
    }
    return bytes;
}

void CheckRange(std::size_t offset, std::size_t count, std::size_t size) {
    if (offset > size || count > size - offset) {
        throw Error(fmt::format("{} values from index {} do not fit in a buffer of {}", count, offset, size));
    }
}

void FreeQuietly(const MemoryPool& pool, void* memory) noexcept {
    try {
        if (memory && DriversAreAlive()) pool.Free(memory);
    } catch (const std::exception& error) {
        Logger().Write(LogLevel::Warning, "{}", error.what());
    }
}

}  // namespace detail
}  // namespace olc

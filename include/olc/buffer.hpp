#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include <olc/handle.hpp>

namespace olc {

/// An array that owns its memory. It is allocated, copied, filled and freed in the order of one stream: that of its
/// handle when it was made. A borrowed stream must outlive it; the handle need not.
template <class Value>
class Buffer {
    static_assert(std::is_trivially_copyable_v<Value> && alignof(Value) <= MemoryPool::kAlignment);

public:
    Buffer() = default;
    /// The values are unspecified, unless the kind is Zeroed.
    Buffer(MemoryPool pool, std::size_t count)
        : pool_(std::move(pool)),
          data_(static_cast<Value*>(pool_.Allocate(detail::ByteSize(count, sizeof(Value))))),
          size_(count) {}
    Buffer(const Handle& handle, std::size_t count, MemoryKind kind = MemoryKind::Device)
        : Buffer(handle.GetPool(kind), count) {}
    /// Waits for the copy, so that `values` may be changed or destroyed afterwards.
    Buffer(const Handle& handle, const std::vector<Value>& values, MemoryKind kind = MemoryKind::Device)
        : Buffer(handle, values.size(), kind) {
        CopyFrom(values.data(), size_);
        pool_.Finish();
    }

    Buffer(Buffer&& other) noexcept { Swap(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        Buffer(std::move(other)).Swap(*this);
        return *this;
    }
    ~Buffer() { detail::FreeQuietly(pool_, data_); }

    Value* Data() { return data_; }
    const Value* Data() const { return data_; }
    std::size_t Size() const { return size_; }
    std::size_t Bytes() const { return size_ * sizeof(Value); }

    /// These are asynchronous. The other side may be device, pinned or ordinary host memory.
    void CopyFrom(const Value* from, std::size_t count, std::size_t offset = 0) {
        detail::CheckRange(offset, count, size_);
        if (count > 0) pool_.Copy(data_ + offset, from, count * sizeof(Value));
    }
    void CopyFrom(const Buffer& from) { CopyFrom(from.data_, from.size_); }
    void CopyTo(Value* to, std::size_t count, std::size_t offset = 0) const {
        detail::CheckRange(offset, count, size_);
        if (count > 0) pool_.Copy(to, data_ + offset, count * sizeof(Value));
    }
    void Fill(const Value& value) {
        if (size_ > 0) pool_.Fill(data_, &value, sizeof(Value), size_);
    }

    /// Waits for the stream.
    std::vector<Value> ToVector() const {
        std::vector<Value> values(size_);
        CopyTo(values.data(), size_);
        if (size_ > 0) pool_.Finish();
        return values;
    }

private:
    void Swap(Buffer& other) noexcept {
        std::swap(pool_, other.pool_);
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
    }

    MemoryPool pool_;
    Value* data_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace olc

#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>

#include <olc/target.hpp>

// What hipStream_t and cudaStream_t point to. Naming them spares this header the vendors' own.
struct ihipStream_t;
struct CUstream_st;

namespace olc {

/// A hipStream_t or cudaStream_t, converting to and from either. It owns nothing.
class Stream {
    template <class Native>
    using IfNative = std::enable_if_t<std::is_same_v<Native, ihipStream_t> || std::is_same_v<Native, CUstream_st>, int>;

public:
    /// The default stream.
    Stream(std::nullptr_t = nullptr) {}
    template <class Native, IfNative<Native> = 0>
    Stream(Native* native) : Stream(native, std::is_same_v<Native, ihipStream_t> ? Vendor::Amd : Vendor::Nvidia) {}
    Stream(void* native, Vendor vendor) : native_(native), vendor_(vendor) {}

    template <class Native, IfNative<Native> = 0>
    operator Native*() const {
        return static_cast<Native*>(native_);
    }
    /// Whether it is any but the default stream.
    explicit operator bool() const { return native_ != nullptr; }
    void* Get() const { return native_; }
    /// Empty for a bare nullptr.
    std::optional<Vendor> GetVendor() const { return vendor_; }

    friend bool operator==(Stream one, Stream other) { return one.native_ == other.native_; }
    friend bool operator!=(Stream one, Stream other) { return one.native_ != other.native_; }
    // Beside a vendor's stream either side could convert, so these settle which does.
    template <class Native, IfNative<Native> = 0>
    friend bool operator==(Stream one, Native* other) {
        return one.native_ == other;
    }
    template <class Native, IfNative<Native> = 0>
    friend bool operator==(Native* one, Stream other) {
        return one == other.native_;
    }
    template <class Native, IfNative<Native> = 0>
    friend bool operator!=(Stream one, Native* other) {
        return one.native_ != other;
    }
    template <class Native, IfNative<Native> = 0>
    friend bool operator!=(Native* one, Stream other) {
        return one != other.native_;
    }

private:
    void* native_ = nullptr;
    std::optional<Vendor> vendor_;
};

}  // namespace olc

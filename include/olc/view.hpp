#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <vector>

#include <olc/export.hpp>

// Both vendors' half type. Naming it spares this header their own.
struct __half;

namespace olc::ops {

inline constexpr std::size_t kMaxRank = 8;
inline constexpr std::size_t kMaxElementSize = 1024;

/// The bits of an IEEE half, for host code that does not include a vendor's __half.
struct Half {
    std::uint16_t bits;
};

/// Elements of type Other can be copied, but not computed with.
enum class Type : std::uint8_t { Half, Float, Double, Other };

struct Element {
    Type type;
    std::size_t size;

    template <class Value>
    static constexpr Element Of() {
        using Plain = std::remove_cv_t<Value>;
        static_assert(sizeof(Plain) <= kMaxElementSize);
        if (std::is_same_v<Plain, Half> || std::is_same_v<Plain, __half>) return {Type::Half, 2};
        if (std::is_same_v<Plain, float>) return {Type::Float, 4};
        return {std::is_same_v<Plain, double> ? Type::Double : Type::Other, sizeof(Plain)};
    }
};

/// A number for each dimension, written in braces or as a vector. Throws if there are more than kMaxRank.
class OLC_API Sizes {
public:
    Sizes() = default;
    Sizes(std::initializer_list<std::int64_t> values) : Sizes(values.begin(), values.size()) {}
    Sizes(const std::vector<std::int64_t>& values) : Sizes(values.data(), values.size()) {}
    Sizes(const std::int64_t* values, std::size_t count) : size_(count) {
        if (count > kMaxRank) RefuseRank(count);
        for (std::size_t dimension = 0; dimension < count; ++dimension) values_[dimension] = values[dimension];
    }

    std::size_t size() const { return size_; }
    std::int64_t operator[](std::size_t dimension) const { return values_[dimension]; }
    std::int64_t& operator[](std::size_t dimension) { return values_[dimension]; }
    const std::int64_t* begin() const { return values_.data(); }
    const std::int64_t* end() const { return values_.data() + size_; }

private:
    [[noreturn]] static void RefuseRank(std::size_t rank);

    std::array<std::int64_t, kMaxRank> values_{};
    std::size_t size_ = 0;
};

/// Where a tensor's elements lie. Strides are in elements; they may be negative, and in an input zero.
class OLC_API Layout {
public:
    /// Dense, with the last dimension fastest. No extents give one element.
    explicit Layout(const Sizes& extents);
    /// Throws if the two differ in length, an extent is negative, or the tensor holds or spans over 2^48 elements.
    Layout(const Sizes& extents, const Sizes& strides);
    /// Throws if the leading dimension is less than `rows`.
    static Layout ColumnMajor(std::int64_t rows, std::int64_t columns, std::int64_t leading_dimension);

    /// The same elements, with dimension i of the result being dimension order[i] of this one.
    Layout Permuted(const Sizes& order) const;

    std::size_t Rank() const { return extents_.size(); }
    const Sizes& Extents() const { return extents_; }
    const Sizes& Strides() const { return strides_; }
    std::int64_t Count() const { return count_; }

private:
    Sizes extents_, strides_;
    std::int64_t count_ = 1;
};

/// Memory that the device can reach, seen as a tensor. It owns nothing.
struct ConstView {
    ConstView(const void* first, Element kind, const Layout& places) : data(first), element(kind), layout(places) {}
    ConstView(const void* first, Element kind, const Sizes& extents, const Sizes& strides)
        : data(first), element(kind), layout(extents, strides) {}

    ConstView Permuted(const Sizes& order) const { return {data, element, layout.Permuted(order)}; }

    const void* data;  ///< the element whose indices are all zero
    Element element;
    Layout layout;
};

/// One that may be written to.
struct View : ConstView {
    View(void* first, Element kind, const Layout& places) : ConstView(first, kind, places) {}
    View(void* first, Element kind, const Sizes& extents, const Sizes& strides)
        : ConstView(first, kind, extents, strides) {}

    void* Data() const { return const_cast<void*>(data); }
    View Permuted(const Sizes& order) const { return {Data(), element, layout.Permuted(order)}; }
};

template <class Value>
using ViewOf = std::conditional_t<std::is_const_v<Value>, ConstView, View>;

template <class Value>
ViewOf<Value> Tensor(Value* data, const Sizes& extents) {
    return {data, Element::Of<Value>(), Layout(extents)};
}

template <class Value>
ViewOf<Value> Tensor(Value* data, const Sizes& extents, const Sizes& strides) {
    return {data, Element::Of<Value>(), extents, strides};
}

template <class Value>
ViewOf<Value> Vector(Value* data, std::size_t size, std::int64_t stride = 1) {
    return Tensor(data, {static_cast<std::int64_t>(size)}, {stride});
}

/// Column-major, as BLAS has it.
template <class Value>
ViewOf<Value> Matrix(Value* data, std::int64_t rows, std::int64_t columns, std::int64_t leading_dimension) {
    return {data, Element::Of<Value>(), Layout::ColumnMajor(rows, columns, leading_dimension)};
}

}  // namespace olc::ops

#include <algorithm>
#include <bitset>

#include <fmt/format.h>

#include <olc/error.hpp>
#include <olc/view.hpp>

namespace olc::ops {
namespace {

// With kMaxElementSize, this keeps each size in bytes and each product of a stride and its extent within 64 bits.
constexpr std::int64_t kMaxElements = std::int64_t{1} << 48;

/// Stops just above the limit instead of overflowing.
std::int64_t CappedProduct(std::int64_t one, std::int64_t other) {
    std::int64_t product = 0;
    const bool overflowed = __builtin_mul_overflow(one, other, &product);
    return overflowed || product > kMaxElements || product < -kMaxElements ? kMaxElements + 1 : product;
}

Sizes DenseStrides(const Sizes& extents) {
    Sizes strides = extents;
    std::int64_t stride = 1;
    for (std::size_t dimension = extents.size(); dimension-- > 0;) {
        strides[dimension] = stride;
        stride = CappedProduct(stride, extents[dimension]);
    }
    return strides;
}

}  // namespace

void Sizes::RefuseRank(std::size_t rank) {
    throw Error(fmt::format("a tensor has at most {} dimensions, not {}", kMaxRank, rank));
}

Layout::Layout(const Sizes& extents) : Layout(extents, DenseStrides(extents)) {}

Layout::Layout(const Sizes& extents, const Sizes& strides) : extents_(extents), strides_(strides) {
    if (extents.size() != strides.size()) {
        throw Error(fmt::format("a tensor has {} extents but {} strides", extents.size(), strides.size()));
    }
    std::int64_t span = 0;
    for (std::size_t dimension = 0; dimension < Rank(); ++dimension) {
        if (extents[dimension] < 0) throw Error(fmt::format("a negative extent in [{}]", fmt::join(extents, ", ")));
        count_ = CappedProduct(count_, extents[dimension]);
        span += std::abs(CappedProduct(extents[dimension] - 1, strides[dimension]));
    }
    if (count_ > 0 && std::max(count_, span) > kMaxElements) {
        throw Error(fmt::format("a tensor of extents [{}] and strides [{}] is over the limit of 2^48 elements",
                                fmt::join(extents, ", "), fmt::join(strides, ", ")));
    }
}

Layout Layout::ColumnMajor(std::int64_t rows, std::int64_t columns, std::int64_t leading_dimension) {
    if (leading_dimension < rows) {
        throw Error(fmt::format("the leading dimension {} is less than the {} rows", leading_dimension, rows));
    }
    return {{rows, columns}, {1, leading_dimension}};
}

Layout Layout::Permuted(const Sizes& order) const {
    Layout permuted = *this;
    std::bitset<kMaxRank> taken;
    for (std::size_t dimension = 0; dimension < order.size(); ++dimension) {
        const auto source = static_cast<std::size_t>(order[dimension]);
        if (source >= Rank()) break;
        taken.set(source);
        permuted.extents_[dimension] = extents_[source];
        permuted.strides_[dimension] = strides_[source];
    }
    if (order.size() != Rank() || taken.count() != Rank()) {
        throw Error(fmt::format("[{}] is not a permutation of {} dimensions", fmt::join(order, ", "), Rank()));
    }
    return permuted;
}

}  // namespace olc::ops

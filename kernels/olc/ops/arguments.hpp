#pragma once

/// What the host passes to the operations' kernels. Both sides compile this file.
namespace olc::kernels {

inline constexpr int block_size = 256;
inline constexpr int max_operands = 3;
inline constexpr int max_scalars = 4;

/// Division by `value` as (high half of n * multiplier + n) >> shift, for n below half the index type's range.
struct divisor {
    unsigned long long value, multiplier;
    unsigned shift;
};

struct axis {
    divisor extent;
    long long stride[max_operands];  ///< in elements
};

/// Numbers the points of a shape from 0 to count, first axis fastest. The host passes only the axes that are used.
template <int Rank>
struct walk {
    unsigned long long count;
    axis axes[Rank];
};

/// An axis that is cut into pieces.
struct cut {
    axis boxes;  ///< the number of pieces, with the strides of one element
    long long length, last_start;
};

struct operands {
    void* data[max_operands];
    /// Elements after the last whole packet. Only a contiguous walk has any.
    unsigned tail;
};

struct scalars {
    double values[max_scalars];
};

}  // namespace olc::kernels

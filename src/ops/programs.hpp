#pragma once

#include <string>
#include <string_view>

#include <olc/entrywise.hpp>
#include <olc/reduce.hpp>

#include "kernels/olc/ops/arguments.hpp"

/// The classes of shapes that kernels are specialised on, and the program for each. No class holds a size.
namespace olc::ops {

/// HIP takes fewer than 2^32 work-items in a dimension.
inline constexpr std::size_t kMaxBlocks = (std::size_t{1} << 31) / kernels::block_size;

struct SweepClass {
    Type type;
    std::uint8_t bytes, operands, rank, width;
    bool aligned;
    std::uint8_t index_bits;
};

/// A program with one kernel.
struct KernelSource {
    std::string program, kernel, params;
};

/// 16 bytes of each operand for a thread. Measured: with less the bus idles, and with more the rate drops again.
unsigned StreamingUnroll(const SweepClass& sweep);
/// More, since a reduction has few blocks.
inline constexpr unsigned kReductionUnroll = 4;

struct EntrywiseClass {
    SweepClass sweep;
    std::uint8_t scalars;
    KernelSource Source(const Operator& op) const;
};

struct ReduceClass {
    SweepClass sweep;
    Reduction reduction;
    KernelSource Source() const;
};

struct CopyClass {
    SweepClass sweep;
    KernelSource Source() const;
};

struct TransposeClass {
    struct Side {
        std::uint8_t length, width;
    };

    std::uint8_t bytes, index_bits;
    Side read, write;
    std::uint8_t batch_rank;
    KernelSource Source() const;
};

struct PermuteClass {
    std::uint8_t bytes, index_bits, box_rank, batch_rank;
    /// The elements of a box for each thread, which bound both its registers and the shared memory.
    int Steps() const { return bytes == 16 ? 4 : 8; }
    KernelSource Source() const;
};

struct Part2Class {
    SweepClass sweep;
    KernelSource Source() const;
};

struct UpdateXClass {
    Type type;
    std::uint8_t Width() const { return type == Type::Float ? 4 : 2; }
    KernelSource Source() const;
};

/// The kernel of a class, with `blocks` blocks. It is filed in the handle under `family` and the class's bytes, so that
/// options are spelled out only the first time. `family` must tell apart all values of `extra`.
template <class Class, class... Extra>
KernelInvoke KernelFor(const Handle& handle, std::string_view family, const Class& kernel_class, std::size_t blocks,
                       const Extra&... extra) {
    static_assert(std::has_unique_object_representations_v<Class>);
    const std::string_view key(reinterpret_cast<const char*>(&kernel_class), sizeof(Class));
    if (!handle.HasKernel(family, key)) {
        const KernelSource source = kernel_class.Source(extra...);
        handle.AddKernel(family, key, source.program, source.kernel, kernels::block_size, kernels::block_size,
                         source.params);
    }
    return handle.GetKernel(family, key).WithBlocks(kernels::block_size, blocks);
}

}  // namespace olc::ops

// Copies large matrices through a tile in shared memory, so that the reads and the writes both run along memory.
// Operand 0 is the output and operand 1 the input.
//
// OLC_BYTES, OLC_INDEX_BITS  the size of an element and of an index
// OLC_READ, OLC_WRITE        the arguments of side<> for the axis that is fastest in the input, and in the output
// OLC_BATCH_RANK             the number of other axes
#include <olc/ops/packet.hpp>
#include <olc/ops/walk.hpp>

namespace olc::kernels {

using T = word<OLC_BYTES>;
using arithmetic = indexing<OLC_INDEX_BITS>;
using index = arithmetic::index;
using offset = arithmetic::offset;

/// The part of an axis that one tile covers, with threads along it taking packets of Width elements.
template <unsigned Length, unsigned Width>
struct side {
    static constexpr unsigned length = Length, width = Width, lanes = Length / Width, rows = block_size / lanes;

    __device__ side(const cut& axis, index& tile_number)
        : cut_(axis), start_(divide<arithmetic>(tile_number, axis.boxes.extent) * Length) {}

    __device__ static unsigned along() { return threadIdx.x % lanes * Width; }
    __device__ static unsigned across(unsigned step) { return threadIdx.x / lanes + step * rows; }
    __device__ bool has(unsigned place) const { return start_ + place < index(cut_.last_start + cut_.length); }
    __device__ offset at(int operand, unsigned place) const {
        return offset(start_ + place) * offset(cut_.boxes.stride[operand]);
    }

private:
    const cut& cut_;
    index start_;
};

using reading = side<OLC_READ>;
using writing = side<OLC_WRITE>;

// A bank is 4 bytes wide; padding each row by one spreads a column over all of them.
constexpr unsigned padding = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
using tile_type = T[writing::length][reading::length + padding];

__device__ __forceinline__ void read_tile(tile_type& tile, const T* __restrict__ input, reading fast, writing slow) {
    constexpr unsigned steps = writing::length / reading::rows;
    const unsigned column = reading::along();
    if (!fast.has(column)) return;
    input += fast.at(1, column);
    packet<T, reading::width> packets[steps] = {};
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
        if (slow.has(reading::across(step))) packets[step].load(input + slow.at(1, reading::across(step)));
    }
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) packets[step].store<false>(&tile[reading::across(step)][column]);
}

__device__ __forceinline__ void write_tile(const tile_type& tile, T* __restrict__ output, writing fast, reading slow) {
    const unsigned row = writing::along();
    if (!fast.has(row)) return;
    output += fast.at(0, row);
#pragma unroll
    for (unsigned step = 0; step < reading::length / writing::rows; ++step) {
        const unsigned column = writing::across(step);
        packet<T, writing::width> gathered;
#pragma unroll
        for (unsigned lane = 0; lane < writing::width; ++lane) gathered.values[lane] = tile[row + lane][column];
        if (slow.has(column)) gathered.store(output + slow.at(0, column));
    }
}

extern "C" __global__ void __launch_bounds__(block_size)
    olc_transpose(T* __restrict__ output, const T* __restrict__ input, cut write_axis, cut read_axis,
                  walk<OLC_BATCH_RANK> batches) {
    alignas(16) __shared__ tile_type tile;
    // Neighbours in the output run together, so the cache can join the halves of a line that two tiles share.
    index number = blockIdx.x;
    const writing written(write_axis, number);
    const reading read(read_axis, number);
    const auto batch = locate<arithmetic>(batches, number);

    read_tile(tile, input + batch[1], read, written);
    __syncthreads();
    write_tile(tile, output + batch[0], written, read);
}

}  // namespace olc::kernels

// Copies boxes of any shape through shared memory: in with the threads in the input's order, out in the output's.
// Finding a thread's places in the box takes many divisions, so a block does that once and then copies many boxes.
//
// OLC_BYTES, OLC_INDEX_BITS     the size of an element and of an index
// OLC_STEPS                     how many elements of a box a thread takes
// OLC_BOX_RANK, OLC_BATCH_RANK  the ranks of the walks
#include <olc/ops/packet.hpp>
#include <olc/ops/walk.hpp>

namespace olc::kernels {

using T = word<OLC_BYTES>;
using arithmetic = indexing<OLC_INDEX_BITS>;
using index = arithmetic::index;
using offset = arithmetic::offset;
constexpr int steps = OLC_STEPS;

/// One thread's elements of each box.
struct share {
    offset input[steps], output[steps];
    unsigned slots[steps];  ///< in shared memory: the one written in the low half, the one read in the high
    unsigned volume;

    __device__ bool has(int step) const { return threadIdx.x + step * block_size < volume; }
};

/// Moves `corner` to a box's place along one axis. The last box is moved back to end with the axis, so that it
/// overlaps its neighbour and no element needs a bounds check.
__device__ __forceinline__ void advance(array<offset, 2>& corner, index& number, const cut& along) {
    const index start = divide<arithmetic>(number, along.boxes.extent) * index(along.length);
    const offset position = start < index(along.last_start) ? start : index(along.last_start);
    corner[0] += position * offset(along.boxes.stride[0]);
    corner[1] += position * offset(along.boxes.stride[1]);
}

extern "C" __global__ void __launch_bounds__(block_size)
    olc_permute(T* __restrict__ output, const T* __restrict__ input, walk<OLC_BOX_RANK> reading,
                walk<OLC_BOX_RANK> writing, cut first_cut, cut second_cut, walk<OLC_BATCH_RANK> batches,
                unsigned long long boxes) {
    // Padding adds at most one slot to each two.
    __shared__ T box[steps * block_size * 3 / 2];
    share mine;
    mine.volume = reading.count;
#pragma unroll
    for (int step = 0; step < steps; ++step) {
        const unsigned point = mine.has(step) ? threadIdx.x + step * block_size : 0;
        const auto from = locate<arithmetic>(reading, point), to = locate<arithmetic>(writing, point);
        mine.input[step] = from[1];
        mine.output[step] = to[0];
        mine.slots[step] = unsigned(from[2]) | unsigned(to[2]) << 16;
    }

    T values[steps];
    const auto fetch = [&](index number) {
        array<offset, 2> corner = {};
        advance(corner, number, first_cut);
        advance(corner, number, second_cut);
        const auto batch = locate<arithmetic>(batches, number);
#pragma unroll
        for (int step = 0; step < steps; ++step) values[step] = input[batch[1] + corner[1] + mine.input[step]];
        return batch[0] + corner[0];
    };

    offset next = fetch(blockIdx.x);
    for (index number = blockIdx.x; number < index(boxes); number += gridDim.x) {
        const offset destination = next;
#pragma unroll
        for (int step = 0; step < steps; ++step) {
            if (mine.has(step)) box[mine.slots[step] & 0xffff] = values[step];
        }
        __syncthreads();
        // The next box is on its way while this one is stored.
        if (number + gridDim.x < index(boxes)) next = fetch(number + gridDim.x);
#pragma unroll
        for (int step = 0; step < steps; ++step) {
            const T value = box[mine.slots[step] >> 16];
            if (mine.has(step)) output[destination + mine.output[step]] = value;
        }
        __syncthreads();
    }
}

}  // namespace olc::kernels

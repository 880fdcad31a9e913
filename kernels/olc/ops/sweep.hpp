#pragma once

#include <olc/ops/packet.hpp>
#include <olc/ops/walk.hpp>

/// The loop behind entrywise operations, plain copies and reductions.
namespace olc::kernels {

/// What happens to operand 0. The others are only read.
enum class access { read, write, update };

/// A class of shapes. The walk's points are packets of Width elements, and a thread takes Unroll of them at a time.
template <class T, int Operands, int Rank, int Width, int Unroll, bool Aligned, int IndexBits>
struct sweep {
    using element = T;
    using shape = walk<Rank>;
    using index = typename indexing<IndexBits>::index;
    using offsets = array<typename indexing<IndexBits>::offset, max_operands>;
    static constexpr int operand_count = Operands;

    /// Calls visit(array<T, Operands>&) for each element, in an order that depends only on the shape and the grid.
    template <access First, class Visit>
    __device__ __forceinline__ static void run(const operands& memory, const shape& points, Visit visit) {
        constexpr index tile = block_size * Unroll;
        const index count = points.count;
        for (index first = blockIdx.x * tile + threadIdx.x; first < count; first += gridDim.x * tile) {
            if (first + (tile - block_size) < count) {
                // All loads go out before the first result is needed: that is what fills the memory bus.
                item<First, Width> items[Unroll];
#pragma unroll
                for (int step = 0; step < Unroll; ++step)
                    items[step].load(memory, at(points, first + step * block_size));
#pragma unroll
                for (int step = 0; step < Unroll; ++step) items[step].finish(visit);
            } else {
#pragma unroll 1
                for (index point = first; point < count; point += block_size) {
                    visit_one<First, Width>(memory, at(points, point), visit);
                }
            }
        }
        if constexpr (contiguous) {
            if (blockIdx.x == 0 && threadIdx.x < memory.tail) {
                visit_one<First, 1>(memory, same_for_all(count * Width + threadIdx.x), visit);
            }
        }
    }

private:
    static constexpr bool contiguous = Rank == 1 && Width > 1;

    template <access First, int Lanes>
    struct item {
        packet<T, Lanes> packets[Operands];
        T* first_operand;

        __device__ __forceinline__ void load(const operands& memory, const offsets& where) {
            first_operand = static_cast<T*>(memory.data[0]) + where[0];
#pragma unroll
            for (int operand = First == access::write; operand < Operands; ++operand) {
                packets[operand].template load<Aligned>(static_cast<const T*>(memory.data[operand]) + where[operand]);
            }
        }

        template <class Visit>
        __device__ __forceinline__ void finish(Visit& visit) {
#pragma unroll
            for (int lane = 0; lane < Lanes; ++lane) {
                array<T, Operands> values;
#pragma unroll
                for (int operand = First == access::write; operand < Operands; ++operand) {
                    values[operand] = packets[operand].values[lane];
                }
                visit(values);
                packets[0].values[lane] = values[0];
            }
            if constexpr (First != access::read) packets[0].template store<Aligned>(first_operand);
        }
    };

    template <access First, int Lanes, class Visit>
    __device__ __forceinline__ static void visit_one(const operands& memory, const offsets& where, Visit& visit) {
        item<First, Lanes> only;
        only.load(memory, where);
        only.finish(visit);
    }

    __device__ __forceinline__ static offsets same_for_all(index element_number) {
        offsets where;
#pragma unroll
        for (auto& offset : where.values) offset = element_number;
        return where;
    }

    __device__ __forceinline__ static offsets at(const shape& points, index point) {
        return contiguous ? same_for_all(point * Width) : locate<indexing<IndexBits>>(points, point);
    }
};

}  // namespace olc::kernels

// One source for both vendors, in HIP's names and in CUDA's.
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cooperative_groups.h>
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>
#include <hip/hip_vector_types.h>

extern "C" __global__ void numbers(const float* in, float* out) {
    const __hip_bfloat16 one = __float2bfloat16(in[0]);
    const __nv_bfloat16 two = __float2bfloat16(in[1]);
    out[0] = __bfloat162float(__hfma(one, two, one + two * two));
    out[1] = __high2float(__hadd2(__float22bfloat162_rn(make_float2(in[2], in[3])), __bfloat162bfloat162(one)));
    out[2] = __bfloat162float(__float2bfloat16(in[0] + 0.01171875f)) + __hlt(one, two);
    out[3] = hip_bfloat16(in[2]) * hip_bfloat16(in[3]);
    const hipFloatComplex z = hipCmulf(make_hipFloatComplex(in[0], in[1]), make_cuFloatComplex(in[2], in[3]));
    out[4] = cuCrealf(z) + hipCimagf(hipConjf(z)) + hipCreal(cuCadd(make_hipDoubleComplex(1, 2), make_cuDoubleComplex(3, 4)));
    out[5] = make_float4(in[0], in[1], in[2], in[3]).w + make_uint2(1, 2).y;
    out[6] = __bfloat162float(hsqrt(__float2bfloat16_rn(in[3])) + __high2bfloat16(__floats2bfloat162_rn(in[0], in[2])));
    if (in[0] < 0) __trap();
}

// For a block of 32 threads.
extern "C" __global__ void lanes(int* out) {
    const int lane = threadIdx.x;
    int* mine = out + 8 * lane;
    mine[0] = __shfl(lane, 3, 32) + __shfl_sync(0xffffffff, lane, 4, 32);
    mine[1] = __shfl_xor(lane, 1) + __shfl_xor_sync(__activemask(), lane, 2);
    mine[2] = __shfl_down(lane, 1, 32) + __shfl_up_sync(0xffffffff, lane, 1, 32);
    mine[3] = __ballot(lane < 3) + __ballot_sync(0xffffffff, lane == 4);
    mine[4] = __any(lane == 5) + 2 * __all(lane == 5) + 4 * __any_sync(0xffffffff, lane > 40) + 8 * __all_sync(0xffffffff, lane < 32);
    __syncwarp();
    const auto block = cooperative_groups::this_thread_block();
    block.sync();
    const auto tile = cooperative_groups::tiled_partition<4>(block);
    mine[5] = block.thread_rank() + block.size();
    mine[6] = tile.shfl(lane, 0) + tile.thread_rank();
    mine[7] = __half2float(__shfl_xor_sync(0xffffffff, __float2half(lane), 1)) +
              __high2float(__shfl_xor_sync(0xffffffff, __floats2bfloat162_rn(0, lane), 2)) + __shfl_sync(0xffffffff, 1.0 * lane, 5);
}

// A small kernel that needs no header, so that NVRTC and CuPy take it as it is. Each VARIANT is another binary.
extern "C" __global__ void variant(float* out, const float* in, unsigned long long count) {
    __shared__ float partial[256];
    float sum = 0;
    for (unsigned long long i = blockIdx.x * 256ull + threadIdx.x; i < count; i += gridDim.x * 256ull) {
        sum += in[i] * VARIANT + sqrtf(in[i]);
    }
    if (count == 0) return;
    partial[threadIdx.x] = sum;
    for (int half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0) atomicAdd(out, partial[0]);
}

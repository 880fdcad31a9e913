#include "factor.h"

template <class Value>
__global__ void scale(Value* x) {
    x[blockIdx.x * BLOCK + threadIdx.x] *= kFactor;
}

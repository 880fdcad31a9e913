#pragma once
#include <hip/hip_runtime.h>

template <int = 0>
__device__ void(__trap)() {
    __builtin_trap();
}

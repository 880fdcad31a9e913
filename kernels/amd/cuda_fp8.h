#pragma once
#include <hip/hip_fp8.h>

// CUDA's formats are the OCP ones, which HIP has from ROCm 6.3.
typedef __hip_fp8_e4m3 __nv_fp8_e4m3;
typedef __hip_fp8_e5m2 __nv_fp8_e5m2;

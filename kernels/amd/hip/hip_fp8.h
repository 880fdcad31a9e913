#pragma once
#include <hip/hip_bf16.h>

#if __has_include(<hip/amd_detail/amd_hip_fp8.h>)
#include <hip/amd_detail/amd_hip_fp8.h>
#else
#error "fp8 needs the headers of ROCm 6.2 or later, which are not installed beside this hipRTC"
#endif

#pragma once
#include <hip/hip_bf16.h>

#if __has_include(<hip/amd_detail/amd_hip_fp8.h>)
// It makes host functions of the formats that this chip lacks, and under hipRTC their bodies would not compile.
#pragma push_macro("__host__")
#undef __host__
#define __host__ __attribute__((device, unavailable("this chip does not have that fp8 format")))
#pragma clang system_header
#include <hip/amd_detail/amd_hip_fp8.h>
#pragma pop_macro("__host__")
#else
#error "fp8 needs the headers of ROCm 6.2 or later, which are not installed beside this hipRTC"
#endif

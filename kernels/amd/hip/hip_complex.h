#pragma once
#include <hip/hip_runtime.h>

// Built into later releases. Before those it is the toolkit's, less what the built-in header has already.
#ifndef HIP_INCLUDE_HIP_AMD_DETAIL_HIP_COMPLEX_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H
#include <hip/amd_detail/amd_hip_complex.h>
#endif

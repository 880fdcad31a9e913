#pragma once
#include <hip/hip_runtime.h>

// Built into later releases. Before those it is the toolkit's, less what the built-in header has already.
#ifndef HIP_INCLUDE_HIP_AMD_DETAIL_HIP_COOPERATIVE_GROUPS_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_DEVICE_FUNCTIONS_H
#include <hip/amd_detail/amd_hip_cooperative_groups.h>
#endif

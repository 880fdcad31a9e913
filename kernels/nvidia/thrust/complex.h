#pragma once
#include <complex>

#include <thrust/detail/config.h>

// Thrust marks its conversions to and from std::complex for the host, which NVRTC refuses even to declare.
#undef _CCCL_HOST
#define _CCCL_HOST __device__
#include_next <thrust/complex.h>
#undef _CCCL_HOST
#define _CCCL_HOST __host__

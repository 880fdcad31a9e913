#pragma once
#include <cuComplex.h>

typedef cuComplex hipComplex;
typedef cuFloatComplex hipFloatComplex;
typedef cuDoubleComplex hipDoubleComplex;

#define make_hipComplex make_cuComplex
#define make_hipFloatComplex make_cuFloatComplex
#define make_hipDoubleComplex make_cuDoubleComplex
#define hipCrealf cuCrealf
#define hipCreal cuCreal
#define hipCimagf cuCimagf
#define hipCimag cuCimag
#define hipCaddf cuCaddf
#define hipCadd cuCadd
#define hipCsubf cuCsubf
#define hipCsub cuCsub
#define hipCmulf cuCmulf
#define hipCmul cuCmul
#define hipCdivf cuCdivf
#define hipCdiv cuCdiv
#define hipCabsf cuCabsf
#define hipCabs cuCabs
#define hipCfmaf cuCfmaf
#define hipCfma cuCfma
#define hipConjf cuConjf
#define hipConj cuConj
#define hipComplexFloatToDouble cuComplexFloatToDouble
#define hipComplexDoubleToFloat cuComplexDoubleToFloat

__device__ inline float hipCsqabsf(hipFloatComplex __z) { return __z.x * __z.x + __z.y * __z.y; }
__device__ inline double hipCsqabs(hipDoubleComplex __z) { return __z.x * __z.x + __z.y * __z.y; }

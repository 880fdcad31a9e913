#pragma once

#include <hip/hip_runtime.h>

namespace olc::device {

/// For small sizes that are known at compile time, where it becomes register moves.
__device__ __forceinline__ void copy_bytes(void* to, const void* from, unsigned size) {
#ifdef __CUDACC_RTC__
    memcpy(to, from, size);
#else
    __builtin_memcpy(to, from, size);
#endif
}

template <class To, class From>
__device__ __forceinline__ To bit_cast(const From& from) {
    static_assert(sizeof(To) == sizeof(From), "bit_cast needs types of one size");
    To to;
    copy_bytes(&to, &from, sizeof(To));
    return to;
}

}  // namespace olc::device

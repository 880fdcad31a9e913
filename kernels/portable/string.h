#pragma once
// Both built-in headers have memcpy and memset. The others are templates so that a program's own take precedence.
#include <stddef.h>

template <int = 0>
__device__ void* memmove(void* __to, const void* __from, size_t __size) {
    const bool __forwards = __to < __from;
    for (size_t __step = 0; __step < __size; ++__step) {
        const size_t __at = __forwards ? __step : __size - 1 - __step;
        static_cast<char*>(__to)[__at] = static_cast<const char*>(__from)[__at];
    }
    return __to;
}

template <int = 0>
__device__ int memcmp(const void* __one, const void* __other, size_t __size) {
    for (size_t __at = 0; __at < __size; ++__at) {
        const int __gap =
            static_cast<const unsigned char*>(__one)[__at] - static_cast<const unsigned char*>(__other)[__at];
        if (__gap != 0) return __gap;
    }
    return 0;
}

template <int = 0>
__device__ size_t strlen(const char* __text) {
    size_t __size = 0;
    while (__text[__size]) ++__size;
    return __size;
}

template <int = 0>
__device__ int strncmp(const char* __one, const char* __other, size_t __size) {
    size_t __at = 0;
    while (__at < __size && __one[__at] && __one[__at] == __other[__at]) ++__at;
    return __at == __size ? 0 : memcmp(__one + __at, __other + __at, 1);
}

template <int = 0>
__device__ int strcmp(const char* __one, const char* __other) {
    return strncmp(__one, __other, ~size_t(0));
}

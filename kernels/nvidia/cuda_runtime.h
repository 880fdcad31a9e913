#pragma once
// The built-in header has the device side of the runtime, so a program compiles without the toolkit's header too.
#if __has_include_next(<cuda_runtime.h>)
#include_next <cuda_runtime.h>
#endif

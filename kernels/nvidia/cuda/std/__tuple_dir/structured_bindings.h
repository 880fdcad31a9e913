#pragma once
// libcu++'s file of this name declares a second tuple_size in std. Where libcu++ is std, its own serves.
#ifdef __OLC_STANDARD_LIBRARY
#include <cuda/std/__tuple_dir/tuple_element.h>
#include <cuda/std/__tuple_dir/tuple_size.h>

namespace std {
using namespace ::cuda::std __attribute__((strong));
}
#else
#include_next <cuda/std/__tuple_dir/structured_bindings.h>
#endif

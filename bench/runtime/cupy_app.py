"""The app of load.cpp in CuPy: builds and launches COUNT variants of a kernel.

Prints the seconds from a working context to the end, and the median seconds to one launchable kernel.
"""
import pathlib
import statistics
import sys
import time

import cupy

source = pathlib.Path(__file__).with_name("variant.hip").read_text()
data = cupy.empty(256, cupy.float32)
start = time.perf_counter()
loads = []
for variant in range(int(sys.argv[1])):
    before = time.perf_counter()
    # In the source, not an option: CuPy runs NVRTC once for each new set of options, even with a warm cache.
    kernel = cupy.RawKernel(f"#define VARIANT {variant}\n{source}", "variant")
    kernel.compile()
    loads.append((time.perf_counter() - before, kernel))
    kernel((1,), (256,), (data, data, cupy.uint64(0)))
cupy.cuda.Device().synchronize()
print(time.perf_counter() - start, statistics.median(seconds for seconds, _ in loads))

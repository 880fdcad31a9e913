"""A heat equation with some statistics, image filters and kernels of its own."""
import hashlib
import time

import cupy as cp
import cupyx.scipy.ndimage as ndimage

RELAX = """
template <class T> __global__ void relax(T* u, const T* f, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) u[i] += T(0.1) * (f[i] - u[i]);
}"""

cp.zeros(1)
start = time.time()
results = []
damp = cp.ElementwiseKernel("T u, T rate", "T out", "out = u / (1 + rate * abs(u))", "damp")
energy = cp.ReductionKernel("T u", "T total", "u * u", "a + b", "total = sqrt(a)", "0", "energy")
for dtype, name in ((cp.float32, "float"), (cp.float64, "double")):
    x, y = cp.meshgrid(cp.linspace(-1, 1, 96, dtype=dtype), cp.linspace(-1, 1, 96, dtype=dtype))
    source = cp.cos(3 * x) * cp.hypot(x, y) ** 2
    u = cp.zeros_like(source)
    relax = cp.RawModule(code=RELAX, name_expressions=[f"relax<{name}>"]).get_function(f"relax<{name}>")
    for _ in range(3):
        u = damp(u + 0.2 * (cp.roll(u, 1, 0) + cp.roll(u, -1, 1) - 2 * u), dtype(0.5))
        relax((36,), (256,), (u, source, cp.int32(u.size)))
    levels = (cp.abs(u) * 100).astype(cp.int32)
    results += [energy(u), u.var(axis=1), cp.maximum(u, 0).mean(), cp.log1p(cp.abs(u)).min(axis=1), cp.tril(u),
                cp.gradient(u)[0], cp.pad(u, 2, mode="reflect"), cp.count_nonzero(levels % 3 == 0), levels // 7,
                cp.interp(x[0], x[1], u[5]), cp.take(u, levels[3]), ndimage.laplace(u), ndimage.maximum_filter(u, 3),
                ndimage.shift(u, 0.5, order=1), ndimage.uniform_filter(u, 5)]
cp.cuda.Device().synchronize()
seconds = time.time() - start
print(seconds, hashlib.sha256(b"".join(result.get().tobytes() for result in results)).hexdigest())

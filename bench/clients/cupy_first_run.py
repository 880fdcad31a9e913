"""Ordinary CuPy work. With CUPY_CACHE_DIR and CUDA_CACHE_PATH empty it makes 92 NVRTC compiles."""
import hashlib
import time

import cupy as cp
import cupyx.scipy.ndimage as nd
import cupyx.scipy.special as sp

cp.zeros(1)
start = time.time()
for dtype in (cp.float32, cp.float64):
    x = cp.arange(4096, dtype=dtype).reshape(64, 64) / 4096
    y = cp.sin(x) * cp.exp(-x) + cp.sqrt(x) - cp.tanh(x)
    results = [y.sum(), y.max(axis=0), y.argmin(), y.std(), cp.cumsum(y), cp.where(y > 0, y, 0), cp.clip(y, 0, 1),
               y[y > .1], cp.linalg.norm(y), nd.gaussian_filter(y, 2), nd.median_filter(y, 3), nd.sobel(y),
               nd.zoom(y, 2), sp.erf(y), sp.gamma(y + 1), cp.histogram(y)[0], cp.diff(y), cp.unique(y)]
cp.cuda.Device().synchronize()
seconds = time.time() - start
print(seconds, hashlib.sha256(b"".join(result.get().tobytes() for result in results)).hexdigest())

"""With PYTORCH_KERNEL_CACHE_PATH and CUDA_CACHE_PATH empty this makes 20 NVRTC compiles."""
import hashlib
import time

import torch
from torch import special as s

torch.manual_seed(1)
results = []
x = torch.rand(1000, device="cuda")
start = time.time()
for y in (x, x.double()):
    for f in (s.i0, s.i1, s.erfcx, s.entr, s.digamma, s.gammaln, s.erfinv, s.sinc, s.exp2, s.erfc):
        results.append(f(y))
torch.cuda.synchronize()
seconds = time.time() - start
print(seconds, hashlib.sha256(b"".join(result.cpu().numpy().tobytes() for result in results)).hexdigest())

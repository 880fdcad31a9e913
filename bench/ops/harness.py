"""Calls olc's operations on PyTorch's tensors, times both and prints the rows."""
import ctypes
import statistics
from collections.abc import Callable

import torch

# Queues the work that many times.
Work = Callable[[int], None]

TYPES = {torch.half: 0, torch.float: 1, torch.double: 2}
OTHER_TYPE = 3
Numbers = ctypes.c_int64 * 8


class Tensor(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("type", ctypes.c_int64), ("size", ctypes.c_int64),
                ("rank", ctypes.c_int64), ("extents", Numbers), ("strides", Numbers)]


def eager(call: Callable[[], object]) -> Work:
    def work(repeats: int) -> None:
        for _ in range(repeats):
            call()
    return work


def microseconds(work: Work, repeats: int) -> float:
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    work(1)  # keeps the GPU busy while the first timed call is queued
    start.record()
    work(repeats)
    stop.record()
    stop.synchronize()
    return float(1000 * start.elapsed_time(stop) / repeats)


def time_in_turns(*works: Work) -> list[float]:
    """The median time of each, from seven rounds of about 3 ms that alternate between them."""
    repeats = [max(3, min(300, round(3000 / microseconds(work, 2)))) for work in works]
    rounds = [[microseconds(work, count) for work, count in zip(works, repeats)] for _ in range(7)]
    return [statistics.median(times) for times in zip(*rounds)]


class Olc:
    def __init__(self, binding: str) -> None:
        self._library = ctypes.CDLL(binding)
        self._library.olc_bench_queue.restype = ctypes.c_bool
        self._library.olc_bench_report.argtypes = [ctypes.c_char_p] * 2 + [ctypes.c_double] * 3

    def work(self, name: str, *tensors: torch.Tensor) -> Work:
        records = (Tensor * len(tensors))(*(
            Tensor(tensor.data_ptr(), TYPES.get(tensor.dtype, OTHER_TYPE), tensor.element_size(), tensor.dim(),
                   Numbers(*tensor.shape), Numbers(*tensor.stride())) for tensor in tensors))

        def queue(repeats: int) -> None:
            if not self._library.olc_bench_queue(name.encode(), records, len(tensors), repeats):
                raise RuntimeError(f"{name} failed")
        return queue

    def report(self, what: str, baseline: str, baseline_time: float, olc_time: float, bound: float) -> None:
        self._library.olc_bench_report(what.encode(), baseline.encode(), baseline_time, olc_time, bound)

    def compare(self, what: str, theirs: Callable[[], object], ours: Work, bound: float) -> list[float]:
        times = time_in_turns(eager(theirs), ours)
        self.report(what, "PyTorch", times[0], times[1], bound)
        return times

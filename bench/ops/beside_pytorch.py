"""Times the kernel library beside eager PyTorch, on the same tensors, and checks that the results agree."""
import argparse
import itertools
import math
import random
from collections.abc import Sequence

import torch

from harness import TYPES, Olc, eager, time_in_turns

# Smaller tensors live in the L2 cache or are bound by the launch, so their rows have no target.
LARGE_BYTES = 200 << 20
GIGABYTE = 1 << 30
DIRECTIONS = 10


def randoms(shape: int | Sequence[int], dtype: torch.dtype) -> torch.Tensor:
    return torch.rand(shape, dtype=dtype, device="cuda")


def describe(tensor: torch.Tensor) -> str:
    return f"{str(tensor.dtype).removeprefix('torch.')} {'x'.join(map(str, tensor.shape))}"


def if_large(tensor: torch.Tensor, bound: float) -> float:
    return bound if tensor.nbytes >= LARGE_BYTES else 0


def lengths(dtype: torch.dtype, chance: random.Random) -> list[int]:
    large = [chance.randrange(LARGE_BYTES, GIGABYTE // 2) // dtype.itemsize | 1, GIGABYTE // dtype.itemsize]
    return [1000, 100_003, 10_000_019, *large] if dtype == torch.float else large


def streaming(olc: Olc, dtype: torch.dtype, length: int) -> None:
    x, y, ours, theirs = (randoms(length, dtype) for _ in range(4))
    for name, expression, inputs, call, bound in [
        ("exp", "exp(x)", [x], lambda: torch.exp(x, out=theirs), 0.95),
        ("add", "x + y", [x, y], lambda: torch.add(x, y, out=theirs), 0.95),
        ("chain of four", "max((x - y) * 3 + 1, 0)", [x, y],
         lambda: torch.sub(x, y, out=theirs).mul_(3).add_(1).relu_(), 2),
    ]:
        olc.compare(f"{name}, {describe(x)}", call, olc.work(expression, *inputs, ours), if_large(x, bound))
        torch.testing.assert_close(ours, theirs, rtol=0, atol=8 * torch.finfo(dtype).eps)

    result = randoms(1, torch.promote_types(dtype, torch.float))
    for name, inputs, call, exact in [
        ("sum", [x], x.sum, lambda: x.double().sum()),
        ("max", [x], x.max, x.max),
        ("dot", [x, y], lambda: torch.dot(x, y), lambda: torch.dot(x.double(), y.double())),
    ]:
        olc.compare(f"{name}, {describe(x)}", call, olc.work(name, *inputs, result), if_large(x, 0.95))
        torch.testing.assert_close(result.item(), exact().item(), rtol=1e-5, atol=0)


def conjugate_gradient(olc: Olc, dtype: torch.dtype, length: int) -> None:
    """PyTorch gets its best eager form of each step: in place, with no needless temporary."""
    a, b, c, scratch = (randoms(length, dtype) for _ in range(4))
    directions = [randoms(length, dtype) for _ in range(DIRECTIONS)]
    pointers = torch.tensor([p.data_ptr() for p in directions], device="cuda")
    alphas, total = randoms(DIRECTIONS, dtype), randoms(1, dtype)
    terms = list(zip(directions, alphas.tolist()))
    copy_time, = time_in_turns(eager(lambda: scratch.copy_(a)))
    times = []
    for name, tensors, call, vectors_moved in [
        ("update_p", [scratch, b, c], lambda: torch.add(b, c, alpha=0.5, out=scratch), 3),
        ("update_x", [scratch, pointers, alphas], lambda: [scratch.add_(p, alpha=k) for p, k in terms], DIRECTIONS + 2),
        ("part2", [a, b, c, alphas, total],
         lambda: torch.dot(torch.mul(a.sub_(c, alpha=2**-10), b, out=scratch), a), 4),
    ]:
        what = f"CG {name}, {describe(a)}"
        times.append(olc.compare(what, call, olc.work(name, *tensors), 0))
        if a.nbytes >= LARGE_BYTES:
            olc.report(what, "copy bandwidth", copy_time * vectors_moved / 2, times[-1][1], 0.85)
    theirs, ours = map(sum, zip(*times))
    olc.report(f"CG, the three steps, {describe(a)}", "PyTorch", theirs, ours, if_large(a, 2))


def permute(olc: Olc, kind: str, dtype: torch.dtype, shape: Sequence[int], order: Sequence[int], bound: float) -> None:
    source = randoms(shape, dtype)
    view = source.permute(*order)
    ours, theirs = randoms(view.shape, dtype), randoms(view.shape, dtype)
    what = f"{kind} {''.join(map(str, order))}, {describe(source)}"
    _, time = olc.compare(what, lambda: theirs.copy_(view), olc.work("copy", view, ours), if_large(source, bound) or 1)
    if not torch.equal(ours, theirs):
        raise RuntimeError(f"{what} is wrong")
    if if_large(source, bound) > 1:
        copy_time, = time_in_turns(eager(lambda: theirs.copy_(ours)))
        olc.report(what, "copy bandwidth", copy_time, time, 0)


def transposes(olc: Olc, dtype: torch.dtype, chance: random.Random) -> None:
    def batches_of(size: int) -> int:
        return chance.randrange(LARGE_BYTES, GIGABYTE) // (size * int(dtype.itemsize)) + 1

    rows = chance.randrange(2000, 20000)
    matrices = [(25, 40), (1001, 999), (rows, batches_of(rows)), (16384, GIGABYTE // 16384 // dtype.itemsize)]
    for shape in matrices:
        permute(olc, "transpose", dtype, shape, (1, 0), 2.5)
    for channels, side in [(3, 224), (64, 112), (chance.randrange(16, 600), chance.randrange(7, 80))]:
        images = batches_of(channels * side * side)
        permute(olc, "NCHW to NHWC", dtype, (images, channels, side, side), (0, 2, 3, 1), 2.5)
        permute(olc, "NHWC to NCHW", dtype, (images, side, side, channels), (0, 3, 1, 2), 2.5)


def permutations(olc: Olc, chance: random.Random) -> None:
    """Each order of four dimensions but the identity, then random ones of other ranks, each on a new shape."""
    orders = [list(order) for order in itertools.permutations(range(4))][1:]
    orders += [chance.sample(range(rank), rank) for rank in (3, 5, 6, 7, 8) for _ in range(5)]
    for order in orders:
        if order == sorted(order):
            order.reverse()
        weights = [chance.random() + 0.1 for _ in order]
        count = math.exp(chance.uniform(math.log(2e6), math.log(1e8)))
        shape = [max(2, round(count ** (weight / sum(weights)))) for weight in weights]
        permute(olc, "permute", chance.choice(list(TYPES)), shape, order, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binding", help="the path of libolc_ops_binding.so")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="of the shapes; random by default")
    arguments = parser.parse_args()
    olc, chance = Olc(arguments.binding), random.Random(arguments.seed)
    print(f"# {torch.cuda.get_device_name()}, PyTorch {torch.__version__}, seed {arguments.seed}", flush=True)
    for dtype in TYPES:
        for length in lengths(dtype, chance):
            streaming(olc, dtype, length)
            if dtype != torch.half:
                conjugate_gradient(olc, dtype, length)
        transposes(olc, dtype, chance)
    permutations(olc, chance)


if __name__ == "__main__":
    main()

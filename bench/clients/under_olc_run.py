"""Times each client here alone and under olc-run, with its own caches empty, and checks that its numbers are equal."""
import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

# With the targets for an empty and a warm cache.
CLIENTS = {"cupy_first_run.py": ("CuPy's first run", 1.8, 25), "cupy_simulation.py": ("a CuPy simulation", 1.8, 25),
           "torch_first_run.py": ("PyTorch's first run", 0, 25)}


def run(command: list[str], olc_cache: str) -> tuple[float, str]:
    """The seconds that the client reports, and the digest of its results."""
    with tempfile.TemporaryDirectory() as empty:
        caches = dict.fromkeys(["CUPY_CACHE_DIR", "CUDA_CACHE_PATH", "PYTORCH_KERNEL_CACHE_PATH"], empty)
        seconds, digest = subprocess.check_output(command, env=os.environ | caches | {"OLC_CACHE_DIR": olc_cache},
                                                  text=True).split()
    return float(seconds), digest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("olc_run")
    olc_run = parser.parse_args().olc_run
    gpu = subprocess.check_output(["nvidia-smi", "--id=0", "--query-gpu=name", "--format=csv,noheader"], text=True)
    print(f"# {gpu.strip()}, {len(os.sched_getaffinity(0))} cores")
    for script, (name, cold_target, warm_target) in CLIENTS.items():
        command = [sys.executable, str(Path(__file__).parent / script)]
        with tempfile.TemporaryDirectory() as cache:
            plain, expected = run(command, cache)
            for state, target in (("nothing cached", cold_target), ("olc's cache warm", warm_target)):
                seconds, digest = run([olc_run, *command], cache)
                if digest != expected:
                    sys.exit(f"{script} has other results under olc-run")
                verdict = "" if not target else "met" if plain / seconds >= target else "missed"
                print(f"{name}, {state}", "the script alone", f"{plain:.4g}", f"{seconds:.4g}", "s",
                      f"{plain / seconds:.3f}", "faster", target, verdict, sep="\t", flush=True)


if __name__ == "__main__":
    main()

"""Times `fit` against one proof, and `run --log` against NumPy, in CPU seconds. Needs NumPy.

python tests/bench/steps_bench.py [build/bin/basin]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build/bin/basin").resolve()
SIZE, ETA, ALPHA, BETA = 100, 1e-5, 0.8, 0.1
QUADRATIC = f"""
let x = ones({SIZE}) / 3
let curvature = [1 + 8*i/{SIZE - 1} for i in range({SIZE})]
var z[{SIZE}] in ball(x, 20)
claim regular: correlated(curvature*(z - x), z, x, {ALPHA}, {BETA}, 0)
"""


class Timing(NamedTuple):
    seconds: float
    answer: Any


def basin(*words: str | Path, repeats: int = 3) -> Timing:
    timings = []
    for _ in range(repeats):
        with subprocess.Popen([PROGRAM, *words, "--json", "--threads", "1"], stdout=subprocess.PIPE) as child:
            assert child.stdout is not None
            answer = json.load(child.stdout)
            usage = os.wait4(child.pid, 0)[2]
        timings.append(Timing(usage.ru_utime + usage.ru_stime, answer))
    return min(timings, key=lambda timing: timing.seconds)


def peak_megabytes(*words: str | Path) -> float:
    """Read from outside, since a child's own count starts from the size of this process."""
    peak = 0.0
    with subprocess.Popen([PROGRAM, *words], stdout=subprocess.DEVNULL) as child:
        while child.poll() is None:
            lines = Path(f"/proc/{child.pid}/status").read_text().splitlines()
            peak = max([peak] + [int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")])
            time.sleep(0.002)
    return peak


def numpy_check(log: Path) -> float:
    start = time.process_time()
    z = np.load(log) if log.suffix == ".npy" else np.loadtxt(log, delimiter=",")
    h, d = z - 1 / 3, (z[:-1] - z[1:]) / ETA
    a, b, c = np.einsum("ij,ij->i", h, h), np.einsum("ij,ij->i", d, h[:-1]), np.einsum("ij,ij->i", d, d)
    rate = 1 - 2 * ALPHA * ETA
    assert (b >= ALPHA * a[:-1] + BETA * c).all() and (a[1:] <= rate * a[:-1]).all()
    assert (a <= rate ** np.arange(len(a)) * a[0]).all() and (a <= 400).all()
    return time.process_time() - start


def bench_fit() -> None:
    claim = [str(ROOT / "examples/phase-retrieval/basin.claim"), "--claim", "regular"]
    fit = basin("fit", *claim, "--max", "alpha", "--between", "0", "100", repeats=9)
    proof = basin("prove", *claim, "--set", f"alpha={fit.answer['proved']}", repeats=9)
    assert fit.answer["complete"] and proof.answer["claims"][0]["verdict"] == "proved"
    print(f"fit: {fit.seconds:.4f} s, {fit.seconds / proof.seconds:.1f} times one proof at its end")


def bench_log(folder: Path, steps: int, suffix: str) -> None:
    claim, log = folder / "quadratic.claim", folder / f"log{suffix}"
    claim.write_text(QUADRATIC)
    rows = 1 / 3 + (1 - ETA * np.linspace(1, 9, SIZE)) ** np.arange(steps + 1)[:, None]
    if suffix == ".npy":
        np.save(log, rows)
    else:
        np.savetxt(log, rows, delimiter=",", fmt="%.17g")
    words: list[str | Path] = ["run", claim, "--log", log, "--eta", str(ETA)]
    ours, theirs = basin(*words), min(numpy_check(log) for _ in range(3))
    assert ours.answer["verdict"] == "proved" and ours.answer["steps"] == steps
    print(f"log{suffix}, {steps} steps: {ours.seconds:.2f} s, {ours.seconds / theirs:.1f} times NumPy", end=", ")
    print(f"{peak_megabytes(*words):.0f} MB")


def main() -> None:
    bench_fit()
    with tempfile.TemporaryDirectory() as folder:
        for steps, suffix in [(25_000, ".npy"), (100_000, ".npy"), (100_000, ".csv")]:
            bench_log(Path(folder), steps, suffix)


if __name__ == "__main__":
    main()

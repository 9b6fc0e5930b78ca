"""`fit` against one proof, and `run --log` against NumPy."""

import subprocess
import time
from pathlib import Path

import numpy as np

from timing import Bench, least_of_a_few, row, table

ROOT = Path(__file__).resolve().parents[2]
SIZE, ETA, ALPHA, BETA = 100, 1e-5, 0.8, 0.1
QUADRATIC = f"""
let x = ones({SIZE}) / 3
let curvature = [1 + 8*i/{SIZE - 1} for i in range({SIZE})]
var z[{SIZE}] in ball(x, 20)
claim regular: correlated(curvature*(z - x), z, x, {ALPHA}, {BETA}, 0)
"""


def peak_megabytes(bench: Bench, *words: str) -> float:
    """Read from outside, since a child's own count starts from the size of this process."""
    peak = 0.0
    with subprocess.Popen([bench.program, *words], stdout=subprocess.DEVNULL) as child:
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


def time_fit(bench: Bench) -> None:
    claim = [str(ROOT / "examples/phase-retrieval/basin.claim"), "--claim", "regular"]
    fit = bench.basin("fit", *claim, "--max", "alpha", "--between", "0", "100")
    proof = bench.basin("prove", *claim, "--set", f"alpha={fit.answer['proved']}")
    assert fit.answer["complete"] and proof.answer["claims"][0]["verdict"] == "proved"
    row(
        "A 1% fit in 4 variables", f"{fit.seconds:.4f}", f"{fit.seconds / proof.seconds:.1f} times one proof at its end"
    )


def time_log(bench: Bench, count: int, suffix: str) -> None:
    claim, log = bench.folder / bench.write("quadratic.claim", QUADRATIC), bench.folder / f"log{suffix}"
    rows = 1 / 3 + (1 - ETA * np.linspace(1, 9, SIZE)) ** np.arange(count + 1)[:, None]
    if suffix == ".npy":
        np.save(log, rows)
    else:
        np.savetxt(log, rows, delimiter=",", fmt="%.17g")
    words = ["run", str(claim), "--log", str(log), "--eta", str(ETA)]
    ours, theirs = bench.basin(*words), least_of_a_few(lambda: numpy_check(log))
    assert ours.answer["verdict"] == "proved" and ours.answer["steps"] == count
    row(
        f"`run --log`, {count:,} x {SIZE}, `{suffix}`",
        f"{ours.seconds:.2f}, in {peak_megabytes(bench, *words):.0f} MB",
        f"{ours.seconds / theirs:.1f} times NumPy in floats",
    )


def steps(bench: Bench) -> None:
    table("Job", "Time", "Compared with")
    time_fit(bench)
    for suffix in (".npy", ".csv"):
        time_log(bench, 100_000, suffix)

"""Each command, on a small and a large instance, through the program, C++ and Python."""

import contextlib
import importlib
import importlib.util
import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from instances import listed
from peers import best_instance
from timing import Bench, least_of_a_few, row, table


class Job(NamedTuple):
    """`arguments` and `options` are those of the Python function."""

    command: str
    instance: str
    arguments: list[str]
    options: dict[str, Any]

    def words(self) -> list[str]:
        words = [self.command, *self.arguments]
        for name, value in self.options.items():
            option = "--" + name.removesuffix("_")
            if isinstance(value, dict):
                pairs = [f"{key}={entry}" for key, entry in value.items()]
                words += [option, ",".join(pairs)] if name == "at" else [w for pair in pairs for w in (option, pair)]
            else:
                words += [option, *map(str, value if isinstance(value, tuple) else [value])]
        return words


def jobs_on_claim(bench: Bench, label: str, claim: str, start: str, centre: list[Fraction]) -> Iterator[Job]:
    bench.basin("prove", claim, "--certificate", "proof")
    offsets = 0.999 ** np.arange(1001)[:, None] / (100 * len(centre))
    np.save(bench.folder / "log.npy", np.array(centre, dtype=float) + offsets)
    yield Job("prove", label, [claim], {})
    yield Job("verify", label, [claim, "proof"], {})
    yield Job("fit", label, [claim], {"max": "alpha", "between": (0, 100)})
    yield Job("audit", label, [claim], {"eta": "1/1000"})
    yield Job("run", f"{label}, 100 steps", [claim], {"from_": start, "eta": "1/1000", "steps": 100})
    yield Job("run", f"{label}, a log of 1000 steps", [claim], {"log": Path("log.npy"), "eta": "1/1000"})


def jobs(bench: Bench) -> Iterator[Job]:
    yield Job("prove", "`1 < 2`", [bench.write("trivial.claim", "claim trivial: 1 < 2\n")], {})
    small = best_instance(bench, 4, 32).inside(15)
    claim, start = bench.write("small.claim", small.claim()), listed([x + Fraction(1, 50) for x in small.x])
    yield from jobs_on_claim(bench, "n = 4", claim, start, small.x)
    yield Job("bound", "n = 4", [claim, "g(z)"], {})
    yield Job("export", "n = 4", [claim], {})

    sizes = {"n": 100, "m": 2000, "radius": "1/32"}
    sample = Job("sample", "n = 100", ["phase-retrieval"], {"seed": bench.seed, "set": sizes, "out": "large"})
    yield sample._replace(instance="n = 4", options={**sample.options, "set": {"n": 4}})
    yield sample
    written = bench.basin(*sample.words()).answer
    claim, centre = written["file"], (bench.folder / written["data"][-1]).read_text().split()
    yield from jobs_on_claim(bench, "n = 100", claim, "x + ones(n)/1000", list(map(Fraction, centre)))
    yield Job("bound", "n = 100", [claim, "sqnorm(A @ (z - x))"], {"tol": "0.01"})
    yield Job("export", "n = 100", [claim], {})
    for seeds in (2, 100):
        yield Job("sweep", f"{seeds} seeds", ["phase-retrieval"], {"seeds": seeds, "set": {"n": 4}, "out": bench.FRESH})

    dice = np.random.default_rng(bench.seed)
    for kinks in (3, 30):
        forms = dice.integers(-9, 10, (kinks, 3))
        terms = " + ".join(f"abs({a}*x + {b}*y + {c}*z)" for a, b, c in forms)
        yield Job("clarke", f"{kinks} kinks", [terms], {"at": {"x": 0, "y": 0, "z": 0}})
    for n in (3, 6):
        text = f"def f(u) = -sum({dice.integers(4, 9, n).tolist()} * u^4)\nvar u[{n}] in sphere()\n"
        yield Job("landscape", f"{3**n - 1} points", [bench.write("tensor.claim", text)], {"of": "f"})


def through_python(bench: Bench, job: Job) -> str:
    if importlib.util.find_spec("basin") is None:
        return "not installed"
    function = getattr(importlib.import_module("basin"), job.command)

    def measure() -> float:
        Path(bench.FRESH).unlink(missing_ok=True)
        start = time.process_time()
        function(*job.arguments, threads=1, **job.options)
        return time.process_time() - start

    with contextlib.chdir(bench.folder):
        return f"{least_of_a_few(measure):.4f}"


def through_cpp(bench: Bench, job: Job) -> str:
    call = [str(bench.build / "bin/time_call"), *job.words(), "--threads", "1"]
    return f"{least_of_a_few(lambda: float(bench.output_of(call))):.4f}"


def commands(bench: Bench) -> None:
    table("Command", "Instance", "Program", "C++", "Python")
    for job in jobs(bench):
        seconds, answer = bench.basin(*job.words(), "--timeout", str(bench.limit))
        if answer.get("stopped") or seconds > 0.9 * bench.limit:
            row(f"`{job.command}`", job.instance, f"over {bench.limit:g}", "", "")
        else:
            row(f"`{job.command}`", job.instance, f"{seconds:.4f}", through_cpp(bench, job), through_python(bench, job))

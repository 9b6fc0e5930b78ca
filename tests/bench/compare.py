"""Times basin on freshly seeded instances, beside the peers that are on PATH. Prints Markdown tables."""

import argparse
import importlib
import importlib.util
import json
import os
import random
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from instances import Instance, listed
from peer_models import csdp_model, ibex_model, z3_model

ONE_THREAD = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def timed(command: list[str], folder: Path, limit: float) -> tuple[float | None, str]:
    """The least CPU time of a few runs, or None past the limit; and the output."""
    times: list[float] = []
    output = ""
    while len(times) < 9 and sum(times) < 0.5:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        try:
            output = subprocess.run(
                command, cwd=folder, env=ONE_THREAD, capture_output=True, text=True, timeout=limit
            ).stdout
        except subprocess.TimeoutExpired:
            return None, ""
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times), output


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|---" * len(headings) + "|")


class Bench:
    def __init__(self, build: Path, folder: Path, seed: int, limit: float) -> None:
        self.program, self.folder, self.seed, self.limit = str(build / "bin/basin"), folder, seed, limit

    def basin(self, *words: str) -> tuple[float, dict[str, Any]]:
        seconds, output = timed([self.program, *words, "--json", "--threads", "1"], self.folder, 120)
        return seconds or float("nan"), json.loads(output)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def inside_the_best(self, n: int, m: int) -> Instance:
        """A true instance, with both constants 15% below a pair that `fit` finds on the frontier."""
        for seed in range(self.seed, self.seed + 100):
            instance = Instance.sample(n, m, seed)
            name = self.write("fit.claim", instance.claim())
            best = self.basin("fit", name, "--max", "alpha", "--between", "-100", "100", "--tol", "0.02")[1]["proved"]
            if best and Fraction(best) > 0:
                return replace(
                    instance, alpha=Fraction(best) * Fraction(85, 100), beta=instance.beta * Fraction(85, 100)
                )
        raise RuntimeError("no sampled instance is correlated")

    def peer(self, command: list[str], model: Callable[[], str], success: str, ours: float) -> str:
        if not shutil.which(command[0]):
            return "not on PATH"
        self.write(command[-1], model())
        seconds, output = timed(command, self.folder, self.limit)
        if seconds is None:
            return f"over {self.limit:g} s"
        return f"{seconds:.3f} s ({seconds / ours:.1f}x)" if success in output else f"no answer in {seconds:.2f} s"

    def against_peers(self, sizes: list[int]) -> None:
        table("Claim", "basin", "Replay", "IBEX", "Z3", "CSDP (no proof)")
        for n, sampled in ((n, sampled) for n in sizes for sampled in (False, True)):
            tight = self.inside_the_best(n, 8 * n if sampled else 0)
            for instance in [tight, replace(tight, eps=Fraction(1, 2000))][: 2 if n <= 4 else 1]:
                self.compare(f"{'sampled' if sampled else 'population'}, n = {n}, eps = {instance.eps}", instance)

    def compare(self, label: str, instance: Instance) -> None:
        name = self.write("instance.claim", instance.claim())
        ours, answer = self.basin("prove", name)
        self.basin("prove", name, "--certificate", "proof")
        replay, replayed = self.basin("verify", name, "proof")
        if answer["claims"][0]["verdict"] != "proved" or not replayed["accepted"]:
            return row(label, "not proved", "", "", "", "")
        ibex = (
            (["ibexsolve"], "infeasible") if instance.eps else (["ibexopt", "--initial-loup=1e-6"], "no feasible point")
        )
        small = len(instance.x) <= 6
        return row(
            label,
            f"{ours:.4f} s",
            f"{replay:.4f} s",
            self.peer([*ibex[0], "model.mbx"], lambda: ibex_model(instance), ibex[1], ours) if small else "",
            self.peer(["z3", "model.smt2"], lambda: z3_model(instance), "unsat", ours) if len(instance.x) <= 4 else "",
            self.peer(["csdp", "model.dat-s"], lambda: csdp_model(instance), "Success", ours),
        )

    def commands(self) -> None:
        small = self.inside_the_best(4, 32)
        claim, start = self.write("small.claim", small.claim()), listed([x + Fraction(1, 50) for x in small.x])
        trivial = self.write("trivial.claim", "claim trivial: 1 < 2\n")
        tensor = self.write("tensor.claim", "def f(u) = -sum(u^4)\nvar u[6] in sphere()\n")
        sizes = ["--set", "n=200", "--set", "m=4000", "--set", "radius=1/32"]
        large = self.basin("sample", "phase-retrieval", "--seed", str(self.seed), *sizes, "--out", "large")[1]["file"]
        bracket = ["--max", "alpha", "--between", "0", "100"]
        jobs: list[tuple[str, list[str], dict[str, Any]]] = [
            ("trivial", ["prove", trivial], {}),
            ("n = 4", ["prove", claim], {}),
            ("n = 200", ["prove", large], {}),
            ("n = 4", ["bound", claim, "g(z)"], {"expr": "g(z)"}),
            ("n = 4", ["fit", claim, *bracket], {"max": "alpha", "between": (0, 100)}),
            ("n = 4", ["audit", claim, "--eta", "1/20"], {"eta": "1/20"}),
            (
                "n = 4, 1000 steps",
                ["run", claim, "--from", start, "--eta", "1/20", "--steps", "1000"],
                {"from_": start, "eta": "1/20", "steps": 1000},
            ),
            ("3 kinks", ["clarke", "abs(x) + abs(y) - abs(x + y)", "--at", "x=0,y=0"], {"at": {"x": 0, "y": 0}}),
            ("728 points", ["landscape", tensor, "--of", "f"], {"of": "f"}),
        ]
        table("Command", "Instance", "Program", "C++ call", "Python call")
        for label, words, keywords in jobs:
            seconds, answer = self.basin(*words)
            subject = words[1] if words[0] == "clarke" else self.folder / words[1]
            row(
                words[0],
                label,
                f"{seconds:.4f} s",
                f"{answer['seconds']:.4f} s" if "seconds" in answer else "not reported",
                through_python(words[0], subject, keywords),
            )


def through_python(command: str, subject: str | Path, keywords: dict[str, Any]) -> str:
    if importlib.util.find_spec("basin") is None:
        return "not installed"
    function = getattr(importlib.import_module("basin"), command)
    times: list[float] = []
    while len(times) < 9 and sum(times) < 0.5:
        start = time.process_time()
        function(subject, threads=1, **keywords)
        times.append(time.process_time() - start)
    return f"{min(times):.4f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--limit", type=float, default=10, help="seconds for each peer")
    parser.add_argument("--sizes", type=int, nargs="*", default=[2, 4, 6, 8, 10])
    options = parser.parse_args()
    print(f"Seed {options.seed}; CPU time on one thread.")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.build.resolve(), Path(folder), options.seed, options.limit)
        bench.against_peers(options.sizes)
        bench.commands()
    for kernels in sorted(options.build.glob("bin/bench_*")):
        subprocess.run([kernels], check=True)


if __name__ == "__main__":
    main()

"""Timing programs in CPU seconds on one thread, and printing Markdown tables."""

import json
import os
import resource
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

ONE_THREAD = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def least_of_a_few(measure: Callable[[], float]) -> float:
    times: list[float] = []
    while len(times) < 25 and sum(times) < 0.5:
        times.append(measure())
    return min(times)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|---" * len(headings) + "|")


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Timing(NamedTuple):
    seconds: float
    answer: Any


@dataclass
class Bench:
    """Programs run in `folder`. One that writes `FRESH` finds it absent each time."""

    build: Path
    folder: Path
    seed: int
    limit: float

    FRESH = "fresh.jsonl"

    @property
    def program(self) -> Path:
        return self.build / "bin/basin"

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def output_of(self, command: list[str], limit: float | None = None) -> str:
        (self.folder / self.FRESH).unlink(missing_ok=True)
        return subprocess.run(
            command, cwd=self.folder, env=ONE_THREAD, stdout=subprocess.PIPE, text=True, timeout=limit
        ).stdout

    def timed(self, command: list[str], limit: float | None = None) -> Timing:
        """The whole process, with its output. Raises TimeoutExpired past the limit."""
        outputs = []

        def measure() -> float:
            start = children_seconds()
            outputs.append(self.output_of(command, limit))
            return children_seconds() - start

        return Timing(least_of_a_few(measure), outputs[-1])

    def basin(self, *words: str) -> Timing:
        seconds, output = self.timed([str(self.program), *words, "--json", "--threads", "1"])
        return Timing(seconds, json.loads(output))

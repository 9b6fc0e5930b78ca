"""Random instances of a family, and counts of how often its claims hold."""

import pathlib
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, as_completed
from dataclasses import dataclass, replace
from typing import Any, Self, Unpack

from .call import Limits, Options, Path, Source, Words, call
from .exact import Enclosure, Expression, text_from
from .result import Record, Result

#: An executor gets at most this many tasks.
MAX_TASKS = 256


@dataclass(frozen=True, repr=False, eq=False)
class SampleResult(Result):
    file: str
    data: list[str]


@dataclass(frozen=True)
class SweepCell(Record):
    parameters: dict[str, str]
    proved: int
    refuted: int
    undefined: int
    vacuous: int
    undecided: int
    #: With 95% confidence, it holds the chance that all claims of an instance are true.
    interval: Enclosure
    proved_claims: dict[str, int]
    #: The seeds. The witnesses are in the results file.
    counterexamples: list[int]

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        parameters = {name: value for name, value in fields.items() if isinstance(value, str)}
        return super().from_json({**fields, "parameters": parameters})


@dataclass(frozen=True, repr=False, eq=False)
class SweepResult(Result):
    """True if no instance is missing."""

    cells: list[SweepCell]
    file: str
    ran: int
    missing: int


def _split(family: Source) -> tuple[str | None, Path | None]:
    """The text of a template, or else its name or path."""
    return (family, None) if isinstance(family, str) and "\n" in family else (None, family)


def sample(family: Source, *, out: Path, seed: int = 0, **options: Unpack[Limits]) -> SampleResult:
    """Writes an instance of a built-in family, or of a template given as a path or as text."""
    text, name = _split(family)
    return call(SampleResult, "sample", text, {"FAMILY": name, "--seed": seed, "--out": out}, options)


def _run_shard(text: str | None, own: dict[str, Any], options: dict[str, Any], known: bytes) -> bytes:
    """The lines that a shard adds to the known results. It needs no file of the caller's, except a template's."""
    with tempfile.TemporaryDirectory() as folder:
        results = pathlib.Path(folder, "results.jsonl")
        results.write_bytes(known)
        call(SweepResult, "sweep", text, {**own, "--out": results}, options)
        return results.read_bytes()[len(known) :]


def sweep(
    family: Source,
    *,
    seeds: int,
    out: Path,
    grid: Mapping[str, Sequence[Expression]] | None = None,
    limit: float | None = None,
    shard: tuple[int, int] | None = None,
    merge: Sequence[Path] = (),
    run: bool = True,
    executor: Executor | None = None,
    **options: Unpack[Options],
) -> SweepResult:
    """Decides an instance for each seed and each point of the grid, on threads or as tasks of `executor`."""
    text, name = _split(family)
    axes = [f"{axis}={','.join(map(text_from, values))}" for axis, values in (grid or {}).items()]
    own = {"FAMILY": name, "--seeds": seeds, "--out": out, "--grid": Words(axes), "--limit": limit}
    part, parts = shard or (1, 1)
    here = {**own, "--shard": f"{part}/{parts}", "--merge": Words(merge), "--no-run": not run or executor is not None}
    result = call(SweepResult, "sweep", text, here, options)
    if executor is None or not run or result.missing == 0:
        return result

    count = min(MAX_TASKS, seeds * len(result.cells))
    common = {"threads": 1, **options, "progress": None}
    known = pathlib.Path(out).read_bytes()
    shards = [f"{part + task * parts}/{count * parts}" for task in range(count)]
    tasks = [executor.submit(_run_shard, text, {**own, "--shard": each}, common, known) for each in shards]
    ran = 0
    try:
        for task in as_completed(tasks):
            lines = task.result()
            with open(out, "ab") as results:
                results.write(lines)
            ran += lines.count(b"\n")
            options.get("progress", str)(f"{ran} of {result.missing} instances")
    finally:
        for task in tasks:
            task.cancel()
    result = call(SweepResult, "sweep", text, here, options)
    return replace(result, ran=ran, json={**result.json, "ran": ran})

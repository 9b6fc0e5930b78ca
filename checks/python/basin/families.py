"""Random instances of a family, and counts of how often its claims hold."""

import os
import pathlib
import queue
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self, Unpack

from .call import Limits, Options, Path, Source, Words, call, file_or_text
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


class Executor(Protocol):
    """As in concurrent.futures. A Dask client is one too."""

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Any: ...


def sample(family: Source, *, out: Path, seed: int = 0, **options: Unpack[Limits]) -> SampleResult:
    """Writes an instance of a built-in family, or of a template given as a path or as text."""
    return call(SampleResult, "sample", {"FAMILY": file_or_text(family), "--seed": seed, "--out": out}, options)


def _run_shard(own: dict[str, Any], options: dict[str, Any], known: bytes) -> bytes:
    """The lines that a shard adds to the known results. It needs no file of the caller's, except a template's."""
    with tempfile.TemporaryDirectory() as folder:
        results = pathlib.Path(folder, "results.jsonl")
        results.write_bytes(known)
        call(SweepResult, "sweep", {**own, "--out": results}, options)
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
    axes = [f"{axis}={','.join(map(text_from, values))}" for axis, values in (grid or {}).items()]
    own = {"FAMILY": file_or_text(family), "--seeds": seeds, "--out": out, "--grid": Words(axes), "--limit": limit}
    part, parts = shard or (1, 1)
    here = {**own, "--shard": f"{part}/{parts}", "--merge": Words(merge), "--no-run": not run or executor is not None}
    result = call(SweepResult, "sweep", here, options)
    if executor is None or not run or result.missing == 0:
        return result

    count = min(MAX_TASKS, seeds * len(result.cells))
    common = {"threads": 1, **options, "progress": None, "report": None}
    if os.path.isfile(family):
        own["FAMILY"] = pathlib.Path(family).absolute()  # a worker has a working directory of its own
    known = pathlib.Path(out).read_bytes()
    shards = [f"{part + task * parts}/{count * parts}" for task in range(count)]
    tasks = [executor.submit(_run_shard, {**own, "--shard": each}, common, known) for each in shards]
    ran = 0
    try:
        # Dask's own futures take callbacks, but concurrent.futures.as_completed does not take them.
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        for task in tasks:
            task.add_done_callback(finished.put)
        for _ in tasks:
            lines = finished.get().result()
            with open(out, "ab") as results:
                results.write(lines)
            ran += lines.count(b"\n")
            options.get("progress", str)(f"{ran} of {result.missing} instances")
    finally:
        for task in tasks:
            task.cancel()
    result = call(SweepResult, "sweep", here, options)
    return replace(result, ran=ran, json={**result.json, "ran": ran})

"""The theorem, checked at each iterate."""

import os
import pathlib
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from .call import Options, Path, Source, Words, assignments, call, file_or_text
from .exact import Enclosure, Expression, as_numpy
from .result import Record, Result, Verdict


@dataclass(frozen=True)
class Check(Record):
    verdict: Verdict
    first_failure: int | None
    first_undecided: int | None


@dataclass(frozen=True)
class Supported(Record):
    """The constants that the steps of a log allow."""

    steps: int
    alpha: Enclosure | None
    beta: Enclosure | None
    eps: Enclosure | None
    gamma: Enclosure | None


@dataclass(frozen=True)
class Departure(Record):
    """How a logged step differs from the file's own."""

    step: int
    relative: float
    scale: float
    cosine: float


@dataclass(frozen=True, repr=False, eq=False)
class RunResult(Result):
    verdict: Verdict
    steps: int
    first_violation: int | None
    left_region: int | None
    distance2: Enclosure | None
    checks: dict[str, Check]
    # The rest are about a log.
    precision: str | None
    first_real_violation: int | None
    within_rounding: bool | None
    supported: Supported | None
    departures: int | None
    first_departure: Departure | None
    worst_departure: Departure | None


def _as_file(log: Any, folder: str) -> Path | None:
    """An array keeps its dtype, by which the command tells rounding from a violation."""
    if log is None or isinstance(log, str | os.PathLike):
        return log
    if isinstance(log, list | tuple):
        log = [as_numpy(row) if hasattr(row, "detach") else row for row in log]
    file = pathlib.Path(folder, "log.npy")
    np.save(file, np.array(log) if isinstance(log, list) else as_numpy(log), allow_pickle=False)
    return file


def run(
    source: Source,
    *,
    eta: Expression,
    from_: Expression = None,
    steps: int | None = None,
    log: Any = None,
    project: bool | None = None,
    update: str | None = None,
    remember: str | None = None,
    memory: Expression = None,
    choose: Mapping[str, Expression] | None = None,
    csv: Path | None = None,
    **options: Unpack[Options],
) -> RunResult:
    """Follows the exact iterates from `from_`; or checks those of `log`: a file, an array, or a list of iterates."""
    with tempfile.TemporaryDirectory() as folder:
        own = {
            "FILE": file_or_text(source),
            "--eta": eta,
            "--from": from_,
            "--steps": steps,
            "--log": _as_file(log, folder),
            "--project": project,
            "--no-project": project is False,
            "--update": update,
            "--remember": remember,
            "--memory": memory,
            "--choose": Words(assignments(choose)),
            "--csv": csv,
        }
        return call(RunResult, "run", own, options)

"""Subdifferentials and critical points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, Unpack

from .call import Options, Source, Words, assignments, call, file_or_text
from .exact import Enclosure, Exact, Expression, as_numpy
from .result import Box, Real, Record, Result, Verdict


@dataclass(frozen=True)
class Ball(Record):
    """The combinations of the generators with coefficients in the unit ball dual to l_p."""

    generators: list[list[Real]]
    p: Fraction


@dataclass(frozen=True)
class ConvexSet(Record):
    """Has `vertices` if it is a polytope with few of them, and a `centre` if it is that plus segments and balls."""

    vertices: list[list[Real]] | None
    centre: list[Real] | None
    segments: list[list[Real]]
    balls: list[Ball]


@dataclass(frozen=True)
class Candidate(Record):
    subgradient: bool | None
    #: The rounding that would explain a candidate that is not a subgradient.
    rounding: Literal["single", "double"] | None
    distance: Real
    nearest: list[Real]


@dataclass(frozen=True, repr=False, eq=False)
class ClarkeResult(Result, ConvexSet):
    #: Given, with a reason, only if there is no set: it is undefined or undecided.
    verdict: Verdict | None
    reason: str | None
    coordinates: list[str]
    #: If not, the set is only known to lie between `inner` and `outer`.
    exact: bool | None
    inner: ConvexSet | None
    outer: ConvexSet | None
    stationary: bool | None
    shortest: list[Real]
    shortest_length: Real | None
    candidate: Candidate | None


@dataclass(frozen=True)
class CriticalPoint(Record):
    box: Box
    value: Enclosure
    kind: Literal["minimum", "maximum", "saddle", "degenerate"]
    index: int | None
    exists: bool
    isolated: bool
    exact: Exact | None
    local_minimum: bool | None
    strict_saddle: bool | None


@dataclass(frozen=True, repr=False, eq=False)
class LandscapeResult(Result):
    complete: bool
    reason: str | None
    points: list[CriticalPoint]
    all_minima_global: bool | None
    all_saddles_strict: bool | None


def clarke(
    expr: str,
    at: Mapping[str, Expression],
    *,
    candidate: Expression = None,
    with_: Source | None = None,
    **options: Unpack[Options],
) -> ClarkeResult:
    """The Clarke subdifferential of an expression in the variables of `at`, which may use the names of `with_`."""
    own = {
        "EXPR": expr,
        "--at": Words(assignments(at)),
        "--candidate": candidate,
        "--with": None if with_ is None else file_or_text(with_),
    }
    return call(ClarkeResult, "clarke", own, options)


def assert_subgradient(
    vector: Any,
    expr: str,
    at: Mapping[str, Any],
    *,
    allow_rounding: bool = True,
    with_: Source | None = None,
    **options: Unpack[Options],
) -> None:
    """Raises AssertionError unless `vector` is shown to be a Clarke subgradient of `expr` at the point.

    With several variables, `vector` may map each of their names to its part. Every float has its exact stored value.
    By default a vector passes if it is off by no more than the rounding of float32 or float64.
    """
    __tracebackhide__ = True
    parts = [vector[name] for name in at] if isinstance(vector, Mapping) else [vector]
    entries = as_numpy([entry for part in parts for entry in as_numpy(part).ravel().tolist()])
    point = {name: as_numpy(value) for name, value in at.items()}
    result = clarke(expr, point, candidate=entries, with_=with_, **options)
    found = result.candidate
    if found is None or not (found.subgradient or (allow_rounding and found.rounding)):
        raise AssertionError(f"not shown to be a subgradient of {expr}\n{result}")


def landscape(
    source: Source, *, of: str, over: str | Sequence[str] = (), **options: Unpack[Options]
) -> LandscapeResult:
    """Finds and classifies every critical point of the `def` named `of`."""
    own = {"FILE": file_or_text(source), "--of": of, "--over": Words([over] if isinstance(over, str) else over)}
    return call(LandscapeResult, "landscape", own, options)

"""Ranges, best constants and safe steps."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Unpack

from .call import Options, Path, Source, Words, call, file_or_text
from .claims import ClaimResult
from .exact import Enclosure, Exact, Expression, Number
from .result import Record, Result, Verdict


@dataclass(frozen=True, repr=False, eq=False)
class BoundResult(Result):
    min: Enclosure | None
    max: Enclosure | None
    #: Where each is nearly attained. For a box that holds such a point, the last axis has its two ends.
    argmin: dict[str, Exact] | None
    argmax: dict[str, Exact] | None
    complete: bool
    #: Why there is no range, if the expression is undefined or the region empty.
    fault: ClaimResult | None


@dataclass(frozen=True, repr=False, eq=False)
class FitResult(Result):
    name: str
    proved: Fraction | None
    refuted: Fraction | None
    #: A value at which a claim is refuted, undefined or vacuous, and that claim.
    failed: Fraction | None
    failure: ClaimResult | None
    undecided: list[Fraction]
    complete: bool


@dataclass(frozen=True)
class Bracket(Record):
    proved: Fraction | None
    refuted: Fraction | None


@dataclass(frozen=True)
class FrontierPoint(Bracket):
    """The best alpha for this beta."""

    beta: Fraction


@dataclass(frozen=True)
class BestRate(Record):
    alpha: Fraction
    beta: Fraction
    eta: Fraction
    rate: Fraction


@dataclass(frozen=True, repr=False, eq=False)
class FrontierResult(Result):
    frontier: list[FrontierPoint]
    largest_beta: Bracket
    best: BestRate | None
    complete: bool


@dataclass(frozen=True)
class Hypothesis(Record):
    statement: str
    verdict: Verdict


@dataclass(frozen=True)
class RatePoint(Record):
    eta: Fraction
    rate: Enclosure


@dataclass(frozen=True, repr=False, eq=False)
class AuditResult(Result):
    verdict: Verdict
    claim: ClaimResult
    theorem_eta: Fraction | None
    stable_eta: Enclosure | None
    floor: Enclosure | None
    curve: list[RatePoint]
    complete: bool
    # The rest are about the step `eta`.
    hypotheses: list[Hypothesis]
    covered: bool | None
    guaranteed: bool | None
    rate: Enclosure | None
    theorem_rate: Enclosure | None
    invariant: Verdict | None
    stable: Verdict | None
    theorem_steps: int | None
    true_steps: int | None
    unsafe_start: ClaimResult | None
    escaping_start: ClaimResult | None


def _shared(source: Source, tol: Number | None, certificate: Path | None) -> dict[str, Any]:
    return {"FILE": file_or_text(source), "--tol": tol, "--certificate": certificate}


def bound(
    source: Source, expr: str, *, tol: Number | None = None, certificate: Path | None = None, **options: Unpack[Options]
) -> BoundResult:
    """Encloses the least and the greatest value of an expression over the region."""
    return call(BoundResult, "bound", {**_shared(source, tol, certificate), "EXPR": expr}, options)


def fit(
    source: Source,
    *,
    max: str | None = None,
    min: str | None = None,
    between: tuple[Number, Number],
    tol: Number | None = None,
    certificate: Path | None = None,
    **options: Unpack[Options],
) -> FitResult:
    """Finds the largest, or the smallest, value of the `let` of this name at which the claims hold."""
    low, high = between
    own = {"--max": max, "--min": min, "--between": Words([low, high])}
    return call(FitResult, "fit", _shared(source, tol, certificate) | own, options)


def frontier(
    source: Source,
    *,
    points: int | None = None,
    tol: Number | None = None,
    certificate: Path | None = None,
    **options: Unpack[Options],
) -> FrontierResult:
    """Finds the best pairs (alpha, beta) for the `correlated` claim, as `fit --frontier` does."""
    own = {"--frontier": True, "--points": points}
    return call(FrontierResult, "fit", _shared(source, tol, certificate) | own, options)


def audit(
    source: Source,
    *,
    eta: Expression = None,
    accuracy: Number | None = None,
    curve: int | None = None,
    tol: Number | None = None,
    certificate: Path | None = None,
    **options: Unpack[Options],
) -> AuditResult:
    """Says which steps are safe for the `correlated` claim."""
    own = {"--eta": eta, "--accuracy": accuracy, "--curve": curve}
    return call(AuditResult, "audit", _shared(source, tol, certificate) | own, options)

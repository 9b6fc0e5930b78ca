"""Deciding claims, and replaying their certificates."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Unpack

from .call import Options, Path, Source, call, file_or_text
from .exact import Enclosure, Exact
from .result import Box, Record, Result, Verdict


@dataclass(frozen=True)
class Side(Record):
    text: str
    exact: Fraction | None
    enclosure: Enclosure


@dataclass(frozen=True)
class Comparison(Record):
    """A comparison that fails at a witness."""

    left: Side
    relation: str
    right: Side
    entry: str | None


@dataclass(frozen=True)
class ClaimResult(Record):
    name: str
    verdict: Verdict
    seconds: float
    method: str | None
    rules: list[str]
    witness: dict[str, Exact] | None
    witness_box: dict[str, Box] | None
    sides: list[Comparison]
    #: The term that has no value, if the claim is undefined.
    term: str | None
    #: Why the claim is undefined or undecided.
    reason: str | None
    share_proved: float | None
    rest: dict[str, Enclosure]
    advice: str | None

    def __bool__(self) -> bool:
        return self.verdict == "proved"


@dataclass(frozen=True, repr=False, eq=False)
class ProveResult(Result):
    """True if every claim is proved. Indexed by the name or the position of a claim."""

    claims: list[ClaimResult]

    def __getitem__(self, which: str | int) -> ClaimResult:
        return self.claims[which] if isinstance(which, int) else {claim.name: claim for claim in self.claims}[which]


@dataclass(frozen=True)
class Established(Record):
    name: str
    verdict: Verdict
    #: If either is given, the verdict is about the file with these constants, or about this condition.
    set: dict[str, str]
    statement: str | None


@dataclass(frozen=True, repr=False, eq=False)
class VerifyResult(Result):
    accepted: bool
    reason: str | None
    claims: list[Established]
    variants: list[Established]
    missing: list[str]


@dataclass(frozen=True, repr=False, eq=False)
class ExportResult(Result):
    claim: str
    script: str


def prove(source: Source, *, certificate: Path | None = None, **options: Unpack[Options]) -> ProveResult:
    """Proves or refutes each claim."""
    return call(ProveResult, "prove", {"FILE": file_or_text(source), "--certificate": certificate}, options)


def verify(source: Source, certificate: Path, **options: Unpack[Options]) -> VerifyResult:
    """Replays a certificate with the kernel alone."""
    return call(VerifyResult, "verify", {"FILE": file_or_text(source), "CERT": certificate}, options)


def export(source: Source, *, out: Path | None = None, **options: Unpack[Options]) -> ExportResult:
    """Writes one claim as an SMT-LIB 2 script."""
    return call(ExportResult, "export", {"FILE": file_or_text(source), "--out": out}, options)

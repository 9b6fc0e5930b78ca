"""Proves or refutes statements of optimization theory on concrete instances."""

from . import _core
from .claims import ClaimResult, ExportResult, ProveResult, VerifyResult, export, prove, verify
from .constants import AuditResult, BoundResult, FitResult, FrontierResult, audit, bound, fit, frontier
from .errors import InputError, UsageError
from .exact import Enclosure
from .families import SampleResult, SweepCell, SweepResult, sample, sweep
from .geometry import ClarkeResult, LandscapeResult, assert_subgradient, clarke, landscape
from .iterates import RunResult, run
from .result import Result, Verdict

__version__ = _core.version

__all__ = [
    "AuditResult",
    "BoundResult",
    "ClaimResult",
    "ClarkeResult",
    "Enclosure",
    "ExportResult",
    "FitResult",
    "FrontierResult",
    "InputError",
    "LandscapeResult",
    "ProveResult",
    "Result",
    "RunResult",
    "SampleResult",
    "SweepCell",
    "SweepResult",
    "UsageError",
    "Verdict",
    "VerifyResult",
    "assert_subgradient",
    "audit",
    "bound",
    "clarke",
    "export",
    "fit",
    "frontier",
    "landscape",
    "prove",
    "run",
    "sample",
    "sweep",
    "verify",
]

"""Proves or refutes statements of optimization theory on concrete instances."""

from . import _core
from .claims import ClaimResult, ProveResult, VerifyResult, prove, verify
from .errors import InputError, UsageError
from .exact import Enclosure
from .families import SampleResult, SweepCell, SweepResult, sample, sweep
from .result import Result, Verdict

__version__ = _core.version

__all__ = [
    "ClaimResult",
    "Enclosure",
    "InputError",
    "ProveResult",
    "Result",
    "SampleResult",
    "SweepCell",
    "SweepResult",
    "UsageError",
    "Verdict",
    "VerifyResult",
    "prove",
    "sample",
    "sweep",
    "verify",
]

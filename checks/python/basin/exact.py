"""Exact numbers, on their way to the C++ side and back."""

import math
import numbers
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _core
from .errors import UsageError

#: A number. A float is read as it prints, so 0.1 is one tenth.
Number: TypeAlias = int | float | Fraction | Decimal | str
#: Text in the claim language, a Number, a list of them, or an array or tensor, whose entries keep their exact values.
Expression: TypeAlias = Any
#: A Fraction, or a NumPy array of them.
Exact: TypeAlias = Fraction | npt.NDArray[np.object_]


class Enclosure(NamedTuple):
    """Bounds that are proved to hold a number. Only an infinite end is a float."""

    lower: Fraction | float
    upper: Fraction | float

    def __contains__(self, value: Any) -> bool:
        return bool(self.lower <= value <= self.upper)

    def __float__(self) -> float:
        return (float(self.lower) + float(self.upper)) / 2

    @property
    def width(self) -> Fraction | float:
        return self.upper - self.lower


# Both directions go through Decimal, which has no limit on the number of digits.
def fraction_from(text: str) -> Fraction:
    numerator, _, denominator = text.partition("/")
    return Fraction(Decimal(numerator)) / Fraction(Decimal(denominator or 1))


def _exact_text(value: Any) -> str:
    if isinstance(value, numbers.Integral | np.bool_):
        return str(Decimal(int(value)))
    if isinstance(value, Fraction) or (isinstance(value, float | np.floating) and np.isfinite(value)):
        return "/".join(map(_exact_text, value.as_integer_ratio()))
    return str(value)


def enclosure_from(ends: list[str]) -> Enclosure:
    return Enclosure(*({"-inf": -math.inf, "inf": math.inf}.get(end) or fraction_from(end) for end in ends))


def exact_from(value: Any) -> Exact:
    """From a number in JSON, or nested lists of them."""
    if isinstance(value, str):
        return fraction_from(value)
    return np.array([exact_from(item) for item in value], dtype=object)


def as_numpy(value: Any) -> npt.NDArray[Any]:
    """The entries of an array, a tensor, a number or nested lists, with none rounded."""
    if hasattr(value, "detach"):
        tensor = value.detach().cpu()
        # NumPy lacks bfloat16 and its kin, which float32 holds exactly.
        value = (tensor.float() if tensor.is_floating_point() and tensor.element_size() < 4 else tensor).numpy()
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise UsageError("it has masked entries")
    return np.asarray(value, dtype=object if isinstance(value, list | tuple) else None)


def _fits_doubles(array: npt.NDArray[Any]) -> bool:
    if array.dtype.kind in "iu":
        return int(array.min()) >= -(2**53) and int(array.max()) <= 2**53
    return array.dtype.kind in "bf" and array.dtype.itemsize <= 8


def array_from(name: str, value: Any) -> _core.Array:
    try:
        array = as_numpy(value)
        if array.size == 0:
            raise UsageError("it is empty")
        if _fits_doubles(array):
            return _core.Array.binary(array)
        return _core.Array.exact([_exact_text(entry) for entry in array.flat], array.shape)
    except UsageError as error:
        raise UsageError(f"cannot use the data '{name}': {error}") from None


def text_from(value: Expression, *, as_printed: bool = True) -> str:
    """In the claim language."""
    if isinstance(value, list | tuple):
        return "[" + ", ".join(text_from(item, as_printed=as_printed) for item in value) + "]"
    if isinstance(value, np.ndarray) or hasattr(value, "detach"):
        return text_from(as_numpy(value).tolist(), as_printed=False)
    return str(value) if as_printed and isinstance(value, float | np.floating) else _exact_text(value)

"""The base of every result, which is read from the command's JSON by the types of its fields."""

import dataclasses
import html
import types
import typing
from fractions import Fraction
from typing import Any, Literal, Self, TypeAlias

from .exact import Enclosure, enclosure_from, exact_from

Verdict: TypeAlias = Literal["proved", "refuted", "undefined", "vacuous", "undecided"]
#: Exact if it is known to be rational.
Real: TypeAlias = Fraction | Enclosure
#: An Enclosure, or nested lists of them.
Box: TypeAlias = Enclosure | list[Any]


def _box_from(value: list[Any]) -> Box:
    return enclosure_from(value) if value and isinstance(value[0], str) else [_box_from(item) for item in value]


def _decode(kind: Any, value: Any) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if value is None:
        return origin() if origin in (list, dict) else None
    if origin in (types.UnionType, typing.Union):
        return _decode(Enclosure if Enclosure in arguments and isinstance(value, list) else arguments[0], value)
    if origin is list:
        return [_decode(arguments[0], item) for item in value]
    if origin is dict:
        return {key: _decode(arguments[1], item) for key, item in value.items()}
    if kind is Enclosure:
        return _box_from(value)
    if kind is Fraction:
        return exact_from(value)
    return kind.from_json(value) if dataclasses.is_dataclass(kind) and hasattr(kind, "from_json") else value


@dataclasses.dataclass(frozen=True)
class Record:
    """Part of a result. A field that the JSON lacks is None, or empty."""

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(**{field.name: _decode(field.type, fields.get(field.name)) for field in dataclasses.fields(cls)})


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class Result(Record):
    #: What the program would print, without and with --json, and its exit code.
    text: str
    json: dict[str, Any]
    exit_code: int
    #: The pictures of the report, if one was asked for, as HTML.
    figures: list[str]
    #: Why the command stopped early, if it did.
    stopped: str | None

    def __bool__(self) -> bool:
        """Whether the program would exit with 0. So an undecided result is false."""
        return self.exit_code == 0

    def __repr__(self) -> str:
        return self.text.rstrip("\n")

    def _repr_html_(self) -> str:
        colour = {0: "#2e7d32", 1: "#c62828"}.get(self.exit_code, "#b26a00")
        shown = f'<pre style="border-left: 4px solid {colour}; padding-left: 1em">{html.escape(repr(self))}</pre>'
        return shown + "".join(self.figures)

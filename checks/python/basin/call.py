"""Turns the arguments of a function into the words of a command, and its answer into a result."""

import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict, TypeVar

from . import _core
from .exact import Expression, array_from, text_from
from .result import Result

Path: TypeAlias = str | os.PathLike[str]
#: The path of a claim file, or its text. A string is a path if it is one word, or one line that ends in .claim or
#: .smt2, or the name of a file.
Source: TypeAlias = Path

R = TypeVar("R", bound=Result)


class Limits(TypedDict, total=False):
    """What every command takes."""

    #: In seconds; 60 by default. May be math.inf.
    timeout: float
    threads: int
    #: Gets a line that says how far the work has come, a few times a second.
    progress: Callable[[str], object]
    #: Replaces the right side of each `let` that it names.
    set: Mapping[str, Expression]
    #: Also writes this HTML page, whose pictures a notebook then shows.
    report: Path


class Options(Limits, total=False):
    """What every command on a claim file takes."""

    #: Arrays, tensors or numbers, each with its exact value. One replaces the `let` of its name, or is predefined.
    data: Mapping[str, Any]
    #: The claim, or the claims, to work on.
    claims: str | Sequence[str]


def assignments(values: Mapping[str, Expression] | None) -> list[str]:
    return [f"{name}={text_from(value)}" for name, value in (values or {}).items()]


@dataclass(frozen=True)
class Text:
    """The text of a claim file, where the program takes its path."""

    text: str


def file_or_text(source: Source) -> Path | Text:
    if not isinstance(source, str):
        return source
    is_path = "\n" not in source and (re.fullmatch(r"[\w-]+|.*\.(claim|smt2)", source) or os.path.isfile(source))
    return source if is_path else Text(source)


def _word(value: Any) -> bytes:
    if isinstance(value, Text):
        return b"file.claim"  # what a report calls it
    return os.fsencode(value if isinstance(value, os.PathLike) else text_from(value))


def _figures_in(report: Path) -> list[str]:
    with open(report, encoding="utf-8", errors="replace") as page:
        return re.findall(r"(?s)<figure>.*?</figure>", page.read())


class Words(list[Any]):
    """The several values of one option, as opposed to one value that is a list."""


def call(kind: type[R], command: str, own: Mapping[str, Any], common: Mapping[str, Any]) -> R:
    """`own` has a value for each of the command's parameters; None or False leaves one out."""
    for name in common.keys() - Options.__optional_keys__:
        raise TypeError(f"{command}() got an unexpected keyword argument '{name}'")
    claims = common.get("claims") or []
    given = {
        "--timeout": common.get("timeout"),
        "--threads": common.get("threads"),
        "--report": common.get("report"),
        "--set": Words(assignments(common.get("set"))),
        "--claim": Words([claims] if isinstance(claims, str) else claims),
        **own,
    }
    words = {
        name: [_word(item) for item in (value if isinstance(value, Words) else [value])]
        for name, value in given.items()
        if value is not None and value is not False and not (isinstance(value, Words) and not value)
    }
    text = next((value.text for value in own.values() if isinstance(value, Text)), None)
    arrays = {name: array_from(name, value) for name, value in (common.get("data") or {}).items()}
    answer, shown, exit_code = _core.run(command, words, text, arrays, common.get("progress"))
    fields = json.loads(answer)
    figures = _figures_in(common["report"]) if common.get("report") is not None else []
    return kind.from_json({**fields, "text": shown, "json": fields, "exit_code": exit_code, "figures": figures})

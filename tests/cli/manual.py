"""Reads the fenced blocks of the README and the manual.

A block whose first line is `# NAME.claim` is a file that the later blocks of its page may use.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("proofs/**/*.md")])


class Block(NamedTuple):
    language: str
    text: str
    file: str | None


def blocks_of(page: Path, folder: Path) -> Iterator[Block]:
    """Makes `folder` look like the project's root, and writes each file there as its block is reached."""
    for name in ("examples", "proofs"):
        (folder / name).symlink_to(ROOT / name)
    for language, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8")):
        named = re.match(r"# ([\w-]+\.(?:claim|csv))\b", text)
        if named:
            (folder / named[1]).write_text(text, encoding="utf-8")
        yield Block(language, text, named[1] if named else None)

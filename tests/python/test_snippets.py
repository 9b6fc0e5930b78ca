"""Runs the Python blocks of the README and the manual, those of one page in one namespace."""

import re
from pathlib import Path
from typing import Any

import pytest

from manual import PAGES, blocks_of


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text("utf-8")], ids=lambda p: p.name
)
def test_snippets_run(page: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    names: dict[str, Any] = {"__name__": "__main__"}
    for block in blocks_of(page, tmp_path):
        if block.language == "python":
            for package in re.findall(r"(?m)^(?:import|from) (torch|distributed)\b", block.text):
                pytest.importorskip(package)
            exec(block.text, names)

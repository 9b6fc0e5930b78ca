"""Runs the README's and the manual's calls of the program, and follows their links.

A call is a line that starts with `$ ` or, in an `sh` block, with `basin`. The verdicts shown below a `$ ` line must be
the ones that it prints. Each `claim` block must be read without error.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from manual import PAGES, ROOT, Block, blocks_of
from program import PROGRAM, basin

VERDICT = r"\b(?:PROVED|REFUTED|UNDEFINED|VACUOUS|UNDECIDED|accepted|rejected)\b"


def calls_in(block: Block) -> list[tuple[str, str]]:
    """Each command, with the output shown for it."""
    text = block.text.replace("\\\n", " ")
    if block.language == "sh" and "$ " not in text:
        return [(line, "") for line in re.findall(r"(?m)^(?:build/bin/)?basin .*", text)]
    return re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text)


class ManualTest(unittest.TestCase):
    def check_call(self, command: str, shown: str, folder: Path) -> None:
        environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
        line = command.replace("build/bin/basin", "basin")
        done = subprocess.run(
            line, shell=True, cwd=folder, env=environment, capture_output=True, text=True, check=False
        )
        self.assertIn(done.returncode, (2,) if "error:" in shown else (0, 1, 3), done.stderr)
        if shown and "\n...\n" not in "\n" + shown:
            self.assertEqual(re.findall(VERDICT, done.stdout), re.findall(VERDICT, shown), done.stdout)

    def test_calls_do_what_the_pages_show(self) -> None:
        count = 0
        for page in PAGES:
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                for block in blocks_of(page, folder):
                    for command, shown in calls_in(block):
                        count += 1
                        with self.subTest(page=page.name, command=command):
                            self.check_call(command, shown, folder)
                    if block.language == "claim" and not block.file:
                        (folder / "block.claim").write_text(block.text + "claim last_line: 1 > 0\n", encoding="utf-8")
                        with self.subTest(page=page.name, block=block.text):
                            done = basin("prove", "block.claim", "--claim", "last_line", folder=folder)
                            self.assertEqual(done.stderr, "")
        self.assertGreater(count, 3)

    def test_the_cpp_of_the_library_page_is_the_compiled_example(self) -> None:
        shown = re.findall(r"(?ms)^```cpp\n(.*?)^```", (ROOT / "docs/cpp.md").read_text())
        self.assertEqual(shown, [(ROOT / "examples/cpp/step_sizes.cpp").read_text()])

    def test_other_cpp_compiles(self) -> None:
        source = '#include "linalg/verified.hpp"\n#include "number/interval.hpp"\nusing namespace basin;\n'
        pages = "".join(page.read_text("utf-8") for page in PAGES if page.name != "cpp.md")
        for number, text in enumerate(re.findall(r"(?ms)^```cpp\n(.*?)^```", pages)):
            source += text if text.startswith(("template", "#include")) else f"void snippet{number}() {{\n{text}}}\n"
        compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", "-Ilib", "-I.", "-xc++", "-"]
        done = subprocess.run(compiler, input=source, cwd=ROOT, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_links_lead_somewhere(self) -> None:
        broken = [
            (page.name, target)
            for page in PAGES
            for target in re.findall(r"\]\(([\w./-]+)[#)]", re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text("utf-8")))
            if not (page.parent / target).exists()
        ]
        self.assertEqual(broken, [])

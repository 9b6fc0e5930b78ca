"""Holds every claim file under proofs/ and examples/ to its comments, and replays its certificate.

# expect: NAME=proved OTHER=refuted      the verdicts of `prove`; `*` stands for every claim
# expect: COMMAND ARGUMENTS => CONDITION a Python condition on the command's JSON fields, with numbers as Fractions
"""

import json
import re
import shlex
import tempfile
import unittest
from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import Any

from program import ROOT, basin


def exact(value: Any) -> Any:
    if isinstance(value, list):
        return [exact(item) for item in value]
    if isinstance(value, dict):
        return {key: exact(item) for key, item in value.items()}
    try:
        return Fraction(value) if isinstance(value, str) else value
    except ValueError:
        return value


def encloses(bounds: list[Fraction], value: Fraction | float, width: float) -> bool:
    """The enclosure holds `value`, given to 12 digits, and is at most `width` wide."""
    slack = abs(Fraction(value)) / 10**11
    return bounds[0] - slack <= value <= bounds[1] + slack and bounds[1] - bounds[0] <= width


def kinds(points: list[dict[str, Any]]) -> dict[str, int]:
    return dict(Counter(point["kind"] for point in points))


class GalleryTest(unittest.TestCase):
    def answer(self, file: Path, command: str, *words: str, simd: str | None = None) -> Any:
        done = basin(command, file.name, *words, "--json", "--timeout", "120", folder=file.parent, simd=simd)
        self.assertIn(done.returncode, (0, 1, 3), done.stderr)
        return json.loads(done.stdout)

    def check_verdicts(self, file: Path, wanted: dict[str, str]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            proof = self.answer(file, "prove", "--certificate", f"{folder}/certificate")
            # As on another machine.
            replay = self.answer(file, "verify", f"{folder}/certificate", simd="baseline")
        found = {claim["name"]: claim["verdict"] for claim in proof["claims"]}
        self.assertEqual(found, dict.fromkeys(found, wanted["*"]) if "*" in wanted else wanted)
        self.assertTrue(replay["accepted"], replay["reason"])
        self.assertEqual({claim["name"]: claim["verdict"] for claim in replay["claims"]}, found)

    def check_condition(self, file: Path, expectation: str) -> None:
        command, condition = expectation.split("=>")
        answer = self.answer(file, *shlex.split(command))
        names = {"encloses": encloses, "kinds": kinds, "F": Fraction, **exact(answer)}
        self.assertTrue(eval(condition.strip(), names), f"{expectation}\n{answer}")

    def test_every_file_meets_its_expectations(self) -> None:
        files = sorted([*ROOT.glob("proofs/**/*.claim"), *ROOT.glob("examples/**/*.claim")])
        self.assertTrue(files)
        for file in files:
            with self.subTest(str(file.relative_to(ROOT))):
                expectations = re.findall(r"^# expect: (.*\S)", file.read_text(encoding="utf-8"), re.MULTILINE)
                self.assertTrue(expectations, "the file has no '# expect:' line")
                verdicts = [pair.split("=") for line in expectations if "=>" not in line for pair in line.split()]
                if verdicts:
                    self.check_verdicts(file, dict(verdicts))
                for expectation in expectations:
                    if "=>" in expectation:
                        self.check_condition(file, expectation)

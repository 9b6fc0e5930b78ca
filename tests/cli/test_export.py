"""Asks Z3 for a second opinion on each claim of the gallery that SMT-LIB can state."""

import json
import re
import shutil
import subprocess
import sys
import unittest
from collections import Counter

from program import ROOT, basin

#: Whether a claim with this verdict has a counterexample, or a point where a term has no value.
AGREEING = {"proved": "unsat", "vacuous": "unsat", "refuted": "sat", "undefined": "sat"}


def opinion_on(script: str) -> str:
    try:
        done = subprocess.run(["z3", "-in"], input=script, capture_output=True, text=True, timeout=0.25, check=False)
    except subprocess.TimeoutExpired:
        return "unknown"
    return done.stdout.strip()


@unittest.skipUnless(shutil.which("z3"), "z3 is not on the PATH")
class ExportTest(unittest.TestCase):
    def test_z3_never_contradicts_the_gallery(self) -> None:
        counts: Counter[str] = Counter()
        for file in sorted([*ROOT.glob("proofs/**/*.claim"), *ROOT.glob("examples/**/*.claim")]):
            for name in re.findall(r"(?m)^claim (\w+)", file.read_text(encoding="utf-8")):
                script = basin("export", file, "--claim", name, "--timeout", "0.25")
                self.assertIn(script.returncode, (0, 2, 3), script.stderr)
                answer = opinion_on(script.stdout) if "(set-logic QF_NRA)" in script.stdout else "not asked"
                counts[answer] += 1
                if answer not in ("unknown", "not asked"):
                    with self.subTest(file=file.name, claim=name):
                        [claim] = json.loads(basin("prove", file, "--claim", name, "--json").stdout)["claims"]
                        self.assertEqual(answer, AGREEING.get(claim["verdict"]))
        print(dict(counts), file=sys.stderr)
        self.assertTrue(counts["sat"] and counts["unsat"], counts)

"""Asks Z3 for a second opinion on each claim of the gallery that SMT-LIB can state."""

import json
import shutil
import subprocess
import sys
import unittest
from collections import Counter

from program import ROOT, basin

#: Whether a claim with this verdict has a counterexample, or a point where a term has no value.
AGREEING = {"proved": "unsat", "vacuous": "unsat", "refuted": "sat", "undefined": "sat"}


@unittest.skipUnless(shutil.which("z3"), "z3 is not on the PATH")
class ExportTest(unittest.TestCase):
    def test_z3_never_contradicts_the_gallery(self) -> None:
        counts: Counter[str] = Counter()
        for file in sorted([*ROOT.glob("proofs/**/*.claim"), *ROOT.glob("examples/**/*.claim")]):
            proof = basin("prove", file, "--json", "--timeout", "2")
            for claim in json.loads(proof.stdout)["claims"] if proof.returncode != 2 else []:
                script = basin("export", file, "--claim", claim["name"])
                self.assertIn(script.returncode, (0, 2), script.stderr)
                if "(set-logic QF_NRA)" not in script.stdout or claim["verdict"] not in AGREEING:
                    counts["not asked"] += 1
                    continue
                call = ["z3", "-in", "-t:200", "-T:1"]
                answer = subprocess.run(call, input=script.stdout, capture_output=True, text=True, check=False).stdout
                with self.subTest(file=file.name, claim=claim["name"]):
                    first = answer.partition("\n")[0]
                    self.assertIn(first, (AGREEING[claim["verdict"]], "unknown", "timeout"))
                    counts[first] += 1
        print(dict(counts), file=sys.stderr)
        self.assertTrue(counts["sat"] and counts["unsat"], counts)

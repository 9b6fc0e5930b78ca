"""What a released version wrote still opens. Never regenerate tests/stored: add a folder for a new format."""

import json
import shutil
import tempfile
import unittest
from pathlib import Path

from program import ROOT, basin

STORED = ROOT / "tests/stored/format-1"


class StoredTest(unittest.TestCase):
    def test_a_certificate_replays(self) -> None:
        answer = json.loads(basin("verify", STORED / "methods.claim", STORED / "methods.cert", "--json").stdout)
        self.assertTrue(answer["accepted"], answer)
        self.assertEqual([claim["verdict"] for claim in answer["claims"]], ["proved"] * 6 + ["refuted", "undefined"])

    def test_a_sweep_resumes(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            results = shutil.copy(STORED / "sweep.jsonl", Path(folder))
            done = basin("sweep", "phase-retrieval", "--seeds", "3", "--set", "n=3", "--out", results, "--json")
        answer = json.loads(done.stdout)
        self.assertEqual((answer["ran"], answer["missing"]), (1, 0))

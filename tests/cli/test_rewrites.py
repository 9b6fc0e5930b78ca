"""A claim keeps its verdict when it is written another way."""

import json
import tempfile
import unittest
from pathlib import Path

from program import basin
from rewritten_claims import REWRITES


class RewritesTest(unittest.TestCase):
    def test_each_rewrite_has_the_verdict_of_its_original(self) -> None:
        for rewrite in REWRITES:
            with self.subTest(rewrite.label()), tempfile.TemporaryDirectory() as folder:
                file = Path(folder) / "rewritten.claim"
                file.write_text(rewrite.rewritten(), encoding="utf-8")
                done = basin("prove", file, "--claim", rewrite.claim, "--json", "--timeout", "120")
                self.assertEqual(done.stderr, "")
                self.assertEqual(json.loads(done.stdout)["claims"][0]["verdict"], rewrite.verdict())

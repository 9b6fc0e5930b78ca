"""A write that fails, or a kill in the middle of one, leaves each output file as it was."""

import json
import os
import resource
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from program import PROGRAM, basin

STEPS = "var z[2] in ball([0, 0], 2)\nclaim c: correlated(z, z, [0, 0], 1/2, 1/4, 0)\n"
FAMILY = "let small = normal(2)\nlet large = normal(400)\nclaim c: sum(small) + sum(large) < 1000\n"
RUN = ("run", "steps.claim", "--from", "[1, 1]", "--eta", "1e-6", "--csv", "out.csv", "--steps")


class OutputFilesTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "steps.claim").write_text(STEPS)
        (self.folder / "family.claim").write_text(FAMILY)

    def files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def expect_no_room(self, room: int, *words: str) -> None:
        """A limit on the size of files fails a write as a full disk does."""
        done = subprocess.run(
            [PROGRAM, *words],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        )
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertRegex(done.stderr, "cannot write '.*': File too large")

    def test_a_failed_write_keeps_the_older_file(self) -> None:
        for name in ("out.cert", "out.csv", "out.smt2", "out.html"):
            (self.folder / name).write_text("older")
        before = self.files()
        for room, words in [
            (30, ("prove", "steps.claim", "--certificate", "out.cert")),
            (30, ("bound", "steps.claim", "z[0]", "--certificate", "out.cert")),
            (30, ("export", "steps.claim", "--out", "out.smt2")),
            (300, (*RUN, "10")),
            (300, (*RUN, "1000000000")),
            (1000, ("prove", "steps.claim", "--report", "out.html")),
        ]:
            with self.subTest(words):
                self.expect_no_room(room, *words)
                self.assertEqual(self.files(), before)

    def test_a_sample_is_replaced_whole_or_not_at_all(self) -> None:
        self.assertEqual(basin("sample", "family.claim", "--out", ".", folder=self.folder).returncode, 0)
        before = self.files()
        self.expect_no_room(1000, "sample", "family.claim", "--out", ".", "--set", "small=normal(3)")
        self.assertEqual(self.files(), before)

    def test_a_sweep_keeps_whole_lines_and_resumes(self) -> None:
        words = ("sweep", "family.claim", "--seeds", "20", "--out", "out.jsonl", "--json")
        self.expect_no_room(1000, *words)
        kept = [json.loads(line) for line in (self.folder / "out.jsonl").read_text().splitlines()][1:]
        self.assertGreater(len(kept), 0)
        result = json.loads(basin(*words, folder=self.folder).stdout)
        self.assertEqual((result["ran"], result["cells"][0]["proved"]), (20 - len(kept), 20))

    def test_a_kill_leaves_nothing(self) -> None:
        try:
            os.close(os.open(self.folder, os.O_TMPFILE | os.O_WRONLY))
        except (AttributeError, OSError):
            self.skipTest("this file system has no files without a name")
        (self.folder / "out.csv").write_text("older")
        before = self.files()
        with subprocess.Popen([PROGRAM, *RUN, "1000000000"], cwd=self.folder, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not self.has_written(process.pid):
                time.sleep(0.01)
            self.assertIsNone(process.poll())
            process.kill()
        self.assertEqual(self.files(), before)

    def has_written(self, process: int) -> bool:
        try:
            return any(
                file.readlink().parent == self.folder.resolve() and file.stat().st_size > 10_000
                for file in Path(f"/proc/{process}/fd").iterdir()
            )
        except FileNotFoundError:  # it closed one meanwhile
            return False

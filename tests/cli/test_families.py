"""Random data, `sample` and `sweep`."""

import hashlib
import json
import math
import subprocess
import tempfile
import time
import unittest
from fractions import Fraction
from pathlib import Path
from typing import Any

from program import PROGRAM, ROOT, basin

COIN = "let p = 1/2\nlet scale = 1\nlet u = uniform()\nclaim low: u < scale*p\n"
SWEEP = ("sweep", "coin.claim", "--seeds", "20", "--grid", "p=0,1/2,1")


class FolderTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "coin.claim").write_text(COIN)

    def answer(self, *words: str, code: int = 0) -> Any:
        done = basin(*words, "--json", folder=self.folder)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return json.loads(done.stdout)

    def refuses(self, cause: str, *words: str) -> None:
        done = basin(*words, folder=self.folder)
        self.assertEqual(done.returncode, 2, done.stdout)
        self.assertIn(cause, done.stderr)

    def written(self, text: str) -> str:
        (self.folder / "own.claim").write_text(text)
        return "own.claim"


class DataTest(FolderTest):
    def test_draws_have_their_distributions(self) -> None:
        # Each margin is about four standard errors.
        text = """
            let g = normal(100000)
            let h = normal(100000)
            let product = normal(100000) * normal(100000)
            let u = uniform(100000)
            let b = bernoulli(0.3, 100000)
            let directions = unit_vector(4000, 4)
            let Q = orthogonal(40)
            claim normal: abs([mean(g), mean(g^2) - 1, mean(g^4) - 3]) < [0.013, 0.018, 0.13]
            claim folded: abs(mean(abs(g)) - sqrt(2/pi)) < 0.008
            claim independent: abs([mean(g*h), mean(g[1:]*g[:-1]), mean(product)]) < 0.013
            claim uniform: 0 < min(u) and max(u) < 1 and abs([mean(u) - 1/2, mean(u^2) - 1/3]) < 0.004
            claim bernoulli: abs(mean(b) - 0.3) < 0.006 and sqnorm(b*(1 - b)) == 0
            claim sphere: abs(mean(directions, axis=0)) < 0.032 and abs(mean(directions^2, axis=0) - 1/4) < 0.016
            claim mixed: abs(sum(Q^4) - 3*40/42) < 0.35
        """
        self.answer("prove", self.written(text))

    def test_lengths_are_exact(self) -> None:
        text = "let n = 1\nlet Q = orthogonal(n)\nlet x = unit_vector(n)\nclaim c: Q @ Q.T == eye(n) and sqnorm(x) == 1"
        for n in (1, 2, 4, 5, 11):
            self.answer("prove", self.written(text), "--set", f"n={n}")

    def test_rounded_results(self) -> None:
        text = """
            claim nearest: round_to([pi, -0.26, 0.25], 1/2) == [3, -0.5, 0.5]
            claim largest: largest([1, 5, -7, 3], 2) == [0, 1, 0, 1]
            claim eigen: abs(top_eigenvector([[-23, -36], [-36, -2]], 2) - [[0.6, 0.8], [-0.8, 0.6]]) < 1e-4
            claim descent: abs(l1_descent(eye(3), [1, -3, 2], 0.9^range(80)) - [0, -1, 0]) < 1e-3
            claim evaluated: evaluated([1, 2] / 3) == [1/3, 2/3]
        """
        self.answer("prove", self.written(text))

    def test_a_draw_that_would_repeat_is_refused(self) -> None:
        for text, cause in {
            "let A = [normal(2) for i in range(3)]": "no loop",
            "def f(z) = z + normal()\nlet a = f(1)": "no loop",
            "let a = normal()\nlet seed = 1": "must come before",
            "let seed = 1/2\nlet a = normal()": "whole number",
            "let a = bernoulli(2, 3)": "between 0 and 1",
        }.items():
            self.refuses(cause, "prove", self.written(text + "\nclaim c: 1 > 0\n"))


class SampleTest(FolderTest):
    def test_every_family_is_decided(self) -> None:
        for family in sorted(ROOT.glob("checks/families/*.claim")):
            with self.subTest(family.stem):
                self.answer("prove", self.answer("sample", family.stem, "--seed", "0", "--out", "out")["file"])

    def test_a_fit_reaches_what_the_strongest_spectral_bound_proves(self) -> None:
        sizes = ["--set", "n=100", "--set", "m=2000", "--set", "radius=1/32"]
        file = self.answer("sample", "phase-retrieval", "--seed", "0", *sizes, "--out", "out")["file"]
        self.answer("prove", file, "--set", "alpha=0.65")
        fit = self.answer("fit", file, "--max", "alpha", "--between", "0", "100", "--timeout", "200", code=3)
        self.assertGreaterEqual(float(fit["proved"]), 0.65)
        self.assertNotIn("stopped", fit)

    def test_the_bytes_of_a_seed_never_change(self) -> None:
        text = "let A = normal(3, 3)\nlet u = uniform(4)\nlet b = bernoulli(0.3, 9)\nlet x = unit_vector(3)\n"
        self.written(text + "let P = orthogonal(3)\nlet Q = orthogonal(6)\n")
        digests = []
        for seed in ("7", "8"):
            files = self.answer("sample", "own.claim", "--seed", seed, "--out", "out")["data"]
            digests.append(hashlib.sha256(b"".join((self.folder / file).read_bytes() for file in files)).hexdigest())
        self.assertEqual(digests[0][:16], "0d5da4096755ddf6")
        self.assertNotEqual(digests[0], digests[1])

    def test_the_files_hold_the_instance_that_is_swept(self) -> None:
        (self.folder / "shift.csv").write_text("1,2\n")
        self.written(
            """
            let n = 1
            let A = normal(n, 101) + sum(load("shift.csv"))
            let column = normal(3, 1) / 3
            let cube = uniform(2, 2, 2)
            let root = sqrt(2) * normal(2)
            var t in [0, 1]
            claim c: t != abs(A[-1, 0] + column[2, 0] + cube[1, 0, 1] + root[0]^2) / 100
            """
        )
        file = self.answer("sample", "own.claim", "--seed", "2", "--set", "n=100", "--out", "a/b")["file"]
        self.answer("sweep", "own.claim", "--seeds", "3", "--set", "n=100", "--out", "results")
        records = [json.loads(line) for line in (self.folder / "results").read_text().splitlines()[1:]]
        swept = {record["seed"]: record["claims"][0]["witness"] for record in records}
        self.assertEqual(self.answer("prove", file, code=1)["claims"][0]["witness"], swept[2])
        self.assertNotEqual(swept[1], swept[2])

    def test_bad_input_writes_nothing(self) -> None:
        self.refuses("phase-retrieval", "sample", "phase-retreival", "--out", "out")
        self.refuses("no `let k`", "sample", "logistic", "--set", "k=1", "--out", "out")
        self.refuses("no `let k`", "sweep", "logistic", "--seeds", "2", "--grid", "k=1", "--out", "out")
        self.refuses("different values", *SWEEP[:-1], "p=0.5,1/2", "--out", "out")
        self.refuses("1 <= K <= N", *SWEEP, "--shard", "0/2", "--out", "out")
        self.written("let seed = 0\nclaim c: 1 > 0")
        self.refuses("no random data", "sweep", "own.claim", "--seeds", "2", "--out", "out")
        self.assertFalse((self.folder / "out").exists())


class SweepTest(FolderTest):
    def test_every_thread_reads_calls_nested_to_the_limit(self) -> None:
        calls = "".join(f"def f{depth + 1}(t) = f{depth}(t)\n" for depth in range(990))
        name = self.written(f"let u = uniform()\ndef f0(t) = t\n{calls}claim deep: f990(u) > 0\n")
        (cell,) = self.answer("sweep", name, "--seeds", "100", "--threads", "2", "--out", "results")["cells"]
        self.assertEqual(cell["proved"], 100)

    def test_counts_and_the_exact_interval(self) -> None:
        never, half, always = self.answer(*SWEEP, "--out", "results")["cells"]
        self.assertEqual((never["p"], never["refuted"], never["counterexamples"]), ("0", 20, list(range(20))))
        self.assertEqual((always["proved"], always["interval"]), (20, ["0.8315", "1"]))

        def chance(counts: range, p: Fraction) -> Fraction:
            return sum((math.comb(20, k) * p**k * (1 - p) ** (20 - k) for k in counts), Fraction(0))

        lower, upper = map(Fraction, half["interval"])
        step, above, below = Fraction(1, 10000), range(half["proved"], 21), range(half["proved"] + 1)
        self.assertTrue(chance(above, lower) <= Fraction(1, 40) < chance(above, lower + step))
        self.assertTrue(chance(below, upper) <= Fraction(1, 40) < chance(below, upper - step))

    def test_threads_shards_and_torn_files_change_no_count(self) -> None:
        cells = self.answer(*SWEEP, "--out", "whole", "--threads", "1")["cells"]
        self.assertEqual(self.answer(*SWEEP, "--out", "parallel", "--threads", "4")["cells"], cells)
        whole = (self.folder / "whole").read_bytes()
        for length in (10, len(whole) // 2, len(whole) - 1, len(whole)):
            (self.folder / "torn").write_bytes(whole[:length])
            resumed = self.answer(*SWEEP, "--out", "torn")
            self.assertEqual((resumed["cells"], resumed["ran"]), (cells, min(60, 61 - whole[:length].count(b"\n"))))
            self.assertEqual((self.folder / "torn").read_bytes().count(b"\n"), 61)
        (self.folder / "parts").mkdir()
        shards = [self.answer(*SWEEP, "--out", f"parts/{k}.jsonl", "--shard", f"{k}/3")["ran"] for k in (1, 2, 3)]
        merged = self.answer(*SWEEP, "--out", "all", "--merge", "parts", "--merge", "parts/2.jsonl", "--no-run")
        self.assertEqual((shards, merged["cells"]), ([20, 20, 20], cells))

    def test_a_killed_sweep_resumes(self) -> None:
        words = ("sweep", "phase-retrieval", "--seeds", "60", "--out", "results")
        results = self.folder / "results"
        with subprocess.Popen([PROGRAM, *words], cwd=self.folder, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not (results.exists() and results.read_bytes().count(b"\n") > 3):
                time.sleep(0.002)
            process.kill()
        kept = results.read_bytes().count(b"\n") - 1
        self.assertEqual(self.answer(*words)["ran"], 60 - kept)
        seeds = [json.loads(line)["seed"] for line in results.read_text().splitlines()[1:]]
        self.assertEqual(sorted(seeds), list(range(60)))

    def test_a_longer_limit_retries_the_undecided(self) -> None:
        words = ("sweep", "phase-retrieval", "--seeds", "2", "--out", "results")
        cell = self.answer(*words, "--limit", "1e-6")["cells"][0]
        self.assertEqual((cell["undecided"], cell["interval"]), (2, ["0", "1"]))
        self.assertEqual(self.answer(*words, "--limit", "1e-6")["ran"], 0)
        self.assertEqual(self.answer(*words)["cells"][0]["proved"], 2)

    def test_results_on_other_data_are_refused(self) -> None:
        (self.folder / "loads.claim").write_text('let a = load("a.csv")\nlet k = 0\nclaim c: sum(a) + sum(k) <= 0.4\n')
        sweep = ("sweep", "loads.claim", "--seeds", "1", "--grid", 'k=0,load("k.csv")', "--out", "results")
        for name in ("a.csv", "k.csv"):
            (self.folder / name).write_text("0.1,0.1\n")
        self.assertEqual([cell["proved"] for cell in self.answer(*sweep)["cells"]], [1, 1])
        for name in ("a.csv", "k.csv"):
            (self.folder / name).write_text("0.1,0.1000000000000000000000001\n")
            self.refuses("other settings", *sweep)
            (self.folder / name).write_text("0.1,0.1\n")

    def test_other_files_are_left_alone(self) -> None:
        self.answer(*SWEEP, "--out", "results")
        before = (self.folder / "results").read_bytes()
        self.refuses("other settings", *SWEEP, "--out", "results", "--set", "scale=2")
        self.refuses("other settings", *SWEEP, "--out", "other", "--set", "scale=2", "--merge", "results")
        self.refuses("not the results file", *SWEEP, "--out", self.written("notes without a line end"))
        (self.folder / "coin.claim").write_text(COIN.replace("<", ">"))
        self.refuses("other settings", *SWEEP, "--out", "results")
        self.assertEqual((self.folder / "results").read_bytes(), before)
        self.assertEqual((self.folder / "own.claim").read_text(), "notes without a line end")

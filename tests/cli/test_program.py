"""The program as a script or a person at a terminal sees it."""

import json
import os
import pty
import re
import signal
import subprocess
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

from program import PROGRAM, ROOT, basin

EASY = "let c = 1\nvar x in [0, 1]\nclaim below: x <= c\nclaim above: x >= 0\n"
# True by a margin of 1e-9 on a whole surface, and with no algebraic reason that a method looks for.
HARD = """
var z[6] in [0.1, 0.3]
let s = sum(sin(z * z[0]) * z[1])
claim hard: atan(s) + atan(1/s) <= pi/2 + 1e-9 * (1 + z[5]) and asin(s) + acos(s) <= pi/2 + 1e-9
claim easy: z[0] <= 1
"""


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "easy.claim").write_text(EASY)
        (self.folder / "hard.claim").write_text(HARD)

    def test_the_version_names_the_chosen_instruction_set(self) -> None:
        self.assertRegex(basin("--version", simd="baseline").stdout, r"^basin [\d.]+ \(baseline\)$")

    def expect(self, code: int, *words: str) -> str:
        done = basin(*words, folder=self.folder)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        self.assertEqual(done.stdout if code == 2 else done.stderr, "")
        return done.stdout + done.stderr

    def test_verdicts_set_the_exit_code(self) -> None:
        self.assertRegex(self.expect(0, "prove", "easy.claim"), r"below +PROVED .*\nabove +PROVED")
        below, above = json.loads(self.expect(1, "prove", "easy.claim", "--set", "c=1/2", "--json"))["claims"]
        self.assertEqual((below["verdict"], above["verdict"]), ("refuted", "proved"))
        self.assertTrue(Fraction(1, 2) < Fraction(below["witness"]["x"]) <= 1)
        self.expect(0, "prove", "--set=c=-1", "--claim", "above", "--threads", "1", "easy.claim")

    def test_values_pass_through_as_text(self) -> None:
        for name in ("-x.claim", "[a,b]", " spaced", "verify", "++"):
            (self.folder / name).write_text(EASY)
            self.expect(0, "prove", name, "--certificate", "-" + name.lstrip("-") + "c")
        self.expect(0, "prove", "easy.claim", "--set", "c=[1,2]", "--set", "c = [ 3 , 4 ]")

    def test_bad_usage_names_its_cause(self) -> None:
        for words, cause in [
            ((), "basin COMMAND --help"),
            (("proof",), "no command 'proof'"),
            (("easy.claim",), "basin prove easy.claim"),
            (("--json", "prove", "easy.claim"), "command comes first"),
            (("bound", "easy.claim", "x", "--claim", "middle"), "below, above"),
            (("fit", "easy.claim", "--max", "c"), "need --between"),
            (("sweep", "easy.claim", "--seeds", "1", "--out", "out", "--grid", "c"), "--grid:1:1: error"),
            (("prove",), "FILE is required"),
            (("prove", "absent.claim"), "absent.claim"),
            (("prove", "easy.claim", "hard.claim"), "hard.claim"),
            (("prove", "easy.claim", "--fast"), "--fast"),
            (("prove", "easy.claim", "--timeout", "-1"), "--timeout"),
            (("prove", "easy.claim", "--timeout", "soon"), "'soon'"),
            (("prove", "easy.claim", "--threads", "1.5"), "'1.5'"),
            (("prove", "easy.claim", "--claim", "middle"), "below, above"),
            (("prove", "easy.claim", "--set", "d=1"), "no `let d`"),
            (("prove", "easy.claim", "--certificate", "--json"), "--certificate needs"),
            (("prove", "easy.claim", "--certificate", ""), "--certificate needs"),
            (("prove", "easy.claim", "--certificate", "no/folder"), "cannot write"),
            (("prove", "easy.claim", "--certificate", "easy.claim"), "it is the input"),
            (("verify", "easy.claim", "absent"), "cannot read 'absent'"),
            (("verify", "easy.claim", "."), "cannot read '.'"),
        ]:
            with self.subTest(words):
                self.assertIn(cause, self.expect(2, *words))
        self.assertEqual((self.folder / "easy.claim").read_text(), EASY)

    def test_clarke_takes_the_common_options(self) -> None:
        words = ("clarke", "c*abs(t)", "--at", "t=0", "--with", "easy.claim", "--set", "c=3", "--json")
        result = json.loads(self.expect(0, *words))
        self.assertEqual(result["vertices"], [["-3"], ["3"]])
        self.assertIsInstance(result["seconds"], float)
        self.assertEqual(self.expect(0, "help", "clarke"), self.expect(0, "clarke", "--help"))

    def test_bad_input_names_its_place(self) -> None:
        (self.folder / "bad.claim").write_text("var x\nclaim c: x <= y\n")
        self.assertTrue(self.expect(2, "prove", "bad.claim", "--json").startswith("bad.claim:2:15: error: "))

    def test_each_command_has_help_and_a_section_in_the_manual(self) -> None:
        commands = re.findall(r"^  ([a-z]+) ", self.expect(0, "--help").split("Commands:")[1], re.MULTILINE)
        self.assertEqual(commands[:2], ["prove", "verify"])
        for command in commands:
            with self.subTest(command):
                self.assertIn(f"Example: basin {command} ", self.expect(0, command, "--help"))
                self.assertRegex((ROOT / "docs/commands.md").read_text(), rf"(?m)^(#+|\|) .*\b{command}\b")

    def test_a_certificate_is_bound_to_the_data_and_the_options(self) -> None:
        (self.folder / "data.claim").write_text('let v = load("v.csv")\nlet c = 0\nclaim a: v > c\nclaim b: v < 9\n')
        (self.folder / "v.csv").write_text("1,2\n")
        self.expect(0, "prove", "data.claim", "--claim", "a", "--certificate", "cert")
        self.assertTrue(
            json.loads(self.expect(0, "verify", "data.claim", "cert", "--claim", "a", "--json"))["accepted"]
        )
        self.assertIn("no verdict on b", self.expect(1, "verify", "data.claim", "cert"))
        self.assertIn("line 2", self.expect(1, "verify", "data.claim", "cert", "--claim", "a", "--set", "c=1/2"))
        (self.folder / "v.csv").write_text("1,3\n")
        self.assertIn("line 2", self.expect(1, "verify", "data.claim", "cert", "--claim", "a"))

    def test_a_short_certificate_cannot_fill_the_memory(self) -> None:
        self.expect(0, "prove", "easy.claim", "--certificate", "cert")
        lines = (self.folder / "cert").read_text().splitlines()
        lines[3] += " values=" + "1e99999," * 100_000
        (self.folder / "cert").write_text("\n".join(lines))
        self.assertRegex(self.expect(1, "verify", "easy.claim", "cert"), "line 4.*too long")

    def test_bound_shows_the_digits_that_its_tolerance_needs(self) -> None:
        self.assertIn("min in [0.33333333, ", self.expect(0, "bound", "easy.claim", "x + 1/3"))
        low, high = json.loads(self.expect(0, "bound", "easy.claim", "x + 1/3", "--tol", "1e-70", "--json"))["min"]
        self.assertTrue(Fraction(low) <= Fraction(1, 3) <= Fraction(high) <= Fraction(low) + Fraction("1e-70"))

    def test_a_hard_claim_does_not_starve_the_next(self) -> None:
        hard, easy = json.loads(self.expect(3, "prove", "hard.claim", "--timeout", "1", "--json"))["claims"]
        self.assertEqual((hard["verdict"], easy["verdict"]), ("undecided", "proved"))
        self.assertIn("time limit of 1 s", hard["reason"])
        self.assertIn("--timeout", hard["advice"])
        self.assertLess(hard["share_proved"], 1)

    def test_a_terminal_shows_progress_and_ctrl_c_reports_what_is_known(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        command = [str(PROGRAM), "prove", "hard.claim"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=terminal, text=True) as process:
            os.close(terminal)
            while b"% proved" not in os.read(screen, 1000):
                pass
            process.send_signal(signal.SIGINT)
            output = process.communicate(timeout=30)[0]
        self.assertEqual(process.returncode, 3)
        self.assertRegex(output, r"hard +UNDECIDED.*\n  why: interrupted")

    def test_the_watchdog_ends_a_command_that_is_stuck(self) -> None:
        os.mkfifo(self.folder / "never")
        self.assertIn("time limit", self.expect(3, "verify", "easy.claim", "never", "--timeout", "0.1"))

    def test_an_exported_claim_keeps_its_verdict(self) -> None:
        self.assertIn("--claim below", self.expect(2, "export", "easy.claim"))
        for value, code in (("1", 0), ("0.999", 1)):
            self.expect(0, "export", "easy.claim", "--claim", "below", "--set", f"c={value}", "--out", "below.smt2")
            self.expect(code, "prove", "below.smt2")

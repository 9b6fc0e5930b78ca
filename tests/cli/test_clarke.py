"""`basin clarke`, from outside."""

import json
import unittest
from fractions import Fraction
from typing import Any

from program import basin


class ClarkeTest(unittest.TestCase):
    def answer(self, expression: str, at: str, *words: str, code: int = 0) -> Any:
        done = basin("clarke", expression, "--at", at, *words, "--json")
        self.assertEqual(done.returncode, code, done.stderr)
        return json.loads(done.stdout)

    def test_polytope(self) -> None:
        answer = self.answer("abs(abs(x) + y) + 2*x", "x=0,y=0")
        self.assertEqual(answer["vertices"], [["1", "-1"], ["1", "1"], ["3", "-1"], ["3", "1"]])
        self.assertEqual((answer["stationary"], answer["shortest"]), (False, ["1", "0"]))

    def test_ball(self) -> None:
        answer = self.answer("norm(w) + dot(w, [3, 4])", "w=[0, 0]")
        self.assertNotIn("vertices", answer)
        self.assertEqual((answer["shortest"], answer["shortest_length"]), (["2.4", "3.2"], "4"))

    def test_irrational_entries_are_enclosed(self) -> None:
        lower, upper = map(Fraction, self.answer("norm(w)", "w=[1, 1]")["shortest"][0])
        self.assertTrue(lower**2 < Fraction(1, 2) < upper**2 and upper - lower < 1e-15)

    def test_candidates(self) -> None:
        wrong = self.answer("relu(x) - relu(-x)", "x=0", "--candidate", "0", code=1)["candidate"]
        self.assertEqual(wrong, {"subgradient": False, "rounding": None, "distance": "1", "nearest": ["1"]})
        for text, rounding, code in (
            ("1/3", None, 0),
            ("0.33333333333333337", "double", 0),
            ("0.33333334", "single", 0),
            ("0.333333333334", None, 1),
        ):
            found = self.answer("abs(x)/3", "x=0", "--candidate", text, code=code)["candidate"]
            self.assertEqual((found["subgradient"], found["rounding"]), (text == "1/3", rounding))

    def test_not_lipschitz(self) -> None:
        answer = self.answer("sqrt(abs(x))", "x=0", code=1)
        self.assertEqual(answer["verdict"], "undefined")
        self.assertIn("not locally Lipschitz", answer["reason"])

    def test_bad_input(self) -> None:
        for words, message in (
            (["abs(x)"], "--at"),
            (["abs(x)", "--at", "x"], "NAME=VALUE"),
            (["abs(x)", "--at", "x=0,x=1"], "twice"),
            (["abs(x)", "--at", "x=1/0"], "no value"),
            (["abs(y)", "--at", "x=0"], "y"),
            (["abs(x)", "--at", "x=[0,0]"], "must give a number"),
            (["abs(x)", "--at", "x=0", "--candidate", "1,2"], "2 entries"),
        ):
            done = basin("clarke", *words)
            self.assertEqual(done.returncode, 2, words)
            self.assertIn(message, done.stderr)


if __name__ == "__main__":
    unittest.main()

"""How the time of a gallery claim changes when it is written another way."""

import statistics
import sys
from pathlib import Path

from timing import Bench, row, table

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from rewritten_claims import REWRITES


def rewrites(bench: Bench) -> None:
    table("Rewritten, and over twice as slow or as quick", "Before", "After", "Ratio")
    ratios = []
    for rewrite in REWRITES:
        before, after = (
            bench.basin("prove", bench.write("rewritten.claim", text), "--claim", rewrite.claim)
            for text in (rewrite.original(), rewrite.rewritten())
        )
        assert before.answer["claims"][0]["verdict"] == after.answer["claims"][0]["verdict"], rewrite.label()
        ratios.append(after.seconds / before.seconds)
        if not 0.5 <= ratios[-1] <= 2:
            row(rewrite.label(), f"{before.seconds:.4f}", f"{after.seconds:.4f}", f"{ratios[-1]:.2f}")
    row(f"The median of all {len(ratios)}", "", "", f"{statistics.median(ratios):.2f}")

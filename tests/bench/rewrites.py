"""Prints how the CPU time of a gallery claim changes when it is written another way.

python tests/bench/rewrites.py build/bin/basin
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from rewritten_claims import REWRITES


class Timing(NamedTuple):
    seconds: float
    verdict: str


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def prove(program: Path, text: str, claim: str, timeout: float) -> Timing:
    """The whole process on one thread: the best of three runs, unless one takes over a second."""
    timings: list[Timing] = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "timed.claim"
        file.write_text(text, encoding="utf-8")
        command = [program, "prove", file, "--claim", claim, "--json", "--threads", "1", "--timeout", str(timeout)]
        while len(timings) < 3 and all(timing.seconds < 1 for timing in timings):
            start = children_seconds()
            done = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, check=False)
            verdict = json.loads(done.stdout)["claims"][0]["verdict"] if done.returncode in (0, 1, 3) else "error"
            timings.append(Timing(children_seconds() - start, verdict))
    return min(timings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each run")
    options = parser.parse_args()
    print(f"{'original':>11} {'rewritten':>11} {'ratio':>7}")
    ratios = []
    for rewrite in REWRITES:
        before, after = (
            prove(options.program.resolve(), text, rewrite.claim, options.timeout)
            for text in (rewrite.original(), rewrite.rewritten())
        )
        ratios.append(after.seconds / before.seconds)
        change = "" if after.verdict == before.verdict else f": {after.verdict}, not {before.verdict}"
        times = f"{1000 * before.seconds:8.1f} ms {1000 * after.seconds:8.1f} ms"
        print(f"{times} {ratios[-1]:7.2f}  {rewrite.label()}{change}", flush=True)
    print(f"{len(ratios)} rewrites, with ratios from {min(ratios):.2f} to {max(ratios):.2f}")


if __name__ == "__main__":
    main()

"""Times basin on freshly seeded instances, beside the peers that are on PATH. Prints Markdown tables."""

import argparse
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from commands import commands
from peers import census, growth, provers
from rewrites import rewrites
from steps import steps
from timing import Bench


def scaling(bench: Bench) -> None:
    """In a process of its own, since a child's peak memory is never below its parent's."""
    print(flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name("scaling.py"), bench.program], check=True)


def kernels(bench: Bench) -> None:
    for program in sorted(bench.build.glob("bin/bench_*")):
        subprocess.run([program], check=True)


def main() -> None:
    parts = {part.__name__: part for part in (provers, growth, census, commands, steps, rewrites, scaling, kernels)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--limit", type=float, default=10, help="seconds for each peer or command")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    build = options.build.resolve()
    sys.path.append(str(build / "python"))
    print(f"Seed {options.seed}; CPU seconds on one thread. In brackets is a peer's time over ours.")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only:
            parts[name](Bench(build, Path(folder), options.seed, options.limit))


if __name__ == "__main__":
    main()

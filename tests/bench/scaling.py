"""Prints how CPU time and peak memory grow when a job is made ten times larger, twice. Needs Linux and gnuplot.

python3 tests/bench/scaling.py build/bin/basin
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

STEP = "var z[4] in ball(zeros(4), 3)\nclaim c: correlated(z * [1, 2, 3, 4], z, zeros(4), 1/2, 1/10, 0)\n"
PROVE = "prove input.claim"
CERTIFIED = [PROVE, f"{PROVE} --certificate out.cert", "verify input.claim out.cert"]
REPORTED = [*CERTIFIED, f"{PROVE} --report out.html"]
FOLLOW = "run input.claim --from [1,1,1,1] --eta 1e-5 --steps {n}"
CHECK_LOG = "run input.claim --log log.csv --eta 1e-5"


def write(name: str, lines: Iterable[str]) -> None:
    """A line at a time: a child's peak memory is never below that of this process."""
    with Path(name).open("w", encoding="utf-8") as file:
        file.writelines(line + "\n" for line in lines)


def data_rows(count: int) -> None:
    draws = random.Random(0)
    write("A.csv", (",".join(f"{draws.gauss(0, 1):.6f}" for _ in range(4)) for _ in range(count)))
    write(
        "input.claim",
        [
            'let A = load("A.csv")',
            "let x = [0.25, 0.5, 0.5, 1]",
            "def g(z) = mean(((A @ z)^2 - (A @ x)^2)^2) / 4",
            "var z[4] in ball(x, 1/20)",
            "claim c: correlated(grad(g, z), z, x, 1/8, 1/500, 0)",
        ],
    )


def claims(count: int) -> None:
    """Every other one is false."""
    lines = (f"claim c{i}: x^2 + {i}*y <= {i + 1 - i % 2 / 2}" for i in range(count))
    write("input.claim", ["var x in [0, 1]", "var y in [0, 1]", *lines])


def own_variables(count: int) -> None:
    write("input.claim", (f"var x{i} in [1, 2]\nclaim c{i}: 1/x{i} <= {i + 1}" for i in range(count)))


def chained_lets(count: int) -> None:
    lines = (f"let a{i + 1} = a{i}/2 + sin(x + {i})" for i in range(count))
    write("input.claim", ["var x in [0, 1]", "let a0 = x", *lines, f"claim c: a{count} <= 3"])


def guarded_lets(count: int) -> None:
    lines = (f"let a{i + 1} = a{i}/2 + 1/(x + {i + 1})" for i in range(count))
    write("input.claim", ["var x in [0, 1]", "let a0 = x", *lines, f"claim c: a{count} <= 3"])


def random_lets(count: int) -> None:
    write("input.claim", [*(f"let a{i} = uniform(3)" for i in range(count)), "claim c: a0 < 1"])


def steps(_: int) -> None:
    write("input.claim", [STEP])


def log_rows(count: int) -> None:
    steps(count)
    write("log.csv", (",".join(repr((1 - 1e-5 * k) ** t) for k in range(1, 5)) for t in range(count)))


def seeds(_: int) -> None:
    write("input.claim", ["let a = normal(3)", "var z[3] in [0, 1]", "claim c: dot(a, z) <= 2"])


class Job(NamedTuple):
    name: str
    least: int
    prepare: Callable[[int], None]
    commands: list[str]


JOBS = [
    Job("data rows", 200, data_rows, REPORTED),
    Job("claims", 100, claims, REPORTED),
    Job("claims with a variable each", 100, own_variables, CERTIFIED),
    Job("chained lets", 100, chained_lets, CERTIFIED),
    Job("chained lets that divide", 100, guarded_lets, CERTIFIED),
    Job("random lets", 100, random_lets, [PROVE]),
    Job("steps", 1000, steps, [FOLLOW, f"{FOLLOW} --csv out.csv", f"{FOLLOW} --report out.html"]),
    Job("log rows", 1000, log_rows, [CHECK_LOG, f"{CHECK_LOG} --report out.html"]),
    Job("sweep seeds", 20, seeds, ["sweep input.claim --seeds {n} --out out-{n}.jsonl"]),
]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    is_decided: bool

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.megabytes:.0f} MB" + ("" if self.is_decided else ", undecided")


def measure(program: Path, command: str) -> Cost:
    words = [str(program), *command.split(), "--threads", "1", "--timeout", "20"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in ((0, 3) if command.startswith("verify") else (0, 1, 3)):
        print(f"'{command}' ended with {process.returncode}", file=sys.stderr)
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, False)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, process.returncode != 3)


def label(command: str) -> str:
    name, *rest = command.split()
    return " ".join([name, *(word for word in rest if word in {"--certificate", "--report", "--csv", "--log"})])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--only", action="append", choices=[job.name for job in JOBS], help="default: all")
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    print("| What grows | n | Command | At n | At 10 n | At 100 n | Time, last tenfold |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for job in JOBS:
            if arguments.only and job.name not in arguments.only:
                continue
            costs: dict[str, list[Cost]] = {command: [] for command in job.commands}
            for size in (job.least, 10 * job.least, 100 * job.least):
                job.prepare(size)
                for command, row in costs.items():
                    row.append(measure(program, command.format(n=size)))
            for command, row in costs.items():
                cells = [job.name, job.least, f"`{label(command)}`", *row, f"{row[2].seconds / row[1].seconds:.1f}x"]
                print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()

"""Seeds and runs the fuzzer of each reader, under caps on memory and time. See docs/testing.md."""

import argparse
import itertools
import os
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
REPLAY = HERE / "replay.claim"
CAPS = ["-rss_limit_mb=2560", "-timeout=20", "-max_len=8192", "-len_control=0"]
RULES = re.findall(r'(?m)^ +\{"(\w+)", ', (ROOT / "lib/kernel/rule.cpp").read_text())
EDGES = ["-1", "1/3", "1e308", "1e-400", "1e99999", "2147483648", "4294967295", "9223372036854775807"]

SCRIPT = """(set-logic QF_NRA) (set-info :source |two
lines|) (declare-const x Real) (declare-fun |a b| () Real) (declare-const p Bool) ; a comment
(define-fun f ((t Real) (q Bool)) Real (ite q (/ t x) (- t))) (define-const k Real (to_real 2))
(assert (! (let ((s (f |a b| p))) (=> (xor p (distinct s k 0.5)) (= p (<= 0 s (^ x 3))))) :named n))
(assert (or (not p) (> (sqrt x) (log (max x real.pi))))) (echo "a""b") (check-sat) (exit)
"""


def claim_seeds(_: Path) -> Iterator[bytes]:
    for file in sorted([*ROOT.glob("proofs/**/*.claim"), REPLAY]):
        # Small arrays keep each input quick.
        yield re.sub(rb"(?<![.\d])\d{3,}", b"12", re.sub(rb"#.*\n", b"\n", file.read_bytes()))
    head = "let A = [[1, 2], [3, 4]]\nlet n = 2\ndef f(w) = sqnorm(w)\nvar x[2] in [0, 1]\n"
    for example in re.findall(r"`([^`\n]*[(\[][^`\n]*)`", (ROOT / "docs/language.md").read_text("utf-8")):
        yield f"{head}let a = 1\nlet b = 3\nlet m = 2\nlet M = A\nlet u = x\nlet v = x\nlet r = {example}\n".encode()
    yield "var α ∈ [−∞, π];\nclaim c: ¬(α² ≥ 2·α.^3) ⇒ α ≠ 1\r\n".encode()


def smtlib_seeds(basin: Path) -> Iterator[bytes]:
    yield SCRIPT.encode()
    for name in re.findall(r"claim (true_\w+):", REPLAY.read_text()):
        yield subprocess.run([basin, "export", REPLAY, "--claim", name], capture_output=True, check=False).stdout


def delimited_seeds(_: Path) -> Iterator[bytes]:
    heads = ["", "\ufeffsep=;\nA title\n# note\n", "a,b,c\n"]
    for head, delimiter, end in itertools.product(heads, ",;\t |", ["\n", "\r\n"]):
        yield (head + '1,-2.5e-3,1/3\n\n"4",−.5,+6\n').replace(",", delimiter).replace("\n", end).encode()
    yield from (
        b",a,b\n0,1,2\n1,3,4\n",
        b'"a" "b"\n"r" 1 2\n',
        b"1,5;2,25\n3;4\n",
        b'"1,234",NaN\n',
        b"0,1,2\n.1,.2,.3",
    )


def npy_seeds(_: Path) -> Iterator[bytes]:
    codes = {"f2": "e", "f4": "f", "f8": "d", "i1": "b", "i4": "i", "i8": "q", "u2": "H", "u8": "Q", "b1": "?"}
    shapes = itertools.cycle([(6,), (2, 3), (1, 3, 2), (3, 1, 2, 1), (6, 1)])
    for kind, order, fortran in itertools.product(codes, "<>", [False, True]):
        header = repr({"descr": order + kind, "fortran_order": fortran, "shape": next(shapes)}).encode() + b"\n"
        start = b"\2\0" + struct.pack("<I", len(header)) if fortran else b"\1\0" + struct.pack("<H", len(header))
        yield b"\x93NUMPY" + start + header + struct.pack(f"{order}6{codes[kind]}", *range(6))


def certificate_seeds(basin: Path) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "all.cert")
        subprocess.run([basin, "prove", REPLAY, "--certificate", path], stdout=subprocess.DEVNULL, check=False)
        whole = path.read_bytes()
    yield b"basin-certificate 1\ninput 0\nclaim proved true_range\nevaluate\nend 00000000\n"
    # The search took other ways than these rules, so they start from steps without numbers.
    unused = [rule for rule in RULES if not re.search(rf"(?m)^{rule}\b".encode(), whole)]
    print(f"the proofs use {len(RULES) - len(unused)} of {len(RULES)} rules; the others: {unused}", file=sys.stderr)
    for rule, name, literal in itertools.product(unused, ["addends", "gully", "sliding", "difference"], range(3)):
        yield f"claim proved false_{name}\n{rule} literal={literal}\nevaluate\n".encode()
    yield b"command bound\nset c=[1, 0]\nstatement 1/x > 0\nclaim undefined d\nhazard index=0\npoint values=0\n"
    for section in re.findall(rb"(?ms)^claim .*?(?=^claim |^end )", whole):
        yield section
        # Steps that nearly prove a false claim, or nearly refute a true one.
        yield section.replace(b" true_", b" false_") if b" true_" in section else section.replace(b" false_", b" true_")


SEEDS = {
    "claim": claim_seeds,
    "delimited": delimited_seeds,
    "npy": npy_seeds,
    "smtlib": smtlib_seeds,
    "certificate": certificate_seeds,
}


def fuzz(reader: str, build: Path, basin: Path, seconds: int) -> bool:
    corpus = build / "corpus" / reader
    if not corpus.exists():
        seeds = list(SEEDS[reader](basin))
        corpus.mkdir(parents=True)
        for number, seed in enumerate(seeds):
            (corpus / f"seed-{number}").write_bytes(seed)
        words = {word.decode() for seed in seeds for word in re.findall(rb"[a-z_]{2,30}[(=]?", seed)}
        if reader == "certificate":
            sources = "".join(file.read_text("utf-8") for file in ROOT.glob("lib/kernel/**/*.cpp"))
            words |= {f" {field}=" for field in re.findall(r'step_?\.\w+\("(\w+)"', sources)} | {*RULES}
        corpus.with_suffix(".dict").write_text("".join(f'"{word}"\n' for word in [*sorted(words), *EDGES]))
    options = [*CAPS, f"-dict={corpus}.dict", f"-max_total_time={seconds}", f"-artifact_prefix={corpus}-"]
    environment = {"UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1", **os.environ, "BASIN_FUZZ_READER": reader}
    return subprocess.run([build / "bin/fuzz_readers", corpus, *options], env=environment, check=False).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder with BASIN_BUILD_FUZZERS")
    parser.add_argument("--reader", choices=SEEDS, action="append", help="default: all")
    parser.add_argument("--seconds", type=int, default=60, help="for each reader")
    parser.add_argument("--basin", type=Path, help="the program that writes the seeds; default: the build's")
    arguments = parser.parse_args()
    basin = arguments.basin or arguments.build / "bin/basin"
    failed = [name for name in arguments.reader or SEEDS if not fuzz(name, arguments.build, basin, arguments.seconds)]
    if failed:
        sys.exit(f"faults in: {', '.join(failed)}; the inputs are in {arguments.build / 'corpus'}")


if __name__ == "__main__":
    main()

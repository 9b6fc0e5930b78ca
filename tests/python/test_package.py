"""What the package promises around any command: exact data, errors, threads, signals."""

import ctypes
import ctypes.util
import os
import pickle
import shutil
import signal
import threading
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import basin

HARD = """
var z[6] in [0.1, 0.3]
let s = sum(sin(z * z[0]) * z[1])
claim hard: atan(s) + atan(1/s) <= pi/2 + 1e-9 * (1 + z[5]) and asin(s) + acos(s) <= pi/2 + 1e-9
"""


def test_a_witness_is_exact_and_has_the_shape_of_its_variable() -> None:
    result = basin.prove("var M[2, 3] in [0, 1]\nvar t in [0, 1]\nclaim big: sum(M) + t < 20/3\nclaim low: t >= 0")
    assert not result and not result["big"] and result["low"]
    witness: Any = result["big"].witness
    assert witness["M"].shape == (2, 3) and isinstance(witness["t"], Fraction)
    total = witness["M"].sum() + witness["t"]
    assert total >= Fraction(20, 3) and total == result[0].sides[0].left.exact


def test_an_irrational_witness_is_an_enclosure() -> None:
    box: Any = basin.prove("var x in [0, 2]\nclaim c: x^2 != 2")[0].witness_box
    assert box["x"].lower ** 2 < 2 < box["x"].upper ** 2


def test_numbers_of_any_length_pass_both_ways() -> None:
    value = Fraction(7**6000 + 1, 3**9000)
    result = basin.prove("var x in [0, 1]\nclaim c: x + v < 0", data={"v": value})
    witness: Any = result[0].witness
    assert result[0].sides[0].left.exact == witness["x"] + value


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        (0.1, "3602879701896397/2^55"),
        (np.float32([0.1, 1e-45]), "[13421773/2^27, 1/2^149]"),  # type: ignore[arg-type]
        (np.array([0.1], dtype=np.float16), "[819/2^13]"),
        (np.arange(6.0).reshape(2, 3).T[::2], "[[0, 3], [2, 5]]"),
        (np.array([1.5, -2], dtype=">f8"), "[1.5, -2]"),
        (np.array([True, False]), "[1, 0]"),
        (np.array([2**53 + 1, -(2**63)]), "[2^53 + 1, -2^63]"),
        (np.array([2**64 - 1], dtype=np.uint64), "[2^64 - 1]"),
        ([2**53 + 1, 0.5], "[2^53 + 1, 0.5]"),
        ([[Fraction(1, 3), Decimal("0.1")], ["1e-3", 10**30]], "[[1/3, 0.1], [0.001, 10^30]]"),
    ],
)
def test_data_keeps_its_exact_value(value: Any, exact: str) -> None:
    assert basin.prove(f"claim same: v == {exact}", data={"v": value})


def test_a_float_in_set_is_read_as_it_prints_and_an_array_is_not() -> None:
    text = "let c = 0\nclaim tenth: c == 1/10"
    assert basin.prove(text, set={"c": 0.1}) and basin.prove(text, set={"c": [np.float64(0.1), "1 - 0.9"]})
    assert basin.prove(text, set={"c": np.array([0.1])})[0].verdict == "refuted"


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (np.array([[1, np.nan]]), r"entry \[0, 1\] is not finite"),
        (np.array([1j]), "not a finite number"),
        ([[1, 2], [3]], "not a finite number"),
        (np.zeros(0), "empty"),
        (np.ma.masked_equal([1, 2], 2), "masked"),  # type: ignore[no-untyped-call, unused-ignore]
    ],
)
def test_bad_data_is_refused_by_name(value: Any, cause: str) -> None:
    with pytest.raises(basin.UsageError, match=f"'v': .*{cause}"):
        basin.prove("claim c: v == v", data={"v": value})


def test_errors_keep_their_place_across_processes(tmp_path: Path) -> None:
    file = tmp_path / "bad.claim"
    file.write_text("var x\nclaim c: x <= y\n")
    with pytest.raises(basin.InputError) as caught:
        basin.prove(file)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column) == (str(file), 2, 15)
    assert str(error).startswith(f"{file}:2:15: error: {error.message}")
    with pytest.raises(basin.InputError, match="absent.claim"):
        basin.prove("absent.claim")
    with pytest.raises(TypeError, match="timeuot"):
        basin.prove("claim c: 1 > 0", timeuot=1)  # type: ignore[call-arg]


def test_a_certificate_is_bound_to_the_arrays(tmp_path: Path) -> None:
    text, certificate = "var x in [0, 1]\nclaim c: v*x <= 2", tmp_path / "c"
    assert basin.prove(text, data={"v": np.ones(2)}, certificate=certificate)
    assert basin.verify(text, certificate, data={"v": np.ones(2)}).claims[0].verdict == "proved"
    assert not basin.verify(text, certificate, data={"v": np.zeros(2)})


def test_a_notebook_shows_the_text_as_text() -> None:
    assert "which is not &lt; 0" in basin.prove("var x in [0, 1]\nclaim c: x < 0")._repr_html_()


def test_other_threads_run_and_ctrl_c_ends_the_command() -> None:
    is_running = threading.Event()

    def press_ctrl_c() -> None:  # needs the GIL while the command runs
        is_running.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=press_ctrl_c, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        basin.prove(HARD, timeout=30, progress=lambda _: is_running.set())
    result = basin.prove(HARD, timeout=0.2)
    assert (result[0].verdict, result.exit_code) == ("undecided", 3)


def test_the_rounding_mode_is_kept_and_changes_nothing() -> None:
    library = ctypes.CDLL(ctypes.util.find_library("m"))
    downward = {"x86_64": 0x400}.get(os.uname().machine, 0x800000)
    text = "var x in [0, 1]\nclaim holds: exp(x) >= 1 + x\nclaim fails: exp(x) >= 1 + x + 1e-17"
    assert library.fesetround(downward) == 0
    try:
        result = basin.prove(text)
        assert library.fegetround() == downward
    finally:
        library.fesetround(0)
    assert [claim.verdict for claim in result.claims] == ["proved", "refuted"]


def test_tensors_are_exact_even_when_torch_flushes_subnormals() -> None:
    torch = pytest.importorskip("torch")
    weights = torch.tensor([0.1, 1e-45], requires_grad=True)
    half = torch.tensor([[0.1], [3.0]], dtype=torch.bfloat16).T
    torch.set_flush_denormal(True)
    try:
        text = "claim c: w == [13421773/2^27, 1/2^149] and h == [[205/2048, 3]]"
        assert basin.prove(text, data={"w": weights, "h": half})
    finally:
        torch.set_flush_denormal(False)


@pytest.mark.skipif(not shutil.which("gnuplot"), reason="gnuplot is not on the PATH")
def test_a_notebook_shows_the_pictures_of_a_report(tmp_path: Path) -> None:
    claims = "var z[2] in [0, 1]  # <figure><script></figure>\nclaim c: dot(a, z) <= 2"
    result = basin.prove(claims, data={"a": np.array([1.0, 2.0])}, report=tmp_path / "page.html")
    assert result["c"].verdict == "refuted"
    assert result._repr_html_().count("<img ") == 1 and "<script" not in result._repr_html_()
    assert "The arrays that Python passed" in (tmp_path / "page.html").read_text()

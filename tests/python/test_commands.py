"""Each function, on an instance whose answer is known in closed form."""

import inspect
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import basin
from basin import _core

# With d = (z0, 4 z1), correlation holds iff alpha <= min(1 - beta, 4 - 16 beta). Steps up to 1/2 are stable.
QUADRATIC = """
def f(z) = (z[0]^2 + 4*z[1]^2) / 2
let alpha = 1/2
var z[2] in ball([0, 0], 1)
claim regular: correlated(grad(f, z), z, [0, 0], alpha, 1/10, 0)
"""


@pytest.mark.parametrize("command", _core.parameters())
def test_each_function_takes_every_parameter_of_its_command(command: str) -> None:
    functions = [getattr(basin, name) for name in ([command, "frontier"] if command == "fit" else [command])]
    taken = {name.rstrip("_") for function in functions for name in inspect.signature(function).parameters}
    spelt = {"CERT": "certificate", "--no-project": "project", "--no-run": "run"}
    wanted = {spelt.get(name, name).lstrip("-").lower().replace("-", "_") for name in _core.parameters()[command]}
    assert wanted - {"set", "claim", "frontier"} <= taken


def test_bound() -> None:
    result = basin.bound(QUADRATIC, "f(z) - z[0]", tol=1e-4)
    assert result.min and result.max and result.argmin
    assert Fraction(-1, 2) in result.min and Fraction(13, 6) in result.max and result.max.width <= Fraction(1, 10**4)
    assert np.allclose(np.asarray(result.argmin["z"], dtype=float), [1, 0], atol=0.05)


def test_fit_and_its_certificate(tmp_path: Path) -> None:
    result = basin.fit(QUADRATIC, max="alpha", between=(-5, 5.0), certificate=tmp_path / "c")
    assert result.proved and result.refuted and result.failure is not None
    assert Fraction(89, 100) <= result.proved <= Fraction(9, 10) < result.refuted <= Fraction(91, 100)
    assert result.failure.verdict == "refuted"
    replayed = basin.verify(QUADRATIC, tmp_path / "c").variants
    assert (result.proved, "proved") in [(Fraction(section.set["alpha"]), section.verdict) for section in replayed]


def test_frontier() -> None:
    points = [point for point in basin.frontier(QUADRATIC, points=3).frontier if point.proved and point.refuted]
    assert points
    for point in points:
        assert point.proved and point.refuted
        assert point.proved <= min(1 - point.beta, 4 - 16 * point.beta) < point.refuted


def test_audit() -> None:
    result = basin.audit(QUADRATIC, eta=0.1)
    assert (result.verdict, result.theorem_eta, result.covered) == ("proved", Fraction(1, 5), True)
    assert result.stable_eta and Fraction(1, 2) in result.stable_eta
    assert result.rate and Fraction(81, 100) in result.rate


def test_run_from_a_point_and_from_a_log() -> None:
    exact = basin.run(QUADRATIC, from_=[0.5, 0.5], eta=0.1, steps=20)
    assert exact and exact.distance2 and (Fraction(9, 10) ** 40 + Fraction(6, 10) ** 40) / 4 in exact.distance2

    log = [np.array([0.5 * 0.9**t, 0.5 * 0.6**t], dtype=np.float32) for t in range(10)]
    assert basin.run(QUADRATIC, log=log, eta=0.1).precision == "float32"
    log[5] = log[3]
    assert basin.run(QUADRATIC, log=np.array(log), eta=0.1).first_violation == 4


def test_clarke() -> None:
    result = basin.clarke("abs(x) + c*y + sin(t)", {"x": 0, "y": 1, "t": 0}, with_="let c = 2", set={"c": 3})
    assert result.vertices and sorted(result.vertices) == [[-1, 3, 1], [1, 3, 1]]
    assert result.stationary is False and result.shortest == [Fraction(0), Fraction(3), Fraction(1)]
    assert isinstance(result.shortest_length, basin.Enclosure)
    assert result.shortest_length.lower**2 < 10 < result.shortest_length.upper**2


def test_landscape() -> None:
    result = basin.landscape("def f(z) = (z[0]^2 - 2)^2 + z[1]^2\nvar z[2] in [-2, 2]", of="f")
    assert result.complete and sorted(point.kind for point in result.points) == ["minimum", "minimum", "saddle"]
    side: Any = next(point.box[0] for point in result.points if point.kind == "minimum")
    assert min(side.lower**2, side.upper**2) < 2 < max(side.lower**2, side.upper**2)


def test_export() -> None:
    assert "(check-sat)" in basin.export(QUADRATIC).script


def test_autograd_at_a_kink_is_not_always_a_subgradient() -> None:
    torch = pytest.importorskip("torch")
    x = torch.zeros((), requires_grad=True)
    (torch.relu(x) - torch.relu(-x)).backward()
    assert x.grad == 0
    with pytest.raises(AssertionError, match="not shown to be a subgradient"):
        basin.assert_subgradient(x.grad, "relu(x) - relu(-x)", {"x": x})
    basin.assert_subgradient(1, "relu(x) - relu(-x)", {"x": x})
    with pytest.raises(AssertionError, match="UNDEFINED"):
        basin.assert_subgradient(x.grad, "sqrt(abs(x))", {"x": x})


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_autograd_on_a_network_is_a_subgradient_up_to_rounding(precision: str) -> None:
    torch = pytest.importorskip("torch")
    torch.manual_seed(1)
    inputs, weights, head = (torch.randn(shape, dtype=getattr(torch, precision)) for shape in [(6, 3), (3, 2), (2,)])
    weights[0, 0] = 0  # a kink of the penalty
    point = {"W": weights.requires_grad_(), "v": head.requires_grad_()}
    (torch.tanh(torch.relu(inputs @ weights) @ head).square().mean() + weights.abs().sum()).backward()
    loss, gradient = "mean(tanh(relu(X @ W) @ v)^2) + sum(abs(W))", {"v": head.grad, "W": weights.grad}

    basin.assert_subgradient(gradient, loss, point, data={"X": inputs})
    with pytest.raises(AssertionError):
        basin.assert_subgradient(gradient, loss, point, data={"X": inputs}, allow_rounding=False)
    with pytest.raises(AssertionError):
        basin.assert_subgradient(gradient | {"v": head.grad + 1e-3}, loss, point, data={"X": inputs})


def test_a_report_shows_claims_that_were_given_as_text(tmp_path: Path) -> None:
    page = tmp_path / "page.html"
    assert basin.prove(QUADRATIC, report=page).figures
    assert "basin prove file.claim" in page.read_text() and "claim regular" in page.read_text()
    basin.clarke("c*abs(x)", {"x": 0}, with_="let c = 2", report=page)
    assert "let c = 2" in page.read_text()
    basin.sweep("let u = uniform()\nclaim low: u < 1/2", seeds=2, out=tmp_path / "results", report=page)
    assert "claim low" in page.read_text()

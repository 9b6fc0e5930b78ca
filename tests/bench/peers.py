"""basin beside IBEX, Z3 and CSDP, and how its own time grows beyond their reach."""

import shutil
import subprocess
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from instances import Instance
from peer_models import csdp_model, ibex_model, ibex_zeros_model, z3_model
from timing import Bench, row, table


def best_instance(bench: Bench, n: int, m: int) -> Instance:
    """A true instance, with the greatest alpha that `fit` proves for its beta."""
    for seed in range(bench.seed, bench.seed + 100):
        instance = Instance.sample(n, m, seed)
        bracket = ["--max", "alpha", "--between", "0", "100", "--tol", "0.002"]
        best = bench.basin("fit", bench.write("fit.claim", instance.claim()), *bracket).answer["proved"]
        if best and Fraction(best) > 0:
            return replace(instance, alpha=Fraction(best))
    raise RuntimeError("no sampled instance is correlated")


def time_peer(bench: Bench, command: list[str], model: Callable[[], str], success: str, ours: float) -> str:
    if not shutil.which(command[0]):
        return "not on PATH"
    bench.write(command[-1], model())
    try:
        seconds, output = bench.timed(command, bench.limit)
    except subprocess.TimeoutExpired:
        return f"over {bench.limit:g}"
    return f"{seconds:.4f} ({seconds / ours:.1f})" if success in output else f"no answer in {seconds:.2f}"


def compare(bench: Bench, label: str, instance: Instance) -> None:
    name, n = bench.write("instance.claim", instance.claim()), len(instance.x)
    ours, answer = bench.basin("prove", name)
    bench.basin("prove", name, "--certificate", "proof")
    replay, replayed = bench.basin("verify", name, "proof")
    if answer["claims"][0]["verdict"] != "proved" or not replayed["accepted"]:
        return row(label, "not proved", "", "", "", "")
    ibex = (["ibexsolve"], "infeasible") if instance.eps else (["ibexopt", "--initial-loup=1e-6"], "no feasible point")
    return row(
        label,
        f"{ours:.4f}",
        f"{replay:.4f}",
        time_peer(bench, [*ibex[0], "model.mbx"], lambda: ibex_model(instance), ibex[1], ours) if n <= 6 else "",
        time_peer(bench, ["z3", "model.smt2"], lambda: z3_model(instance), "unsat", ours) if n <= 4 else "",
        time_peer(bench, ["csdp", "model.dat-s"], lambda: csdp_model(instance), "Success", ours),
    )


def provers(bench: Bench) -> None:
    table("Claim", "basin", "Replay", "IBEX", "Z3", "CSDP")
    for n in (2, 4, 6, 8, 10):
        for kind, m in (("population", 0), ("sampled", 8 * n)):
            tight = best_instance(bench, n, m).inside(15)
            compare(bench, f"{kind}, n = {n}", tight)
            if n <= 4:
                compare(bench, "the same, eps > 0", replace(tight, eps=Fraction(1, 2000)))


def growth(bench: Bench) -> None:
    margins = (15, 5, 1)
    table("Sampled, m = 8n", *(f"{margin}% inside" for margin in margins))
    for n in (6, 10, 12, 16):
        best, cells = best_instance(bench, n, 8 * n), []
        for margin in margins:
            seconds, answer = bench.basin("prove", bench.write("instance.claim", best.inside(margin).claim()))
            cells.append(f"{seconds:.3f}" if answer["claims"][0]["verdict"] == "proved" else "not proved")
        row(f"n = {n}", *cells)


def census(bench: Bench) -> None:
    table("Critical points", "basin", "IBEX")
    for n in (4, 5, 6):
        matrix = Instance.sample(n, n, bench.seed).rows
        symmetric = [[(matrix[i][j] + matrix[j][i]) / 2 for j in range(n)] for i in range(n)]
        rows = ", ".join("[" + ", ".join(map(str, entries)) + "]" for entries in symmetric)
        text = f"def f(x) = sqnorm(outer(x, x) - [{rows}]) / 4\nvar x[{n}] in [-3, 3]\n"
        ours, answer = bench.basin("landscape", bench.write("census.claim", text), "--of", "f")
        model = partial(ibex_zeros_model, symmetric, 3)
        theirs = time_peer(bench, ["ibexsolve", "model.mbx"], model, "solving successful", ours)
        row(f"rank one, n = {n}", f"{ours:.4f}" if answer["complete"] else "not complete", theirs)

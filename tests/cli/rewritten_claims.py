"""Claims of the gallery, written in other natural ways that mean the same."""

import re
from pathlib import Path
from typing import NamedTuple

GALLERY = Path(__file__).resolve().parents[2] / "proofs"


class Rewrite(NamedTuple):
    file: str
    claim: str
    manner: str
    condition: str | None = None
    """Takes the place of the claim's own."""
    edits: tuple[tuple[str, str], ...] = ()
    """Passages of the file, each with what takes its place."""

    def label(self) -> str:
        return f"{self.file}: {self.claim}, {self.manner}"

    def original(self) -> str:
        return (GALLERY / f"{self.file}.claim").read_text(encoding="utf-8")

    def verdict(self) -> str:
        return str(re.findall(rf"^# expect:.* {self.claim}=(\w+)", self.original(), re.MULTILINE)[0])

    def rewritten(self) -> str:
        text = self.original()
        for old, new in self.edits:
            if old not in text:
                raise ValueError(f"{self.file} does not contain {old!r}")
            text = text.replace(old, new)
        if self.condition is not None:
            head = f"claim {self.claim}:"
            start = text.index(head)
            text = f"{text[:start]}{head} {self.condition}{text[text.index(chr(10), start) :]}"
        return text


def edited(file: str, claim: str, manner: str, *edits: tuple[str, str]) -> Rewrite:
    return Rewrite(file, claim, manner, None, edits)


CORRELATED = "assume correlated(d, z, zs, alpha, beta, eps)"
BY_ENTRIES = "assume sum(d[i]*(z[i] - zs[i]) - alpha*(z[i] - zs[i])^2 - beta*d[i]^2 for i in range(n)) >= -eps"
INTENSITIES = "mean(((A @ z)^2 - (A @ x)^2)^2) / 4"

REWRITES = [
    Rewrite(
        "lecture/one_step",
        "one_step",
        "expanded",
        "eta <= 2*beta implies eta^2*sqnorm(d) - 2*eta*dot(d, z) + 2*eta*dot(d, zs)"
        " <= 2*eta*eps - 2*alpha*eta*(sqnorm(z) - 2*dot(z, zs) + sqnorm(zs))",
    ),
    Rewrite(
        "lecture/one_step",
        "one_step",
        "norm()^2 for sqnorm",
        "2*beta >= eta implies (1 - 2*alpha*eta)*norm(z - zs)^2 + 2*eta*eps >= norm(z - eta*d - zs)^2",
        ((CORRELATED, "assume d @ (z - zs) + eps >= alpha*norm(z - zs)^2 + beta*norm(d)^2"),),
    ),
    edited(
        "lecture/one_step",
        "longer_step",
        "sums over entries",
        (CORRELATED, BY_ENTRIES),
    ),
    edited(
        "lecture/one_step",
        "one_step",
        "sums over entries",
        (CORRELATED, BY_ENTRIES),
    ),
    edited(
        "lecture/one_step",
        "one_step",
        "one sum of an array",
        (CORRELATED, "assume sum(d*(z - zs) - alpha*(z - zs)^2 - beta*d^2) >= -eps"),
    ),
    Rewrite(
        "lecture/invariance",
        "invariant",
        "norms for their squares",
        "eps <= alpha*R^2 implies norm(z - eta*d - zs) <= R",
        (("sqnorm(z - zs) <= R^2", "norm(z - zs) <= R"),),
    ),
    Rewrite(
        "lecture/invariance",
        "invariant",
        "balls for inequalities",
        "eps <= alpha*R^2 implies z - eta*d in ball(zs, R)",
        (("sqnorm(z - zs) <= R^2", "z in ball(zs, R)"),),
    ),
    edited(
        "lecture/induction_step",
        "induction_step",
        "factored",
        ("p*start + (1 - p)*eps/alpha", "eps/alpha + p*(start - eps/alpha)"),
        ("2*alpha*eta <= 1\n", "1 - 2*alpha*eta >= 0\n"),
    ),
    Rewrite("lecture/projected", "no_farther", "norms for their squares", "norm(zs - y) >= norm(zs - p)"),
    Rewrite(
        "lecture/strongly_convex_constants",
        "constants",
        "a built-in written out",
        "(mu + L)*dot(g, z - zs) >= mu*L*sqnorm(z - zs) + sqnorm(g)",
    ),
    Rewrite(
        "lecture/strongly_convex_constants",
        "best_step",
        "norms for their squares",
        "norm(z - 2/(mu + L)*g - zs) <= (L - mu)/(L + mu) * norm(z - zs)",
    ),
    Rewrite(
        "lecture/strongly_convex_constants",
        "quadratic",
        "the gradient by hand",
        "correlated([w[0], 4*w[1], 9*w[2]], w, [0, 0, 0], 0.9, 0.1, 0)",
    ),
    Rewrite("lecture/erratum_4_step_length", "corrected", "a disjunction", "2*alpha*eta > 1 or eps >= alpha*eta^2*d^2"),
    Rewrite(
        "steps/best_step",
        "regular",
        "scalars for vectors",
        "a^2 + b^2 <= 1 implies a^2 + 9*b^2 >= 0.9*(a^2 + b^2) + (a^2 + 81*b^2)/10",
        (("let L = 9\n", "let L = 9\nvar a\nvar b\n"),),
    ),
    Rewrite("steps/best_step", "at_most", "a chain for abs", "-worst(eta) <= 1 - eta*slope <= worst(eta)"),
    Rewrite(
        "steps/adam", "returns", "powers for roots", "((1 + u)*v2)^(-1/2) + ((1 + 2*u)*v3)^(-1/2) - 3*v1^(-1/2) >= 0"
    ),
    edited(
        "steps/convex_worst_case",
        "within_the_bound",
        "abs for min and max",
        ("min(max(z, -d), d)", "(abs(z + d) - abs(z - d))/2"),
    ),
    edited(
        "steps/heavy_ball_cycle",
        "regular",
        "relu for min and max",
        ("25*x - 24*min(max(x - 1, 0), 1)", "25*x - 24*relu(x - 1) + 24*relu(x - 2)"),
    ),
    Rewrite("steps/heavy_ball_cycle", "confined", "contraposed", "abs(e) > 1/10 implies energy(e, previous) > 1/100"),
    Rewrite("clarke/monotonicity", "convex", "expanded", "dot(g, p) + dot(h, q) >= dot(g, q) + dot(h, p)"),
    Rewrite("clarke/monotonicity", "weakly_monotone", "factored", "(u + 2*x - v - 2*y)*(x - y) >= 0"),
    edited("clarke/monotonicity", "minorant", "max for abs", ("abs(x^2 - 1)\n", "max(x^2 - 1, 1 - x^2)\n")),
    edited("clarke/monotonicity", "weakly_monotone", "a factored kink", ("abs(x^2 - 1)\n", "abs(x - 1)*abs(x + 1)\n")),
    edited(
        "clarke/monotonicity",
        "convex",
        "norms written out",
        ("norm1(A @ z - [1, 0, 2]) + norm(z)", "sum(abs(A @ z - [1, 0, 2])) + sqrt(z[0]^2 + z[1]^2)"),
    ),
    Rewrite(
        "clarke/penalty_on_a_circle",
        "global",
        "scalars for vectors",
        "a + b + c*abs(a^2 + b^2 - 2) + 2 >= 0",
        (("var z[2] in [-3, 3]", "var z[2] in [-3, 3]\nvar a in [-3, 3]\nvar b in [-3, 3]"),),
    ),
    edited(
        "clarke/penalty_two_constraints",
        "threshold",
        "max for relu and abs",
        ("relu(1 - z[0]) + abs(z[1] - 2)", "max(0, 1 - z[0]) + max(z[1] - 2, 2 - z[1])"),
    ),
    Rewrite("clarke/sharp_weakly_convex", "polyak", "expanded", "v^2*(y - 1)^2/18 + f(y)^2 <= 2*f(y)*v*y - 2*f(y)*v"),
    edited(
        "families/matrix_completion",
        "random_entries",
        "a ball as an assumption",
        ("var z[n] in ball(x, 1/4)", "var z[n]\nassume norm(z - x) <= 1/4"),
    ),
    Rewrite(
        "families/matrix_completion",
        "random_entries",
        "the gradient by hand",
        "correlated((max(coins, coins.T) * (outer(z, z) - outer(x, x))) @ z, z, x, 2, 1/100, 0)",
    ),
    edited(
        "families/eigenvector",
        "basin",
        "expanded",
        ("sqnorm(outer(z, z) - M) / 4", "sqnorm(z)^2/4 - dot(z, M @ z)/2 + sqnorm(M)/4"),
    ),
    Rewrite("families/eigenvector", "basin", "a built-in written out", "psd(hess(f, z) - eye(n)/4)"),
    edited(
        "families/relu_network",
        "growth",
        "norm()^2 for a mean",
        ("mean((relu(A @ w) - relu(A @ x))^2) / 2", "norm(max(A @ w, 0) - max(A @ x, 0))^2 / 4000"),
    ),
    Rewrite("families/relu_network", "growth", "a root of both sides", "norm(w - x) <= 4*sqrt(f(w))"),
    Rewrite(
        "families/robust_regression",
        "l1",
        "norm1 for a mean",
        "norm1(y - A @ z) >= norm1(errors) + 200*sqrt(sqnorm(x - z))",
    ),
    edited(
        "families/robust_regression",
        "l1",
        "a sum over rows",
        ("mean(abs(A @ z - y))", "sum(abs(dot(A[i], z) - y[i]) for i in range(1000)) / 1000"),
    ),
    edited(
        "families/low_rank_recovery",
        "aligned",
        "sqnorm for a mean",
        ("mean((A @ flatten(U @ U.T - X @ X.T))^2) / 4", "sqnorm(A @ flatten(U @ U.T) - A @ flatten(X @ X.T)) / 6000"),
    ),
    edited(
        "families/generalized_phase_retrieval",
        "aligned",
        "sum for mean",
        ("mean((intensity(z) - intensity(x))^2) / 4", "sum((intensity(x) - intensity(z))^2) / 8000"),
    ),
    edited(
        "families/sparse_phase_retrieval",
        "everywhere",
        "factored",
        (INTENSITIES, "mean((A @ (z - x))^2 * (A @ (z + x))^2) / 4"),
    ),
    Rewrite(
        "phase-retrieval/regularity",
        "regular",
        "the gradient by hand",
        "correlated(A.T @ (((A @ z)^2 - (A @ x)^2) * (A @ z)) / 1500, z, x, 1/8, beta, 0)",
    ),
    Rewrite(
        "phase-retrieval/regularity",
        "regular",
        "a built-in written out, sides swapped",
        "norm(x - z)^2/8 + beta*norm(grad(g, z))^2 <= dot(grad(g, z), z) - dot(grad(g, z), x)",
    ),
    edited(
        "phase-retrieval/regularity",
        "regular",
        "expanded",
        (INTENSITIES, "mean((A @ z)^4)/4 - mean((A @ z)^2 * (A @ x)^2)/2 + mean((A @ x)^4)/4"),
    ),
    edited(
        "phase-retrieval/regularity",
        "regular",
        "factored",
        (INTENSITIES, "mean((A @ (z - x))^2 * (A @ (z + x))^2) / 4"),
    ),
    edited(
        "phase-retrieval/regularity",
        "regular",
        "a sum over rows",
        (INTENSITIES, "sum((dot(a, z)^2 - dot(a, x)^2)^2 for a in A) / 6000"),
    ),
    edited(
        "phase-retrieval/regularity",
        "regular",
        "abs in the squares",
        (INTENSITIES, "sqnorm(abs(A @ z)^2 - abs(A @ x)^2) / 6000"),
    ),
    edited(
        "phase-retrieval/regularity",
        "regular",
        "an offset for the point",
        ("var z[n] in ball(x, 1/8)", "var h[n] in ball(zeros(n), 1/8)\nlet z = x + h"),
    ),
    Rewrite(
        "phase-retrieval/regularity",
        "contraction",
        "norms for their squares",
        "norm(z - 2*beta*grad(g, z) - x) <= sqrt(1 - beta/2) * norm(z - x)",
    ),
    edited(
        "phase-retrieval/regularity",
        "regular",
        "an expanded ball",
        ("var z[n] in ball(x, 1/8)", "var z[n]\nassume sqnorm(z) - 2*dot(z, x) + 1 <= 1/64"),
    ),
    edited(
        "phase-retrieval/population",
        "regular",
        "the gradient by hand",
        ("grad(g, z)", "(3*norm(z)^2 - 1)*z - 2*(x @ z)*x"),
    ),
    Rewrite(
        "phase-retrieval/robust", "sharpness", "a built-in written out", "norm(x - z) <= 4*(dot(u, z) - dot(u, x))"
    ),
]

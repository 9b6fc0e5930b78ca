"""Phase-retrieval claims, as a claim file and as the polynomial that the peers are given."""

import random
from collections import defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction

Monomial = tuple[int, ...]  # the indices of its factors, ascending
Polynomial = dict[Monomial, Fraction]


def combine(*parts: tuple[Fraction | int, Polynomial]) -> Polynomial:
    total: Polynomial = defaultdict(Fraction)
    for weight, polynomial in parts:
        for monomial, coefficient in polynomial.items():
            total[monomial] += weight * coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    total: Polynomial = defaultdict(Fraction)
    for a, x in left.items():
        for b, y in right.items():
            total[tuple(sorted(a + b))] += x * y
    return total


def dot(left: list[Polynomial], right: list[Polynomial]) -> Polynomial:
    return combine(*((1, times(a, b)) for a, b in zip(left, right, strict=True)))


def constants(values: list[Fraction]) -> list[Polynomial]:
    return [{(): value} for value in values]


def listed(values: list[Fraction]) -> str:
    return "[" + ", ".join(map(str, values)) + "]"


@dataclass
class Instance:
    """Correlation on a ball about x, for the sampled loss or, with no rows, for its expectation."""

    x: list[Fraction]
    rows: list[list[Fraction]]
    radius: Fraction = Fraction(1, 9)
    alpha: Fraction = Fraction(0)
    beta: Fraction = Fraction(1, 20)
    eps: Fraction = Fraction(0)

    @staticmethod
    def sample(n: int, m: int, seed: int) -> "Instance":
        dice = random.Random(seed)
        x = [dice.gauss(0, 1) for _ in range(n)]
        length = sum(entry * entry for entry in x) ** 0.5
        rows = [[Fraction(round(16 * dice.gauss(0, 1)), 16) for _ in range(n)] for _ in range(m)]
        return Instance([Fraction(round(100 * entry / length), 100) for entry in x], rows)

    def inside(self, percent: int) -> "Instance":
        share = 1 - Fraction(percent, 100)
        return replace(self, alpha=self.alpha * share, beta=self.beta * share)

    def claim(self) -> str:
        loss = "(3*sqnorm(z)^2 - 2*sqnorm(z)*sqnorm(x) - 4*dot(z, x)^2) / 4"
        data = ""
        if self.rows:
            loss = "mean(((A @ z)^2 - (A @ x)^2)^2) / 4"
            data = "let A = [" + ",\n".join(map(listed, self.rows)) + "]\n"
        return (
            f"{data}let x = {listed(self.x)}\ndef g(z) = {loss}\nlet alpha = {self.alpha}\n"
            f"var z[{len(self.x)}] in ball(x, {self.radius})\n"
            f"claim regular: correlated(grad(g, z), z, x, alpha, {self.beta}, {self.eps})\n"
        )

    def slack(self) -> Polynomial:
        """The claim's left side minus its right, expanded in h = z - x."""
        h: list[Polynomial] = [{(i,): Fraction(1)} for i in range(len(self.x))]
        x = constants(self.x)
        z = [combine((1, a), (1, b)) for a, b in zip(x, h, strict=True)]
        if self.rows:
            weights = []
            for row in self.rows:
                t, y = dot(constants(row), z), dot(constants(row), x)
                weights.append(times(t, combine((1, times(t, t)), (-1, times(y, y)))))
            pairs = list(zip(self.rows, weights, strict=True))
            d = [combine(*((row[i] / len(pairs), weight) for row, weight in pairs)) for i in range(len(h))]
        else:
            scale, along = combine((3, dot(z, z)), (-1, dot(x, x))), dot(z, x)
            d = [combine((1, times(scale, a)), (-2, times(along, b))) for a, b in zip(z, x, strict=True)]
        return combine((1, dot(d, h)), (-self.alpha, dot(h, h)), (-self.beta, dot(d, d)), (self.eps, {(): Fraction(1)}))

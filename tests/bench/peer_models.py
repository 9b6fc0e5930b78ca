"""An instance in the best hand-made form that we know for each peer."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations_with_replacement

from instances import Instance, Monomial, Polynomial


def infix(polynomial: Polynomial) -> str:
    terms = []
    for monomial, coefficient in polynomial.items():
        powers = [f"h{i}^{monomial.count(i)}".removesuffix("^1") for i in sorted(set(monomial))]
        terms.append("*".join([f"({coefficient.numerator}/{coefficient.denominator})", *powers]))
    return " + ".join(terms)


def ibex_model(instance: Instance) -> str:
    """With eps = 0, for ibexopt: h = r u with r^2 divided out. Otherwise, for ibexsolve: the negated claim."""
    slack, n = instance.slack(), len(instance.x)
    length = " + ".join(f"h{i}^2" for i in range(n))
    if instance.eps:
        box = "".join(f"h{i} in [-{instance.radius}, {instance.radius}];\n" for i in range(n))
        return f"variables\n{box}constraints\n{infix(slack)} <= 0;\n{length} - {instance.radius**2} <= 0;\nend\n"
    objective = ""
    for degree in range(6, 1, -1):
        part = infix({monomial: value for monomial, value in slack.items() if len(monomial) == degree})
        objective = f"{part} + r*({objective})" if objective else part
    box = "".join(f"h{i} in [-1, 1];\n" for i in range(n))
    return f"variables\n{box}r in [0, {instance.radius}];\nminimize {objective};\nconstraints\n{length} - 1 = 0;\nend\n"


def ibex_zeros_model(matrix: list[list[Fraction]], reach: int) -> str:
    """The gradient of |h h' - M|^2 / 4, simplified to (h'h) h - M h, for ibexsolve."""
    n = len(matrix)
    length = " + ".join(f"h{i}^2" for i in range(n))
    box = "".join(f"h{i} in [-{reach}, {reach}];\n" for i in range(n))
    equations = ""
    for i, entries in enumerate(matrix):
        others = infix({(j,): entry for j, entry in enumerate(entries) if j != i})
        equations += f"({length} - ({entries[i]}))*h{i} - ({others}) = 0;\n"
    return f"variables\n{box}constraints\n{equations}end\n"


def z3_model(instance: Instance) -> str:
    def number(value: Fraction) -> str:
        text = f"(/ {abs(value.numerator)} {value.denominator})"
        return text if value >= 0 else f"(- {text})"

    names = [f"h{i}" for i in range(len(instance.x))]
    terms = " ".join(f"(* 1 {number(c)} {' '.join(names[i] for i in m)})" for m, c in instance.slack().items())
    length = " ".join(f"(* {name} {name})" for name in names)
    return (
        "(set-logic QF_NRA)\n"
        + "".join(f"(declare-const {name} Real)\n" for name in names)
        + f"(assert (<= (+ {length}) {number(instance.radius**2)}))\n(assert (< (+ {terms}) 0))\n(check-sat)\n"
    )


def csdp_model(instance: Instance) -> str:
    """slack = s0 + s1 (1 - |u|^2) in u = h / radius, with sums of squares of degree 6 and 4, in SDPA's format."""
    n, lowest = len(instance.x), 0 if instance.eps else 1
    bases = [
        [monomial for degree in range(lowest, top + 1) for monomial in combinations_with_replacement(range(n), degree)]
        for top in (3, 2)
    ]
    factors: list[list[tuple[Monomial, int]]] = [[((), 1)], [((), 1), *(((i, i), -1) for i in range(n))]]
    entries: dict[Monomial, list[str]] = defaultdict(list)
    for block, basis in enumerate(bases):
        for (i, a), (j, b) in combinations_with_replacement(enumerate(basis, 1), 2):
            for factor, sign in factors[block]:
                entries[tuple(sorted(a + b + factor))].append(f"{block + 1} {i} {j} {sign}")
    slack = instance.slack()
    targets = " ".join(repr(float(slack.get(m, 0) * instance.radius ** (len(m) - 2))) for m in entries)
    lines = [f"{row} {entry}\n" for row, monomial in enumerate(entries, 1) for entry in entries[monomial]]
    return f"{len(entries)}\n2\n{len(bases[0])} {len(bases[1])}\n{targets}\n" + "".join(lines)

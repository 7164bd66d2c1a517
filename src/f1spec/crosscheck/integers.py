"""Whole numbers that satisfy a few linear inequalities, found within a budget of steps."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import count, product
from operator import mul

Vector = tuple[int, ...]
Inequality = Vector  # (c, a, b, ...) says that c + a x + b y + ... >= 0


class OutOfSteps(Exception):
    """The search stopped early, so it proves nothing. [CROSS-VERDICT]"""


class Budget:
    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfSteps


def dot(a: Iterable[int], b: Iterable[int]) -> int:
    return sum(map(mul, a, b))


def solve(
    system: Sequence[Inequality], basis: Sequence[Vector], known: Vector, budget: Budget
) -> Vector | None:
    """A solution, or None if there is none.

    `known` has the multiples of the first vectors of `basis`. The search takes the others in turn.
    """
    rows = {}
    for i, (c, *rest) in enumerate(system):
        factors = [dot(rest, vector) for vector in basis]
        rows[c + dot(known, factors), *factors[len(known) :]] = 1 << i
    levels: list[list[Inequality]] = []
    for eliminated in range(1, len(basis) - len(known) + 1):
        levels.insert(0, [row for row in rows if row[-1]])
        rows = _without_last(rows, eliminated, budget)
        if any(c < 0 and not any(rest) for c, *rest in rows):
            return None
    found = _walk(levels, (1,), budget)
    return found and tuple(dot(known + found[1:], column) for column in zip(*basis, strict=True))


def _without_last(
    rows: dict[Inequality, int], eliminated: int, budget: Budget
) -> dict[Inequality, int]:
    """Fourier-Motzkin elimination. Each row has a bit for each first row that it comes from."""
    kept = {row[:-1]: sources for row, sources in rows.items() if not row[-1]}
    lower, upper = [row for row in rows if row[-1] > 0], [row for row in rows if row[-1] < 0]
    budget.spend(1 + len(lower) * len(upper) // 100)
    for a, b in product(lower, upper):
        sources = rows[a] | rows[b]
        if sources.bit_count() <= eliminated + 1:  # any other is redundant, by Chernikov's rule
            c, *rest = (x * -b[-1] + y * a[-1] for x, y in zip(a[:-1], b[:-1], strict=True))
            divisor = math.gcd(*rest) or 1
            kept.setdefault((c // divisor, *(x // divisor for x in rest)), sources)
    return kept


def _walk(levels: list[list[Inequality]], chosen: Vector, budget: Budget) -> Vector | None:
    if not levels:
        return chosen
    sums = [(dot(row, chosen), row[-1]) for row in levels[0]]
    low = max(-(total // slope) for total, slope in sums if slope > 0)
    high = min((total // -slope for total, slope in sums if slope < 0), default=None)
    for value in count(low) if high is None else _from_middle(low, high):
        budget.spend(1 + len(sums) // 20)
        if found := _walk(levels[1:], (*chosen, value), budget):
            return found
    return None


def _from_middle(low: int, high: int) -> Iterator[int]:
    """A region is widest near its middle, so whole numbers are likeliest there."""
    for i in range(high - low + 1):
        yield (low + high) // 2 + ((i + 1) // 2 if i % 2 else -i // 2)


def reduced_basis(vectors: Sequence[Vector], forms: Sequence[Vector]) -> list[Vector]:
    """A basis of what the vectors span that changes these forms little, longest vector first.

    A thin region takes few steps to search along it. This is Lenstra, Lenstra and Lovász's method.
    """
    basis, at = list(vectors), 1
    while at < len(basis):
        images = [[dot(form, vector) for form in forms] for vector in basis[: at + 1]]
        gram = [[Fraction(dot(a, b)) for b in images] for a in images]
        for j in range(at):  # now gram[j][i] / gram[j][j] is the share of j's direction in i
            for i in range(j + 1, at + 1):
                share = gram[j][i] / gram[j][j]
                gram[i] = [x - share * y for x, y in zip(gram[i], gram[j], strict=True)]
        for j in reversed(range(at)):
            times = round(gram[j][at] / gram[j][j])
            basis[at] = tuple(x - times * y for x, y in zip(basis[at], basis[j], strict=True))
            for i in range(j + 1):
                gram[i][at] -= times * gram[i][j]
        before = gram[at - 1][at - 1]
        if 4 * (gram[at][at] + gram[at - 1][at] ** 2 / before) >= 3 * before:
            at += 1
        else:
            basis[at - 1], basis[at] = basis[at], basis[at - 1]
            at = max(at - 1, 1)
    return basis[::-1]

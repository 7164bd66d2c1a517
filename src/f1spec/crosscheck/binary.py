"""The search for one table of TP, FP, FN and TN that gives some figures. [CROSS-TABLE]"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count, product
from typing import NamedTuple

from f1spec import oracle
from f1spec.conventions.question import of_absence
from f1spec.crosscheck.condition import CELLS, FILLS, ROWS, Condition
from f1spec.crosscheck.integers import (
    Budget,
    Inequality,
    OutOfSteps,
    Vector,
    dot,
    reduced_basis,
    solve,
)
from f1spec.reference import Counts, Exact, Score

STEPS = 30_000
_QUICK_STEPS = 1_000  # of a plain search, before the basis is reduced
_SETUP_STEPS, _REDUCTION_STEPS = 20, 1_000  # what the work before a search counts as
_SIZES = [10**n for n in (4, 6, 9, 12, 18, 36, 72, 144, 432)]  # tried in turn if rows are unknown

# The search chooses rows, positives, TP and FP; or positives, TP, FP and TN.
_ROWS_FIRST: list[Vector] = [(0, 0, 0, 1), (0, 0, 1, -1), (1, 0, -1, 0), (0, 1, 0, -1)]
_ROWS_LAST: list[Vector] = [(0, 0, 1, 0), (1, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)]


class Table(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int


def find_table(
    figures: Sequence[Condition],
    rows: int | None,
    positives: int | None,
    fills: Sequence[Score] = FILLS,
) -> tuple[Table, Score] | None:
    """A table and the value of 0/0 in it, or None if there is none. It may raise `OutOfSteps`."""
    budget = Budget(STEPS)
    linear = [each for each in figures if each.claim.metric != "balanced-accuracy"]
    if rows is not None and positives is not None:
        found = _search(figures, rows, positives, fills, budget)
    elif (found := _search(linear, rows, positives, fills, budget)) and len(linear) < len(figures):
        sizes = _sizes_to_try(found[0], rows, positives)
        found = next(filter(None, (_search(figures, *x, fills, budget) for x in sizes)), None)
    if found and not all(_is_given(each, *found) for each in figures):
        raise AssertionError(f"the oracle rejects {found}")
    return found


def _sizes_to_try(
    near: Table, rows: int | None, positives: int | None
) -> Iterator[tuple[int, int]]:
    """Pairs of rows and positives to try. Balanced accuracy is linear only once both are fixed."""
    likely = [(sum(near) * 10**i, (near.tp + near.fn) * 10**i) for i in range(7)]
    every = (
        (n, p)
        for n in ([rows] if rows else count(positives or 1))
        for p in (range(n + 1) if positives is None else [positives])
    )
    return chain(((n, p) for n, p in likely if rows in (None, n) and positives in (None, p)), every)


def _is_given(figure: Condition, table: Table, fill: Score) -> bool:
    positive: Counts[Exact] = Counts(table.tp, table.fp, table.fn)
    negative = of_absence(positive, sum(table))
    labels = [negative if figure.claim.name.of_absence else positive]
    if figure.claim.metric == "accuracy":
        labels = [positive, negative]
    if figure.claim.metric == "balanced-accuracy":
        labels = list(filter(oracle.support, [positive, negative]))
        figure = replace(figure, claim=replace(figure.claim, average="macro"))
    return figure.is_given_by(labels, fill)


def _forms(figure: Condition, rows: int | None, positives: int | None) -> tuple[Vector, Vector]:
    if figure.claim.metric == "balanced-accuracy" and rows and positives and positives < rows:
        negatives = rows - positives
        return (0, negatives, 0, 0, positives), (0, negatives, positives, negatives, positives)
    return figure.forms


def _search(
    figures: Sequence[Condition],
    rows: int | None,
    positives: int | None,
    fills: Sequence[Score],
    budget: Budget,
) -> tuple[Table, Score] | None:
    forms = [_forms(each, rows, positives) for each in figures]
    # Which figures are 0/0 depends only on which cells are empty. The first case has none.
    cases = (tuple(not dot(b[1:], cells) for _, b in forms) for cells in product((1, 0), repeat=4))
    is_complete = True
    for case in dict.fromkeys(cases):
        undefined = [each for each, is_so in zip(figures, case, strict=True) if is_so]
        fitting = [fill for fill in fills if all(fill in each.fills for each in undefined)]
        if not fitting:
            continue
        system = [*CELLS, (-1, *ROWS[1:])]
        for figure, (top, bottom), is_undefined in zip(figures, forms, case, strict=True):
            if is_undefined:
                system.append(tuple(-x for x in bottom))
            else:
                system += [(-1, *bottom[1:]), *figure.inequalities(top, bottom)]
        try:
            if cells := _solve(system, figures, forms, rows, positives, budget):
                return Table(*cells), fitting[0]
        except OutOfSteps:
            is_complete = False
    if not is_complete:
        raise OutOfSteps
    return None


def _solve(
    system: list[Inequality],
    figures: Sequence[Condition],
    forms: list[tuple[Vector, Vector]],
    rows: int | None,
    positives: int | None,
    budget: Budget,
) -> Vector | None:
    basis = _ROWS_FIRST if rows else _ROWS_LAST
    known = tuple(n for n in (rows, positives) if n is not None)
    quick = Budget(_QUICK_STEPS)
    try:
        with suppress(OutOfSteps):
            return solve(system, basis, known, quick)
    finally:
        budget.spend(_SETUP_STEPS + _QUICK_STEPS - quick.left)
    # Weigh each direction by how thin the region is there, as a share of the rows.
    thin = [cell[1:] for cell in CELLS]
    for figure, (top, bottom) in zip(figures, forms, strict=True):
        low, high = figure.window
        weight = 1 / (max(high - low, figure.slack) * max(bottom))
        pairs = zip(top[1:], bottom[1:], strict=True)
        thin.append(tuple(round(weight * (x - low * y)) for x, y in pairs))
    basis = [*basis[: len(known)], *reduced_basis(basis[len(known) :], thin)]
    for most in [rows] if rows else _SIZES:
        budget.spend(_REDUCTION_STEPS)
        if (cells := solve([*system, (most, -1, -1, -1, -1)], basis, known, budget)) or rows:
            return cells
    raise OutOfSteps

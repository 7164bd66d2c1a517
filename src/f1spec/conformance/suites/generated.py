"""The generated cases of `core`: every tiny input, and seeded random ones.

They come as problems, which are cases that have not yet been given to a function. Only Python's
own generator is used, so a seed means the same cases wherever it is run.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement, cycle, product
from random import Random
from typing import Any, Literal

from f1spec.conformance.cases import Case, with_options, without_options
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION, average_of
from f1spec.conformance.suites.laws import modes
from f1spec.reference import Form

# A fixed set of options: none at all, or every one at once with labels of this type.
Preset = Literal["bare", "integers", "strings"]
Mode = tuple[Form, Any]  # a form and an average
MODES = modes(forms=["1-D", "matrix"])
_FILLS: list[dict[str, Any]] = [{}, {"zero_division": 1}, {"zero_division": math.nan}]
_BETAS = (2, 0.5, 1, 0, math.inf, 3, 0.25, 1.5, 0.3, 10)
# TP, FP, FN and TN: P and R from 0.1 down to 0.001, and then positives that are rare.
_WEAK = (
    (1, 10, 11, 2), (1, 21, 24, 1), (1, 26, 20, 0), (1, 22, 23, 3), (2, 230, 310, 40),
    (1, 900, 1000, 5), (1, 400, 0, 20), (1, 0, 400, 20), (1, 2, 1, 1900),
)  # fmt: skip
_ODD_TEXT = (
    "a", "A", "a ", " a", "", "O", "nan", "None", "0", "01", "1", "1.0", "\u00e9", "e\u0301", "Z",
    "\u65e5\u672c", "a long name that ends in 1", "a long name that ends in 2", "a,b", "B-PER",
    "I-PER",
)  # fmt: skip


def _problem(y_true: Any, y_pred: Any, **options: Any) -> Case:
    return Case("f1_score", y_true, y_pred, options)


def least(mode: Mode) -> Case:
    """A problem of two rows, to see whether the code supports this mode."""
    form, average = mode
    rows = [0, 1] if form == "1-D" else [[0, 1], [1, 0]]
    return _problem(rows, rows, **({} if average == "binary" else {"average": average}))


def posed(problem: Case, function: str, chance: Random) -> Case:
    """The problem as a call of this function."""
    average = average_of(problem)
    case = replace(problem, function=function)
    if function == CONFUSION:
        case = without_options(case, "average", "pos_label", "zero_division")
        return with_options(case, samplewise=True) if average == "samples" else case
    if function == ALL_SCORES:  # whose default is None, where that of the others is binary
        case = with_options(case, average=average)
        if average is None and chance.random() < 0.5:
            case = without_options(case, "average")
    if function == "fbeta_score" or (function == ALL_SCORES and chance.random() < 0.5):
        case = with_options(case, beta=chance.choice(_BETAS))
    return case


def _inputs(values: Sequence[Any], size: int) -> Iterator[tuple[list[Any], list[Any]]]:
    """Every input of this many rows, up to their order."""
    for rows in combinations_with_replacement(product(values, repeat=2), size):
        yield [truth for truth, _ in rows], [predicted for _, predicted in rows]


def tiny() -> Iterator[Case]:
    """Every tiny input: 2 classes up to 4 rows, 3 classes up to 3 rows, 2 columns up to 2 rows."""
    for size in (1, 2, 3, 4):
        for y_true, y_pred in _inputs([0, 1], size):
            yield _problem(y_true, y_pred)
            for options in (*_FILLS[1:], {"pos_label": 0}) if size < 4 else ():
                yield _problem(y_true, y_pred, average="binary", **options)
    fills = cycle([*_FILLS, {}, {"zero_division": 0}, *_FILLS[1:]])
    rows = [list(row) for row in product((0, 1), repeat=2)]
    for form, values, sizes in (("1-D", [0, 1, 2], (1, 2, 3)), ("matrix", rows, (1, 2))):
        averages = [mode[1] for mode in MODES if mode[0] == form and mode[1] != "binary"]
        for size in sizes:
            for (y_true, y_pred), average in product(_inputs(values, size), averages):
                if size == 3 and 2 in y_true + y_pred and len({*y_true, *y_pred}) < 3:
                    continue  # it is another of these inputs with a class renamed
                for options in _FILLS if size == 1 else [next(fills)]:
                    yield _problem(y_true, y_pred, average=average, **options)


def _names(count: int, preset: Preset | None, chance: Random) -> list[Any]:
    """Labels for 1-D input, in no order."""
    integers = [
        range(1, count + 1),
        range(-1, count - 1),
        range(2 * count + 10),
        range(-count - 3, 5 * count + 1000),
    ]
    strings = [
        [str(number) for number in range(count + 11)],
        [*_ODD_TEXT, *(f"class {number}" for number in range(count - len(_ODD_TEXT)))],
    ]
    kinds: dict[Preset | None, Sequence[Sequence[Any]]] = {
        "bare": [range(count)],
        "integers": integers[2:],
        "strings": strings,
        None: [*[range(count)] * 5, *integers, *strings],
    }
    return chance.sample(chance.choice(kinds[preset]), count)


def _weights(size: int, preset: Preset | None, chance: Random) -> list[Any]:
    small, large = chance.choice([1e-6, 1e-9, 1e-13, 1e-18, 1e-24]), chance.choice([1e6, 1e12])
    draws: list[Callable[[], float]] = [
        lambda: chance.choice([0, 0.25, 0.3, 1.7, 2.5]),
        lambda: chance.randint(1, 5),
        lambda: chance.choice([0, 1, 1, 2]),
        lambda: chance.choice([0, 0, 0.25, 0.5, 1.5]),
        lambda: chance.randint(1, 9) / 10,
        lambda: chance.random(),
        lambda: chance.uniform(0.5, 20),
        lambda: chance.choice([0.001, 0.03, 1, 40]),
        lambda: small * chance.randint(1, 9),
        lambda: large * chance.randint(1, 9),
        lambda: chance.randint(1, 2 ** chance.choice([8, 16, 33])),
    ]
    draw = draws[0] if preset else chance.choice(draws)
    weights = [draw() for _ in range(size)]
    if not any(weights):
        weights[chance.randrange(size)] = 1
    return weights


def _skill(size: int, chance: Random) -> float:
    """A random accuracy. Long input is costly, so it avoids scores of 0 or 1, which hide bugs."""
    return chance.choice([0, 0.4, 0.7, 0.95] if size <= 40 else [0.4, 0.7])


def _classes(size: int, names: list[Any], chance: Random) -> tuple[list[Any], list[Any]]:
    """Classes of uneven size, predicted with some skill and some bias."""
    shares, bias = ([chance.random() ** 2 + 0.01 for _ in names] for _ in range(2))
    skill = _skill(size, chance)
    y_true = chance.choices(names, shares, k=size)
    guesses = chance.choices(names, bias, k=size)
    return y_true, [
        t if chance.random() < skill else g for t, g in zip(y_true, guesses, strict=True)
    ]


def _matrices(size: int, width: int, gaps: float, chance: Random) -> tuple[list[Any], list[Any]]:
    """Random gold and predicted matrices. `gaps` is the chance of an empty row or column."""
    density, skill = chance.choice([0.15, 0.5, 0.5, 0.95]), _skill(size, chance)
    y_true = [[int(chance.random() < density) for _ in range(width)] for _ in range(size)]
    y_pred = [
        [cell if chance.random() < skill else int(chance.random() < density) for cell in row]
        for row in y_true
    ]
    for sides in ([y_true], [y_pred], [y_true, y_pred]):
        row = chance.randrange(size) if chance.random() < gaps else None
        column = chance.randrange(width) if chance.random() < gaps else None
        for side in sides:
            if row is not None:
                side[row] = [0] * width
            if column is not None:
                for cells in side:
                    cells[column] = 0
    return y_true, y_pred


def random_problem(
    form: Form, average: Any, size: int, width: int, chance: Random, preset: Preset | None = None
) -> Case:
    """`size` rows of up to `width` labels. Without a preset, each option is drawn at random."""

    def has(odds: float) -> bool:
        return chance.random() < odds if preset is None else preset != "bare"

    options: dict[str, Any] = {"average": average}
    if average == "binary":
        names = _names(2, preset, chance) if has(0.3) else [1, 0]
        if preset is None and chance.random() < 0.3:
            names = [1, chance.choice([-1, 2])]
        y_true, y_pred = _classes(size, names, chance)
        options = chance.choice([{}, options])
        if 1 not in names or has(0.4):
            options["pos_label"] = chance.choice(names)
    elif form == "1-D":
        names = _names(width + has(0.5) + has(0.25), preset, chance)  # the last never occur
        y_true, y_pred = _classes(size, names[:width], chance)
    else:
        names = list(range(width))
        y_true, y_pred = _matrices(size, width, 1 if preset and width > 4 else 0.25, chance)
    if has(0.1 if average == "binary" else 0.4):
        count = chance.choice([len(names), chance.randint(1, len(names))])
        options["labels"] = chance.sample(names, len(names) - 1 if preset else count)
    if has(0.5):
        options["sample_weight"] = _weights(size, preset, chance)
    if has(0.55):
        fill = chance.choice([0, 0.0, 1, 1, 1.0, math.nan, math.nan, math.nan, "warn"])
        options["zero_division"] = {"integers": 1, "strings": math.nan}.get(preset or "", fill)
    if average != "binary" and preset is None and chance.random() < 0.06:
        options["pos_label"] = chance.choice(names)  # [AVG-POS-LABEL]
    return _problem(y_true, y_pred, **options)


_PRESETS: list[Preset | None] = ["bare", "integers", "strings"]
# For each mode: the problems, and the ranges of their rows and labels. Large cases use fixed sets
# of options, so that every option is covered.
_SIZES: list[tuple[Sequence[Preset | None], range, range]] = [
    ([None] * 48, range(2, 7), range(2, 5)),
    ([None] * 20, range(7, 41), range(2, 14)),
    ([*_PRESETS, None, None], range(101, 200), range(17, 40)),
    ([*_PRESETS, None], range(513, 700), range(3, 7)),
    (_PRESETS, range(70, 100), range(66, 80)),
]


def seeded(chance: Random, offered: Sequence[Mode] = MODES) -> Iterator[Case]:
    """Random problems in each mode, from small to large, a quarter of them as NumPy arrays."""
    for presets, sizes, widths in _SIZES:
        for (i, preset), (form, average) in product(enumerate(presets), offered):
            size, width = chance.choice(sizes), chance.choice(widths)
            problem = random_problem(form, average, size, width, chance, preset)
            yield _as_arrays(problem) if i % 4 == 1 else problem
            if preset is None and i % 8 == 0:
                yield from _siblings(problem)


def _siblings(problem: Case) -> Iterator[Case]:
    """The same input with one option less, to catch an answer cached from the call before."""
    for name in ("labels", "sample_weight", "zero_division"):
        if name in problem.options:
            yield without_options(problem, name)


def _as_arrays(problem: Case) -> Case:
    options = [name for name in ("sample_weight", "labels") if name in problem.options]
    return replace(problem, containers=dict.fromkeys(["y_true", "y_pred", *options], "numpy"))


def large(chance: Random, offered: Sequence[Mode] = MODES) -> Iterator[Case]:
    """Problems past the limits of narrow integers and of the usual sizes of a batch."""
    for form, average in offered:
        plain = {"average": average}
        yield random_problem(form, average, 1031, 3, chance, "strings")
        if form == "matrix":
            yield _problem(*_matrices(4099, 2, 0, chance), **plain)
            yield _problem(*_matrices(4, 301, 0.25, chance), **plain)
            yield _problem([[1] * 301] * 2, [[1] * 300 + [0], [0] + [1] * 300], **plain)
            continue
        # One error, in the last row: the score is nearly 1, and that row's label is new.
        yield _problem([1] * 2050 + [0], [1] * 2051, **plain)
        names = [0, 1] if average == "binary" else [0, 1, 2]
        size = 70_001 if average in ("binary", "macro") else 5003
        y_true = chance.choices(names, [1, 60, 1][: len(names)], k=size)
        y_pred = [t if chance.random() < 0.98 else chance.choice(names) for t in y_true]
        yield _problem(y_true, y_pred, **plain)
        if average != "binary":
            y_true, y_pred = _classes(600, list(range(301)), chance)
            yield _problem([*range(301), *y_true], [*range(301), *y_pred], **plain)


def weak(offered: Sequence[Mode]) -> Iterator[Case]:
    """Weak models and rare positives, where a floor or an epsilon under P + R shows most."""
    for (form, average), counts in product(offered, _WEAK):
        kinds = zip([(1, 1), (0, 1), (1, 0), (0, 0)], counts, strict=True)
        cells = [cell for cell, count in kinds for _ in range(count)]
        sides: list[Any] = [list(side) for side in zip(*cells, strict=True)]
        if average == "samples":
            sides = [[side] for side in sides]
        elif form == "matrix":
            sides = [[[cell, cell] for cell in side] for side in sides]
        yield _problem(*sides, average=average)

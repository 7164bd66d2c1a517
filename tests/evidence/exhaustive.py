"""Check that the naive model equals the oracle on every call within stated bounds.

    python -m tests.evidence.exhaustive [--full]

Values, refusals and warnings are compared. The script prints a table of bounds and counts, or
exits with status 1 at the first difference.

Inputs that differ only in row order are tested once. On lines marked *, calls that differ only in
the names of the labels (or the order of a matrix's columns) are also treated as equivalent, and
at least one is made. --full makes them all, which is over 7 million calls.

The columns "options" and "labels" name the functions below that list those arguments.
"""

import argparse
import math
import multiprocessing
import os
import sys
import time
import warnings
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import combinations, combinations_with_replacement, islice, permutations, product
from typing import NamedTuple

from f1spec import reference
from tests.evidence import naive

PRFS = "precision_recall_fscore_support"
MATRIX = "multilabel_confusion_matrix"
ZERO_DIVISIONS = ("warn", 0, 1, math.nan)
WEIGHTS = (0, Fraction(1, 2), 2)
BETAS = (0, Fraction(1, 2), 2, math.inf)
PROCESSES = 2


def subsets(items):
    return [list(c) for size in range(len(items) + 1) for c in combinations(items, size)]


# Inputs


class Shape(NamedTuple):
    form: str  # "1-D", "matrix" or "sets"
    n: int  # rows
    k: int  # classes, columns or labels

    @property
    def flat(self):
        return self.form == "1-D" or (self.form == "matrix" and self.k == 1)

    @property
    def labels(self):
        return range(2 if self.form == "matrix" and self.k == 1 else self.k)

    def inputs(self, weights):
        """Yield every multiset of n rows. A row is (true labels, predicted labels, weight)."""
        sides = [[c] for c in self.labels] if self.flat else subsets(self.labels)
        return combinations_with_replacement(list(product(sides, sides, weights)), self.n)

    def write(self, side):
        if self.form == "sets":
            return set(side)
        if self.form == "1-D":
            return side[0]
        return side if self.flat else [int(j in side) for j in self.labels]

    def arguments(self, rows):
        data = {
            "y_true": [self.write(true) for true, _, _ in rows],
            "y_pred": [self.write(predicted) for _, predicted, _ in rows],
        }
        weights = [weight for _, _, weight in rows]
        return data if None in weights else {**data, "sample_weight": weights}


def in_standard_order(shape, rows, labels):
    """Whether the labels are sorted by a key that ignores names. Some renaming always is."""
    keys = [
        (sorted((c in true, c in predicted, w) for true, predicted, w in rows), c in (labels or ()))
        for c in shape.labels
    ]
    return keys == sorted(keys)


# Options. Each generator takes a shape and a value of `labels`, and gives (function, options).


def grid(function, **choices):
    for values in product(*choices.values()):
        yield function, dict(zip(choices, values, strict=True))


def averages(shape, labels, function=PRFS, zero_division=ZERO_DIVISIONS, **more):
    """Combine each valid average with every option, and try the invalid average once.

    The binary average ignores `labels`, so here it is tried only without them.
    """
    fitting = [None, "micro", "macro", "weighted"] + ([] if shape.flat else ["samples"])
    yield from grid(function, average=fitting, zero_division=zero_division, **more)
    if labels is None:
        yield from grid(function, average=["samples" if shape.flat else "binary"], **more)
        if shape.flat:
            more = {"pos_label": range(3), "zero_division": zero_division, **more}
            yield from grid(function, average=["binary"], **more)


def core(shape, labels):
    yield from averages(shape, labels)
    yield from grid(MATRIX, samplewise=[False, True])


def binary(shape, labels):
    return grid(PRFS, average=["binary"], pos_label=range(3), zero_division=ZERO_DIVISIONS)


def per_label(shape, labels):
    yield PRFS, {}


def betas(shape, labels):
    return averages(shape, labels, beta=BETAS)


def single_metrics(shape, labels):
    for function in ("precision_score", "recall_score", "f1_score"):
        yield function, {}
        yield from averages(shape, labels, function)
    yield "fbeta_score", {"beta": 2}
    yield from averages(shape, labels, "fbeta_score", beta=BETAS)


def misfits(shape, labels):
    yield from grid(PRFS, average=naive.AVERAGES, pos_label=[0, 1, 2, None, "a"])
    yield from grid(MATRIX, samplewise=[False, True])


def warn_for(shape, labels):
    return averages(shape, labels, zero_division=["warn"], warn_for=subsets(naive.METRICS))


# Values of `labels`. None means that the option is left out.


def no_labels(shape):
    return [None]


def every_subset(shape):
    return [None, *subsets(shape.labels)[1:]]


def every_order(shape):
    sizes = range(2, len(shape.labels) + 1)
    return [list(p) for size in sizes for p in permutations(shape.labels, size)]


def odd_labels(shape):
    return [None, [], [0], [0, 0], [-1], [shape.k], [shape.k, 0], ["a"], [0, "a"]]


# Bounds


class Bound(NamedTuple):
    shapes: str  # for example "1-D 4x3 5x3": the form, then rows x labels
    options: Callable = core
    labels: Callable = every_subset
    weights: tuple = (None,)
    up_to_names: bool = False

    def each_shape(self):
        form, *sizes = self.shapes.split()
        return [Shape(form, *map(int, size.split("x"))) for size in sizes]


BOUNDS = [
    Bound("1-D 1x3 2x3 3x3 4x3 5x3"),
    Bound("matrix 1x1 2x1 3x1 4x1 5x1 6x1", up_to_names=True),
    Bound("matrix 1x2 1x3 1x4 2x2 2x3 3x2"),
    Bound("matrix 1x5 1x6", up_to_names=True),
    Bound("matrix 1x5 1x6", per_label, no_labels),
    Bound("sets 1x1 2x1 3x1 1x2"),
    Bound("sets 1x3 2x2", up_to_names=True),
    Bound("1-D 1x3 2x3 3x2", weights=WEIGHTS, up_to_names=True),
    Bound("matrix 1x2", weights=WEIGHTS),
    Bound("matrix 2x2", core, no_labels, WEIGHTS, up_to_names=True),
    Bound("sets 2x1", weights=WEIGHTS),
    Bound("1-D 1x3 2x3", binary, up_to_names=True),
    Bound("1-D 1x3 2x3 3x2", betas, no_labels, up_to_names=True),
    Bound("matrix 1x2 1x3", betas, no_labels, up_to_names=True),
    Bound("1-D 2x2", betas, no_labels, WEIGHTS[1:], up_to_names=True),
    Bound("1-D 1x2 2x2", single_metrics, no_labels),
    Bound("matrix 1x2", single_metrics, up_to_names=True),
    Bound("sets 1x1", single_metrics, weights=(None, 2)),
    Bound("1-D 1x3", core, every_order),
    Bound("1-D 1x2 2x2", misfits, odd_labels),
    Bound("matrix 1x2", misfits, odd_labels),
    Bound("sets 1x1", misfits, odd_labels),
    Bound("matrix 1x2", warn_for, no_labels),
]


# Comparing


def plain(value):
    """Normalise a result for ==, so that nan equals nan and any other float equals nothing."""
    if isinstance(value, (list, tuple)):
        return type(value)(map(plain, value))
    return repr(value) if isinstance(value, float) else value


def ask_model(function, arguments):
    try:
        result, due = getattr(naive, function)(**arguments)
    except naive.Refusal:
        return "refusal", []
    return plain(result), sorted(due)


def ask_oracle(oracle, function, arguments):
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        try:
            result = plain(getattr(oracle, function)(**arguments))
        except ValueError:
            result = "refusal"
    return result, sorted(warning.category.__name__ for warning in raised)


def agree(expected, got, arguments):
    """Whether two outcomes are equal, ignoring one difference that INPUT-REFUSAL allows.

    A call that is refused may first have warned that `pos_label` is ignored (AVG-POS-LABEL).
    """
    ignored = arguments.get("average") != "binary" and arguments.get("pos_label") not in (1, None)
    if ignored and expected == ("refusal", []):
        return got in (expected, ("refusal", ["UserWarning"]))
    return got == expected


class Difference(Exception):
    """The model and the oracle disagree."""


def compare(bound, oracle, part):
    """Make one process's share of the calls. Count inputs, calls, refusals and calls that warn."""
    oracle = oracle or reference
    inputs = calls = refused = warned = 0
    for shape in bound.each_shape():
        choices = [(labels, list(bound.options(shape, labels))) for labels in bound.labels(shape)]
        for rows in islice(shape.inputs(bound.weights), part, None, PROCESSES):
            before = calls
            for labels, options in choices:
                if bound.up_to_names and not in_standard_order(shape, rows, labels):
                    continue
                data = shape.arguments(rows) | ({} if labels is None else {"labels": labels})
                for function, option in options:
                    arguments = data | option
                    expected = ask_model(function, arguments)
                    got = ask_oracle(oracle, function, arguments)
                    if not agree(expected, got, arguments):
                        raise Difference(
                            f"{function}(**{arguments})\n  model:  {expected}\n  oracle: {got}"
                        )
                    calls += 1
                    refused += got[0] == "refusal"
                    warned += bool(got[1])
            inputs += calls > before
    return inputs, calls, refused, warned


LINE = "{:<34}{:<16}{:<14}{:<9}{:>8}{:>10}{:>9}{:>9}"


def run(bounds, oracle=None, mapper=map):
    """Print the table and return the exit status. The oracle is f1spec.reference unless given."""
    head = ("form, rows x labels", "options", "labels", "weights")
    print(LINE.format(*head, "inputs", "calls", "refused", "warned"))
    table = []
    for bound in bounds:
        try:
            parts = list(mapper(partial(compare, bound, oracle), range(PROCESSES)))
        except Difference as difference:
            print(f"DIFFERENCE in {difference}")
            return 1
        table.append([sum(column) for column in zip(*parts, strict=True)])
        shapes = bound.shapes + " *" * bound.up_to_names
        weights = ",".join("-" if w is None else str(w) for w in bound.weights)
        names = (bound.options.__name__, bound.labels.__name__)
        print(LINE.format(shapes, *names, weights, *table[-1]), flush=True)
    _, *totals = (sum(column) for column in zip(*table, strict=True))
    print(LINE.format("no difference", "", "", "", "", *totals))
    return 0


def main():
    parser = argparse.ArgumentParser(description="Compare the naive model with the oracle.")
    parser.add_argument("--full", action="store_true", help="try every naming of the labels")
    full = parser.parse_args().full
    bounds = [bound._replace(up_to_names=False) for bound in BOUNDS] if full else BOUNDS
    start = time.monotonic()
    with multiprocessing.Pool(PROCESSES) as pool:
        status = run(bounds, mapper=pool.imap_unordered)
    print(f"{time.monotonic() - start:.0f} s, with {sum(os.times()[:4]):.0f} s of CPU")
    return status


if __name__ == "__main__":
    sys.exit(main())

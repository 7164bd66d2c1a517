"""The laws about any number of rows and labels, each by induction over the oracle's own loops.

Z3 proves where each loop starts, and each step: the loop is resumed from any state that meets the
invariant, and is run for one more row or label.
docs/reference/evidence.md lists what is argued on paper.
"""

import math
from functools import partial
from itertools import product
from operator import attrgetter, mul
from unittest import mock

import z3
from z3 import And, BoolVal, If, Implies

from f1spec import reference
from f1spec.reference import Counts, Data, Options, Ratio
from tests.evidence.formulas import BETA, COUNTS, ONE, defined, same, score
from tests.evidence.symbolic import Resumed, on_every_path, real, sizes_of

W, Z, SUM, WEIGHT, PLAIN_SUM, NUMBER = z3.Reals("w z sum weight plain_sum number")
ZERO = Counts(0, 0, 0)
CELLS = list(product([False, True], repeat=2))  # whether a label is true, and is predicted
FILLS = (Z, math.nan)  # `zero_division` is any number, or nan


def any_counts(name):
    return Counts(*z3.Reals(f"{name}_tp {name}_fp {name}_fn"))


def parts(counts):
    return counts.tp, counts.fp, counts.fn


def equal(ours, theirs):
    """Whether two sets of counts, or two scores that may be nan, are equal."""
    if isinstance(ours, Counts):
        return And(*(real(x) == y for x, y in zip(parts(ours), parts(theirs), strict=True)))
    if ours is math.nan or theirs is math.nan:
        return BoolVal(ours is theirs)
    return real(ours) == theirs


def plus(counts, weight, cell):
    """The specification's sums, with one more row. [COUNT-LABEL]"""
    kinds = (True, True), (False, True), (True, False)
    pairs = zip(parts(counts), kinds, strict=True)
    return Counts(*(count + weight if cell == kind else count for count, kind in pairs))


def sides(cells):
    """The true and the predicted labels of a row in which label i is in cell i."""
    return [{label for label, cell in enumerate(cells) if cell[side]} for side in (0, 1)]


def counted(before, rows):
    """The oracle's counts of the labels 0, 1, ... after these rows, given what they were before.

    Each column is an iterator, so a loop that skipped rows by their position would raise.
    """
    state = {x: {i: getattr(c, x) for i, c in enumerate(before)} for x in ("tp", "fp", "fn")}
    columns = (iter([row[i] for row in rows]) for i in range(3))
    return Resumed(reference._count_labels, **state)(Data("", *columns, []), range(len(before)))


def pool_from(before):
    return Resumed(reference._pool, tp=before.tp, fp=before.fp, fn=before.fn)


def pooled(before, labels):
    return pool_from(before)(iter(labels))


def mean_from(weighted_sum, total_weight):
    return Resumed(reference._mean, weighted_sum=weighted_sum, total_weight=total_weight)


def result(average, metric, fill, labels=(), rows=(), beta=BETA, **loops):
    """The oracle's result, with `_pool` or `_mean` resumed from the earlier labels or rows."""
    with mock.patch.dict(vars(reference), loops):
        return reference._results(labels, rows, Options([metric], average, beta, fill, ()))[0]


def in_turn(*loops):
    """Use each resumed loop in turn, for an average that computes several means."""
    remaining = iter(loops)
    return lambda *arguments: next(remaining)(*arguments)


def written_score(metric, counts, fill):
    """[ZERO-DIVISION]"""
    ratio = score(metric, counts)
    return fill if ratio.denominator == 0 else ratio.numerator / ratio.denominator


def written_mean(before, weight_before, value, weight):
    """[ZERO-NAN]"""
    if value is not math.nan:
        before, weight_before = before + weight * value, weight_before + weight
    return math.nan if weight_before == 0 else before / weight_before


def for_each_fill(claim):
    return And(*(on_every_path(partial(claim, fill)) for fill in FILLS))


# ---- The loops are the specification's sums


def counting():
    """Counts start at 0, and a row adds its weight as the clause says. [COUNT-LABEL]"""
    before = [any_counts("first"), any_counts("second")]
    claims = [equal(x, ZERO) for x in reference._count_labels(Data("", [], [], [], []), [0, 1])]
    for cells in product(CELLS, repeat=3):  # two scored labels, and one that is not scored
        after = counted(before, [(*sides(cells), W)])
        claims += [equal(after[i], plus(before[i], W, cells[i])) for i in (0, 1)]
    return And(*claims)


def pooling():
    """The pool starts at 0, and a label adds its counts. [AVG-MICRO]"""
    before = any_counts("pool")
    total = Counts(*(x + y for x, y in zip(parts(before), parts(COUNTS), strict=True)))
    return And(equal(reference._pool([]), ZERO), equal(pooled(before, [COUNTS]), total))


def means():
    """A mean starts from sums of 0, leaves nan out, and divides once at the end. [ZERO-NAN]"""

    def step(value):
        loop = mean_from(SUM, WEIGHT)
        ours = loop(iter([value]), iter([W]))
        is_kept = value is not math.nan
        return And(
            equal(loop.state["weighted_sum"], SUM + W * value if is_kept else SUM),
            equal(loop.state["total_weight"], WEIGHT + W if is_kept else WEIGHT),
            equal(ours, written_mean(SUM, WEIGHT, value, W)),
        )

    def first():
        return And(equal(reference._mean([], []), math.nan), equal(reference._mean([Z], [W]), Z))

    return And(Implies(W > 0, on_every_path(first)), for_each_fill(step))


def averages(metric):
    """With its loop resumed for one more label or row, each average is its clause's formula.

    [AVG-BINARY] [AVG-NONE] [AVG-MICRO] [AVG-MACRO] [AVG-WEIGHTED] [AVG-NO-SUPPORT] [AVG-SAMPLES]
    """

    def own(fill):
        return written_score(metric, COUNTS, fill)

    def single(fill):
        (listed,) = result(None, metric, fill, [COUNTS])
        return And(
            equal(listed, own(fill)), equal(result("binary", metric, fill, [COUNTS]), listed)
        )

    def micro(fill):
        before = any_counts("pool")
        ours = result("micro", metric, fill, [COUNTS], _pool=pool_from(before))
        return equal(ours, written_score(metric, pooled(before, [COUNTS]), fill))

    def macro(fill):
        ours = result("macro", metric, fill, [COUNTS], _mean=mean_from(SUM, WEIGHT))
        return equal(ours, written_mean(SUM, WEIGHT, own(fill), 1))

    def weighted(fill):
        loops = in_turn(mean_from(SUM, WEIGHT), mean_from(PLAIN_SUM, NUMBER))
        ours = result("weighted", metric, fill, [COUNTS], _mean=loops)
        due = written_mean(SUM, WEIGHT, own(fill), COUNTS.tp + COUNTS.fn)
        return equal(
            ours, written_mean(PLAIN_SUM, NUMBER, own(fill), 1) if due is math.nan else due
        )

    def samples(fill):
        ours = result("samples", metric, fill, rows=[(COUNTS, W)], _mean=mean_from(SUM, WEIGHT))
        return equal(ours, written_mean(SUM, WEIGHT, own(fill), W))

    return Implies(W >= 0, And(*map(for_each_fill, (single, micro, macro, weighted, samples))))


def every_item():
    """Each average passes all its labels or rows to its loop. Uses three, scored by TP."""
    labels, weights = [any_counts(name) for name in "abc"], z3.Reals("w_a w_b w_c")
    supports, scores = [x.tp + x.fn for x in labels], [x.tp for x in labels]
    own = attrgetter("tp")

    def mean(weights):
        return sum(map(mul, weights, scores)) / sum(weights)

    def claim():
        return And(
            *(x == y for x, y in zip(reference._per_label(own, labels), scores, strict=True)),
            reference._micro(own, labels) == sum(scores),
            reference._macro(own, labels) == mean([1, 1, 1]),
            reference._weighted(own, labels) == mean(supports),
            equal(reference._samples(own, zip(labels, weights, strict=True)), mean(weights)),
        )

    return Implies(And(sum(supports) > 0, *(x > 0 for x in weights)), on_every_path(claim))


# ---- The laws


def row_and_transpose():
    """A row's counts, and those of the label that it becomes in the transposed matrices.

    Its labels are of eight kinds, scored or not in each cell, with any number of each. A label is a
    row of the transposes, and rows of one kind count as one row with their number as its weight.
    """
    sizes = {kind: z3.Real(f"labels_{kind}") for kind in range(8)}
    truth, predicted = sides(CELLS * 2)
    with sizes_of(sizes):
        (row,) = reference._count_rows(Data("", [truth], [predicted], [1], []), range(4))
    (label,) = counted([ZERO], [(*sides([cell]), sizes[kind]) for kind, cell in enumerate(CELLS)])
    return sizes, row, label


def transposed(metric):
    """`samples` is the mean of the scores of the transposes. [LAW-SAMPLES-TRANSPOSE] [COUNT-ROW]"""
    _, row, label = row_and_transpose()

    def step(fill):
        by_rows, by_labels = mean_from(SUM, WEIGHT), mean_from(SUM, WEIGHT)
        ours = result("samples", metric, fill, rows=[(row, W)], _mean=by_rows)
        theirs = by_labels(result(None, metric, fill, [label]), [W])
        kept = (equal(by_rows.state[name], by_labels.state[name]) for name in by_rows.state)
        return And(equal(ours, theirs), *kept)

    return And(equal(row, label), Implies(W >= 0, for_each_fill(step)))


def flattened(metric):
    """`micro` is the binary score of the flattened matrices. [LAW-MICRO-FLAT]

    The invariant: the pool over the columns equals the counts of label 1 over the cells.
    """
    columns, rest = [any_counts("first"), any_counts("second")], any_counts("rest")
    claims = []
    for cells in product(CELLS, repeat=2):
        pool = pooled(rest, counted(columns, [(*sides(cells), W)]))
        flat = [({int(true)}, {int(predicted)}, W) for true, predicted in cells]
        claims.append(equal(pool, counted([ZERO, pooled(rest, columns)], flat)[1]))

    def scores(fill):
        micro = result("micro", metric, fill, columns, _pool=pool_from(rest))
        return equal(micro, result("binary", metric, fill, [pooled(rest, columns)]))

    return And(*claims, for_each_fill(scores))


def all_negative(metric):
    """With no scored label in any row, every average is `zero_division`. [LAW-ALL-NEGATIVE]

    The invariants: the counts stay 0, and a mean's sum stays z times its weight, or 0 under nan.
    """
    sizes, row, _ = row_and_transpose()
    no_scored_label = And(*(sizes[kind] == 0 for kind, cell in enumerate(CELLS) if any(cell)))
    unscored = [(*sides([(False, False), cell]), W) for cell in CELLS]
    claims = [equal(counted([ZERO], [each])[0], ZERO) for each in unscored]
    claims += [Implies(no_scored_label, equal(row, ZERO)), equal(pooled(ZERO, [ZERO]), ZERO)]

    def step(average, fill):
        weight = WEIGHT if fill is Z else real(0)
        # Under `weighted` every support is 0, so its first mean has no weight.
        loops = [mean_from(real(0), real(0))] if average == "weighted" else []
        loops.append(loop := mean_from(Z * weight, weight))
        ours = result(average, metric, fill, [ZERO], [(ZERO, W)], _mean=in_turn(*loops))
        is_kept = equal(loop.state["weighted_sum"], Z * loop.state["total_weight"])
        stay_empty = (equal(x, 0) for each in loops[:-1] for x in each.state.values())
        return And(equal(ours[0] if average is None else ours, fill), is_kept, *stay_empty)

    claims += [for_each_fill(partial(step, average)) for average in reference.AVERAGES]
    return Implies(And(W >= 0, WEIGHT >= 0, W + WEIGHT > 0), And(*claims))


def accuracy(metric):
    """On 1-D input over all its labels, `micro` is the accuracy. [LAW-MICRO-ACCURACY]

    The invariant: pooled TP is the weight of the right rows, and FP and FN that of the wrong ones.
    """
    labels, rest = [any_counts("first"), any_counts("second")], any_counts("rest")
    right, wrong = z3.Reals("right wrong")
    claims = []
    for true, predicted in product((0, 1), repeat=2):
        pool = pooled(rest, counted(labels, [({true}, {predicted}, W)]))
        hit = If(true == predicted, W, 0)
        claims.append(equal(pool, Counts(right + hit, wrong + W - hit, wrong + W - hit)))
    ratio = score(metric, pooled(rest, labels))
    is_accuracy = And(defined(ratio), same(ratio, Ratio(right, right + wrong)))
    claims.append(Implies(And(right >= 0, wrong >= 0, right + wrong > 0), is_accuracy))
    return Implies(equal(pooled(rest, labels), Counts(right, wrong, wrong)), And(*claims))


def macro_harmonic():
    """Macro F1 is at most the harmonic mean of macro P and R. [LAW-MACRO-HARMONIC]

    The invariant is the law itself, on the three sums: the number of labels cancels out.
    """

    def holds(p, r, f):
        return And(p >= 0, r >= 0, f >= 0, f <= p + r, f * (p + r) <= 2 * p * r)

    def of_one_label():
        scores = (result(None, x, real(0), [COUNTS], beta=ONE)[0] for x in reference.METRICS)
        return holds(*scores)

    def step():
        loops = [mean_from(each, NUMBER) for each in sums]
        for loop, each in zip(loops, own, strict=True):
            loop([each], [1])
        return holds(*(loop.state["weighted_sum"] for loop in loops))

    sums, own = z3.Reals("sum_p sum_r sum_f"), z3.Reals("p r f")
    kept = Implies(And(holds(*sums), holds(*own)), on_every_path(step))
    return And(on_every_path(of_one_label), kept)


LAWS = {law.__name__: law for law in (counting, pooling, means, every_item, macro_harmonic)} | {
    f"{law.__name__} of {metric}": partial(law, metric)
    for law in (averages, transposed, flattened, all_negative, accuracy)
    for metric in reference.METRICS
}

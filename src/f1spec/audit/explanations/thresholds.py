"""Predictions recomputed from the scores, with thresholds tuned on the gold labels.

Thresholds are searched in floats. The decisions that they give are then counted exactly.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
import polars as pl
from numpy.typing import NDArray

from f1spec.conventions import Question
from f1spec.conventions.question import of_absence
from f1spec.reading.lazy_columns import ScoreColumns
from f1spec.reading.rows import PREDICTED_ROW, PairedRows
from f1spec.reference import Counts, Exact
from f1spec.uncertainty.units import Flags, Floats


class Decider:
    """Turns scores into predictions. Its arrays are rows by labels that have a score."""

    def __init__(self, rows: PairedRows, columns: ScoreColumns) -> None:
        self.rows, self.low = rows, columns.low
        self.labels = list(dict.fromkeys(columns.labels))
        stated = columns.coder.thresholds
        self.thresholds = (
            [] if stated is None else [stated[columns.labels.index(x)] for x in self.labels]
        )
        self.scores = columns.at(rows.frame[PREDICTED_ROW])
        self.gold = rows.frame["gold"].to_numpy()
        self.truth = np.array([[x in each for x in self.labels] for each in rows.truth])[self.gold]
        self.weights = np.ones(rows.frame.height)
        if rows.weights:
            self.weights = np.array(rows.weights, np.float64)[rows.frame["weight"].to_numpy()]

    def top_labels(self) -> PairedRows:
        """Predict as many top labels as each gold row has. Ties go to the first column."""
        wanted = np.array(list(map(len, self.rows.truth)))[self.gold]
        ranks = np.argsort(-self.scores, axis=1, kind="stable").argsort(axis=1)
        return self._decided(ranks < wanted[:, None])

    def summed(self, q: Question) -> Question | None:
        """The question with sums of the scores for its counts, if they are probabilities."""
        scores = np.nan_to_num(self.scores)
        if scores.min() < 0 or scores.max() > 1:
            return None
        cells = scores * self.truth, scores * ~self.truth, (1 - scores) * self.truth
        sums = zip(self.labels, *(self.weights @ each for each in cells), strict=True)
        soft: dict[str, Counts[Exact]] = {x: Counts(*map(Fraction, its)) for x, *its in sums}
        if self.low:
            soft[self.low] = of_absence(soft[self.labels[0]], q.total)
        return replace(q, counts={x: soft.get(str(x), q.of(x)) for x in [*q.counts, *q.labels]})

    def by_prevalence(self) -> list[float]:
        """For each label, the threshold that predicts it as often as it occurs in the gold."""
        ranked = -np.sort(-self.scores, axis=0)
        return [ranked[n - 1, j] if n else np.inf for j, n in enumerate(self.truth.sum(axis=0))]

    def above(self, thresholds: Sequence[float]) -> PairedRows:
        return self._decided(self.scores > np.array(thresholds))

    def at_least(self, thresholds: Sequence[float]) -> PairedRows:
        return self._decided(self.scores >= np.array(thresholds))

    def _decided(self, decisions: Flags) -> PairedRows:
        packed = np.ascontiguousarray(np.packbits(decisions, axis=1))
        keys = packed.view(f"V{packed.shape[1]}")[:, 0]
        _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
        low = [self.low] if self.low else []
        sets = [
            frozenset([self.labels[j] for j in decisions[i].nonzero()[0]] or low) for i in firsts
        ]
        codes[np.isnan(self.scores).all(axis=1)] = len(sets)  # a missing prediction stays missing
        frame = self.rows.frame.with_columns(predictions=pl.Series(codes, dtype=pl.UInt32))
        return replace(self.rows, frame=frame, predicted=[*sets, frozenset()])

    def best_for_each(self, q: Question) -> list[float]:
        return [self.best(replace(q, average="binary", labels=[label])) for label in self.labels]

    def best(self, q: Question) -> float:
        """The threshold that gives the highest F, under the question's average and labels.

        The threshold falls from score to score, and each step changes one term of the average.
        `gains` is what the steps have added to the sum of the terms, and `divisors` the weight of
        the terms that are not nan. [ZERO-NAN]
        """
        scored = set(map(str, q.labels))
        columns = [j for j, label in enumerate(self.labels) if label in scored or self.low]
        rows, places = (~np.isnan(self.scores[:, columns])).nonzero()
        if not len(rows):
            return np.inf
        order = np.argsort(-self.scores[:, columns][rows, places])
        rows, places = rows[order], places[order]
        cells = rows, np.array(columns)[places]
        scores, hits, weights = self.scores[cells], self.truth[cells], self.weights[rows]
        if self.low:
            gains, divisors = self._of_two_labels(q, hits, weights)
        elif q.average == "samples":
            support = np.array([len(each & scored) for each in self.rows.truth])[self.gold]
            gains, divisors = _steps(q, rows, hits, np.ones(len(rows)), support, self.weights)
        elif q.average == "micro":
            total = sum(self._support(scored))
            pooled = _f(q, np.cumsum(weights * hits), np.cumsum(weights), total)
            gains, divisors = np.nan_to_num(pooled), np.ones(len(rows))
        else:
            support = np.append(self.weights @ self.truth[:, columns], self._never_predicted(q))
            gains, divisors = _steps(q, places, hits, weights, support, _shares(q, support))
        (ends,) = np.append(scores[1:] != scores[:-1], True).nonzero()
        means = np.divide(gains, divisors, out=np.zeros(len(gains)), where=divisors > 0)[ends]
        tied = ends[np.isclose(means, means.max(), rtol=1e-12, atol=0)]  # up to rounding
        best = tied[gains[tied].argmax()]
        return float(scores[best]) if gains[best] > 0 else np.inf

    def _support(self, labels: set[str]) -> list[float]:
        totals = np.bincount(self.gold, self.weights, len(self.rows.truth))
        return [n * len(each & labels) for n, each in zip(totals, self.rows.truth, strict=True)]

    def _never_predicted(self, q: Question) -> Floats:
        """The support of each scored label that no threshold predicts."""
        others = set(map(str, q.labels)).difference(self.labels, [self.low])
        return np.array([sum(self._support({label})) for label in sorted(others)])

    def _of_two_labels(self, q: Question, hits: Flags, weights: Floats) -> tuple[Floats, Floats]:
        """The sum and its divisor at each step, where a row that gains a label loses the other."""
        terms = []
        for label, is_true in ((self.labels[0], hits), (str(self.low), ~hits)):
            tp, predicted = np.cumsum(weights * is_true), np.cumsum(weights)
            if label == self.low:
                tp, predicted = tp[-1] - tp, predicted[-1] - predicted
            if label in q.labels:
                terms.append((tp, predicted, np.full(len(tp), sum(self._support({label})))))
        counts = np.array(terms).reshape(-1, 3, len(hits)).swapaxes(0, 1)
        if q.average == "micro":
            return np.nan_to_num(_f(q, *counts.sum(axis=1))), np.ones(len(hits))
        scores, shares, others = _f(q, *counts), _shares(q, counts[2]), self._never_predicted(q)
        divisors = (shares * ~np.isnan(scores)).sum(axis=0)
        divisors += _first_divisor(q, others, _shares(q, others))
        return np.nansum(shares * scores, axis=0), divisors


def _shares(q: Question, support: Floats) -> Floats:
    return support if q.average == "weighted" else np.ones(support.shape)


def _first_divisor(q: Question, support: Floats, shares: Floats) -> float:
    """The weight of the terms that are not nan while nothing is predicted."""
    nothing = np.zeros(len(support))
    return float(shares[~np.isnan(_f(q, nothing, nothing, support))].sum())


def _steps(
    q: Question,
    groups: NDArray[np.intp],
    hits: Flags,
    weights: Floats,
    support: Floats,
    shares: Floats,
) -> tuple[Floats, Floats]:
    """The gain and the divisor after each prediction. Each group (label or row) is one term."""
    steps = pl.DataFrame({"group": groups, "tp": weights * hits, "predicted": weights})
    after = steps.with_columns(pl.col("tp", "predicted").cum_sum().over("group"))
    before = after.with_columns(pl.col("tp", "predicted").shift(fill_value=0).over("group"))
    new, old = (
        _f(q, each["tp"].to_numpy(), each["predicted"].to_numpy(), support[groups])
        for each in (after, before)
    )
    gains = np.cumsum(shares[groups] * (np.nan_to_num(new) - np.nan_to_num(old)))
    joined = np.cumsum(shares[groups] * (np.isnan(old) & ~np.isnan(new)))
    return gains, _first_divisor(q, support, shares) + joined


def _f(q: Question, tp: Floats, predicted: Floats, support: Floats | float) -> Floats:
    """The oracle's F, rearranged.

    Its rounding decides between thresholds whose F is the same. `reference.fscore` rounds in
    another way, and would change figures that records store, such as the precision there.
    """
    a, b = q.beta_squared.numerator, q.beta_squared.denominator
    denominator = a / (a + b) * support + b / (a + b) * predicted
    undefined = np.full(tp.shape, float(q.fill))
    return np.asarray(np.divide(tp, denominator, out=undefined, where=denominator > 0))

"""Predictions made anew from the scores, with a look at the gold labels.

Thresholds are searched in floats. The decisions that they give are then counted exactly.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from f1spec.conventions import Question
from f1spec.reading.rereading import ScoreColumns
from f1spec.reading.rows import PREDICTED_ROW, PairedRows

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Decider:
    """Its arrays have a line for each row, and a column for each label that has a score."""

    def __init__(self, rows: PairedRows, columns: ScoreColumns) -> None:
        self.rows, self.low = rows, columns.low
        self.labels = list(dict.fromkeys(columns.labels))
        self.scores = columns.at(rows.frame[PREDICTED_ROW])
        self.gold = rows.frame["gold"].to_numpy()
        self.truth = np.array([[x in each for x in self.labels] for each in rows.truth])[self.gold]
        self.weights = np.ones(rows.frame.height)
        if rows.weights:
            self.weights = np.array(rows.weights, np.float64)[rows.frame["weight"].to_numpy()]

    def top_labels(self) -> PairedRows:
        """As many as each gold row has. Of equal scores, the first column's wins."""
        wanted = np.array(list(map(len, self.rows.truth)))[self.gold]
        ranks = np.argsort(-self.scores, axis=1, kind="stable").argsort(axis=1)
        return self._decided(ranks < wanted[:, None])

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
        """The lowest score to predict for the highest F, under the question's average and labels.

        The threshold falls from score to score, and each step changes one term of the average.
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
            gains = self._of_two_labels(q, hits, weights)
        elif q.average == "samples":
            support = np.array([len(each & scored) for each in self.rows.truth])[self.gold]
            gains = np.cumsum(weights * _steps(q, rows, hits, np.ones(len(rows)), support))
        elif q.average == "micro":
            total = sum(self._support(scored))
            gains = _f(q, np.cumsum(weights * hits), np.cumsum(weights), total)
        else:
            support = self.weights @ self.truth[:, columns]
            shares = support[places] if q.average == "weighted" else 1
            gains = np.cumsum(shares * _steps(q, places, hits, weights, support))
        (ends,) = np.append(scores[1:] != scores[:-1], True).nonzero()
        best = ends[gains[ends].argmax()]
        return float(scores[best]) if gains[best] > 0 else np.inf

    def _support(self, labels: set[str]) -> list[float]:
        totals = np.bincount(self.gold, self.weights, len(self.rows.truth))
        return [n * len(each & labels) for n, each in zip(totals, self.rows.truth, strict=True)]

    def _of_two_labels(self, q: Question, hits: Flags, weights: Floats) -> Floats:
        """The figure after each step, where a row that gains one label loses the other."""
        terms = []
        for label, is_true in ((self.labels[0], hits), (str(self.low), ~hits)):
            tp, predicted = np.cumsum(weights * is_true), np.cumsum(weights)
            if label == self.low:
                tp, predicted = tp[-1] - tp, predicted[-1] - predicted
            if label in q.labels:
                terms.append((tp, predicted, np.full(len(tp), sum(self._support({label})))))
        counts = np.array(terms).reshape(-1, 3, len(hits)).swapaxes(0, 1)
        if q.average == "micro":
            return _f(q, *counts.sum(axis=1))
        shares = counts[2] if q.average == "weighted" else 1
        return np.asarray((shares * _f(q, *counts)).sum(axis=0))


def _steps(
    q: Question, groups: NDArray[np.intp], hits: Flags, weights: Floats, support: Floats
) -> Floats:
    """What each further prediction adds to the F of its group, which is a label or a row."""
    steps = pl.DataFrame({"group": groups, "tp": weights * hits, "predicted": weights})
    after = steps.with_columns(pl.col("tp", "predicted").cum_sum().over("group"))
    before = after.with_columns(pl.col("tp", "predicted").shift(fill_value=0).over("group"))
    new, old = (
        _f(q, each["tp"].to_numpy(), each["predicted"].to_numpy(), support[groups])
        for each in (after, before)
    )
    return new - old


def _f(q: Question, tp: Floats, predicted: Floats, support: Floats | float) -> Floats:
    a, b = q.beta_squared.numerator, q.beta_squared.denominator
    denominator = a / (a + b) * support + b / (a + b) * predicted
    undefined = np.full(tp.shape, float(q.fill == 1))
    return np.asarray(np.divide(tp, denominator, out=undefined, where=denominator > 0))

"""Exact counts that can be added across batches and scored later. [LAW-SPLIT]"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sized
from fractions import Fraction
from typing import Literal, overload

import numpy as np

from f1spec import oracle
from f1spec.counting import Input
from f1spec.counting.integers import to_array
from f1spec.counting.tables import each
from f1spec.oracle import read_options, refuse
from f1spec.reference import (
    METRICS,
    ArrayLike,
    Average,
    Counts,
    Exact,
    Fill,
    Label,
    Labels,
    Listed,
    Metric,
    Number,
    PosLabel,
    Rows,
    Weights,
)
from f1spec.tally import scores, storage
from f1spec.tally.scores import Amounts, Averaged, ByLabel, Floats
from f1spec.tally.state import State, add, table_of

__all__ = ["Tally"]

Counted = Number | Listed[Number] | ArrayLike  # one label's count, or each label's


class Tally:
    """Exact TP, FP and FN counts that can be added across batches and scored with any average.

        total = sum(Tally.from_data(y_true, y_pred) for y_true, y_pred in batches)
        total.f1_score(average="macro")

    The scores are identical to those of one call on all the rows, however the rows were split and
    in whatever order the tallies were added. Tallies are immutable, and can be pickled or saved
    with `to_json`. `Tally()` is the empty tally.
    """

    __slots__ = ("_state",)

    def __init__(self) -> None:
        self._state: State | None = None

    @classmethod
    def _of(cls, state: State | None) -> Tally:
        tally = cls()
        tally._state = state
        return tally

    @classmethod
    def from_data(
        cls, y_true: Rows, y_pred: Rows, *, labels: Labels = None, sample_weight: Weights = None
    ) -> Tally:
        """Count one batch. It may be empty, have a total weight of 0, or have no positives.

        `y_true`, `y_pred` and `sample_weight` are as in `f1spec.f1_score`. `labels` sets the
        labels that are scored by default, and the only ones that `average="samples"` can score.
        Pass the same `labels` for every batch.
        """
        if _is_empty(y_true) and _is_empty(y_pred):
            if sample_weight is not None and not _is_empty(sample_weight):
                advice = "there are no rows, so pass no weights"
                raise refuse("WEIGHT-VALID", "sample_weight", sample_weight, advice)
            return cls()
        source = Input(y_true, y_pred, sample_weight)
        table = source.by_label().joined()
        chosen = None
        if labels is not None:
            chosen = tuple(oracle.scored_labels(labels, table.form, table.present()))
        rows = None if table.form == "1-D" else source.by_row(chosen, whole=False)
        names = oracle.column_names(y_true) or oracle.column_names(y_pred)
        columns = tuple(map(str, names)) if table.width else ()
        return cls._of(State(table, rows=rows, chosen=chosen, columns=columns))

    @classmethod
    def from_counts(cls, tp: Counted, fp: Counted, fn: Counted, *, labels: Labels = None) -> Tally:
        """Build a tally from counts: three numbers for one label, or three lists for several.

        `labels` names the labels. The default is 1 for numbers, and 0, 1, ... for lists. The tally
        has no TN and no per-row counts, so it cannot give confusion matrices or the "samples"
        average.
        """
        single = oracle.read_number(tp) is not None
        given = {"tp": tp, "fp": fp, "fn": fn}
        columns = [oracle.read_weights([v] if single else v, k) for k, v in given.items()]
        if len({len(column) for column in columns}) != 1:
            lengths = tuple(map(len, columns))
            raise refuse("COUNT-LABEL", "len of tp, fp, fn", lengths, "pass lists of equal length")
        names = _names([1] if single and labels is None else labels, len(columns[0]))
        counts = {name: Counts(*three) for name, *three in zip(names, *columns, strict=True)}
        weighted = any(isinstance(x, Fraction) for column in columns for x in column)
        return cls._of(State(table_of("1-D", counts, 1, weighted), bare=True, formless=True))

    @classmethod
    def from_confusion_matrix(
        cls,
        matrix: Listed[Listed[Number] | ArrayLike] | ArrayLike,
        *,
        rows: Literal["true", "predicted"],
        labels: Labels = None,
    ) -> Tally:
        """Build a tally from a square confusion matrix of data with one label per row.

        Pass `rows="true"` if the matrix's rows are the gold labels, as in scikit-learn, or
        `rows="predicted"` if they are the predictions. `labels` names the labels; the default is
        0, 1, ... Every label counts as present, even if its row and column are all 0.
        """
        if rows not in ("true", "predicted"):
            raise refuse("INPUT-OPTIONS", "rows", rows, "pass 'true' or 'predicted'")
        given = enumerate(oracle.read_sequence(matrix, "matrix", "COUNT-LABEL"))
        cells = [oracle.read_weights(row, f"matrix[{i}]") for i, row in given]
        if any(len(row) != len(cells) for row in cells):
            raise refuse("COUNT-LABEL", "matrix", cells, "pass a square matrix")
        across, down = list(map(sum, cells)), list(map(sum, zip(*cells, strict=True)))
        true, predicted = (across, down) if rows == "true" else (down, across)
        counts = {
            name: Counts(cells[i][i], predicted[i] - cells[i][i], true[i] - cells[i][i])
            for i, name in enumerate(_names(labels, len(cells)))
        }
        weighted = any(isinstance(x, Fraction) for row in cells for x in row)
        return cls._of(State(table_of("1-D", counts, sum(across), weighted)))

    @classmethod
    def from_json(cls, text: str | bytes) -> Tally:
        """Load a tally that `to_json` saved, in this release or any earlier one."""
        return cls._of(storage.loads(text))

    def to_json(self) -> str:
        """Return the tally as JSON text for `from_json`. Equal tallies give the same text."""
        return storage.dumps(self._state)

    def __reduce__(self) -> tuple[Callable[[str], Tally], tuple[str]]:
        return _unpickle, (self.to_json(),)  # so that old pickles load, as old JSON does

    def __add__(self, other: Tally) -> Tally:
        if not isinstance(other, Tally):
            return NotImplemented
        if self._state is None or other._state is None:
            return other if self._state is None else self
        return self._of(add(self._state, other._state))

    def __radd__(self, other: Literal[0]) -> Tally:
        return self if isinstance(other, int) and other == 0 else NotImplemented  # for `sum`

    def __eq__(self, other: object) -> bool:
        return self.to_json() == other.to_json() if isinstance(other, Tally) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __repr__(self) -> str:
        if self._state is None:
            return "Tally()"
        table = self._state.table
        form: str = "bare counts" if self._state.formless else table.form
        form = "spans" if self._state.spans else form
        return f"<Tally of {form}, labels: {table.width or len(table.labels)}>"

    @property
    def labels(self) -> list[Label]:
        """The labels that are scored by default, in the order of `average=None`."""
        state = self._state
        return [] if state is None else list(state.chosen or state.table.present())

    @property
    def counts(self) -> dict[Label, Counts[Exact]]:
        """The exact counts of each of `labels`. Use `reference.score_counts` for exact scores."""
        if self._state is None:
            return {}
        table, labels = self._state.table, self.labels
        exact = np.frompyfunc(lambda x: oracle.read_number(Fraction(x, table.scale)), 1, 1)
        found = each(table.select(to_array(labels)), exact)
        return dict(zip(labels, map(Counts, found.tp, found.fp, found.fn), strict=True))

    # fmt: off

    @overload
    def f1_score(self, *, average: None, labels: Labels = ...,
        pos_label: PosLabel = ..., zero_division: Fill = ...) -> Floats: ...
    @overload
    def f1_score(self, *, average: Average = ..., labels: Labels = ...,
        pos_label: PosLabel = ..., zero_division: Fill = ...) -> float: ...
    def f1_score(
        self, *, labels: Labels = None, pos_label: PosLabel = 1,
        average: Average | None = "binary", zero_division: Fill = "warn",
    ) -> object:
        """Return F1 as a float, or an array if `average` is None. See `f1spec.f1_score`."""
        options = read_options(["f-score"], average, 1, zero_division, METRICS)
        return scores.score(*self._over(labels, options.average), pos_label, options)[0]

    @overload
    def fbeta_score(self, *, beta: Number, average: None, labels: Labels = ...,
        pos_label: PosLabel = ..., zero_division: Fill = ...) -> Floats: ...
    @overload
    def fbeta_score(self, *, beta: Number, average: Average = ..., labels: Labels = ...,
        pos_label: PosLabel = ..., zero_division: Fill = ...) -> float: ...
    def fbeta_score(
        self, *, beta: Number, labels: Labels = None, pos_label: PosLabel = 1,
        average: Average | None = "binary", zero_division: Fill = "warn",
    ) -> object:
        """Return F-beta as a float, or an array if `average` is None. See `f1spec.fbeta_score`."""
        options = read_options(["f-score"], average, beta, zero_division, METRICS)
        return scores.score(*self._over(labels, options.average), pos_label, options)[0]

    @overload
    def precision_score(self, *, average: None, labels: Labels = ...,
        pos_label: PosLabel = ..., zero_division: Fill = ...) -> Floats: ...
    @overload
    def precision_score(self, *, average: Average = ..., labels: Labels = ...,
        pos_label: PosLabel = ..., zero_division: Fill = ...) -> float: ...
    def precision_score(
        self, *, labels: Labels = None, pos_label: PosLabel = 1,
        average: Average | None = "binary", zero_division: Fill = "warn",
    ) -> object:
        """Return precision as a float, or an array if `average` is None. See `f1spec.f1_score`."""
        options = read_options(["precision"], average, 1, zero_division, METRICS)
        return scores.score(*self._over(labels, options.average), pos_label, options)[0]

    @overload
    def recall_score(self, *, average: None, labels: Labels = ...,
        pos_label: PosLabel = ..., zero_division: Fill = ...) -> Floats: ...
    @overload
    def recall_score(self, *, average: Average = ..., labels: Labels = ...,
        pos_label: PosLabel = ..., zero_division: Fill = ...) -> float: ...
    def recall_score(
        self, *, labels: Labels = None, pos_label: PosLabel = 1,
        average: Average | None = "binary", zero_division: Fill = "warn",
    ) -> object:
        """Return recall as a float, or an array if `average` is None. See `f1spec.f1_score`."""
        options = read_options(["recall"], average, 1, zero_division, METRICS)
        return scores.score(*self._over(labels, options.average), pos_label, options)[0]

    @overload
    def precision_recall_fscore_support(self, *, average: None = ..., beta: Number = ...,
        labels: Labels = ..., pos_label: PosLabel = ..., warn_for: Collection[Metric] = ...,
        zero_division: Fill = ...) -> ByLabel: ...
    @overload
    def precision_recall_fscore_support(self, *, average: Average, beta: Number = ...,
        labels: Labels = ..., pos_label: PosLabel = ..., warn_for: Collection[Metric] = ...,
        zero_division: Fill = ...) -> Averaged: ...
    def precision_recall_fscore_support(
        self, *, beta: Number = 1.0, labels: Labels = None, pos_label: PosLabel = 1,
        average: Average | None = None, warn_for: Collection[Metric] = METRICS,
        zero_division: Fill = "warn",
    ) -> object:
        """Return (precision, recall, F-beta, support), like the `f1spec` function of this name."""
        options = read_options(METRICS, average, beta, zero_division, warn_for)
        return tuple(scores.score(*self._over(labels, options.average), pos_label, options))

    # fmt: on

    def multilabel_confusion_matrix(self, *, labels: Labels = None) -> Amounts:
        """Return [[TN, FP], [FN, TP]] for each label, in an array of shape (n, 2, 2).

        Refused if the tally includes spans or counts from `from_counts`, which have no TN.
        """
        state, labels = self._over(labels)
        if state.spans:
            advice = "spans have no TN; use Tally.counts for TP, FP and FN"
            raise refuse("SPAN-SCORE", "the tally's form", "spans", advice)
        if state.bare:
            advice = "TN needs the total weight; use from_data or from_confusion_matrix"
            raise refuse("COUNT-MATRIX", "the tally's source", "from_counts", advice)
        return scores.confusion_by_label(state.table, labels)

    def _over(self, labels: Labels, average: Average | None = None) -> tuple[State, Labels]:
        if self._state is None:
            raise refuse("INPUT-EMPTY", "the tally", self, "add at least one row before scoring")
        if self._state.spans:
            if average in ("binary", "samples"):
                advice = "for spans choose 'micro', 'macro', 'weighted' or None"
                raise refuse("SPAN-SCORE", "average", average, advice)
            if labels is not None:
                labels = list(oracle.scored_labels(labels, "1-D", self.labels or [""]))
            elif average and not self.labels:
                labels = [""]  # with no span at all, every average is undefined
        return self._state, self._state.chosen if labels is None else labels


def _unpickle(text: str) -> Tally:
    """Load a pickled tally. Stored pickles refer to this function: do not rename or move it."""
    return Tally.from_json(text)


def _is_empty(rows: object) -> bool:
    shape = getattr(rows, "shape", None)
    if isinstance(shape, tuple):
        return shape[:1] == (0,)
    return isinstance(rows, Sized) and not isinstance(rows, str) and len(rows) == 0


def _names(labels: Labels, number: int) -> list[Label]:
    """The labels for `number` sets of counts: `labels`, or by default 0, 1, ..."""
    if number == 0:
        raise refuse("COUNT-LABEL", "the number of labels", 0, "pass at least one label's counts")
    names = oracle.scored_labels(range(number) if labels is None else labels, "1-D", [])
    if len(names) != number:
        raise refuse("LABELS-VALID", "labels", labels, f"pass one label per count ({number})")
    return list(names)

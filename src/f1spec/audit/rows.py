"""Paired rows, and their counts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from f1spec import reference
from f1spec.audit.cells import INTEGER
from f1spec.reference import Counts, Exact

BOOLEANS = {"true": "1", "false": "0"}


@dataclass
class Account:
    """How the rows were paired, and what became of those that could not be."""

    paired_by: str = "position"
    missing_counted_wrong: int = 0
    missing_dropped: int = 0
    extra_dropped: int = 0
    duplicates_dropped: int = 0
    unlabelled_dropped: int = 0
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Rows:
    """The frame's columns "gold", "predictions", "weight" and "fold" index the lists."""

    frame: pl.DataFrame
    truth: Sequence[frozenset[str]]
    predicted: Sequence[frozenset[str]]
    weights: Sequence[Exact]  # empty if every row counts once
    columns: Sequence[str]  # labels that are present even if no row has them [LABELS-DEFAULT]
    multilabel: bool
    account: Account
    folds: Sequence[str] = ()

    def is_true(self, labels: Collection[str]) -> pl.Expr:
        """Whether a row has any of these gold labels."""
        codes = [code for code, truth in enumerate(self.truth) if not truth.isdisjoint(labels)]
        return pl.col("gold").is_in(codes)

    def without(self, labels: Collection[str]) -> "Rows":
        return replace(self, frame=self.frame.filter(~self.is_true(labels))) if labels else self


def grouped(rows: Rows, fold: pl.Expr | None = None) -> list[reference.Data]:
    """The rows of each fold, with those that are alike as one row of their total weight."""
    by_fold = (pl.lit(0) if fold is None else fold).alias("fold")
    by_weight = (pl.col("weight") if rows.weights else pl.lit(0)).alias("weight")
    groups = rows.frame.lazy().group_by("gold", "predictions", by_fold, by_weight).len()
    folds: defaultdict[Any, defaultdict[tuple[int, int], Exact]]
    folds = defaultdict(lambda: defaultdict(int))
    for truth, predicted, number, weight, times in groups.collect(engine="streaming").iter_rows():
        folds[number][truth, predicted] += times * (rows.weights[weight] if rows.weights else 1)
    return [_data(rows, pairs) for pairs in folds.values()]


def _data(rows: Rows, pairs: dict[tuple[int, int], Exact]) -> reference.Data:
    truth: list[Any] = [rows.truth[code] for code, _ in pairs]
    predicted: list[Any] = [rows.predicted[code] for _, code in pairs]
    others = set().union(*truth, *predicted).difference(rows.columns)  # [WEIGHT-ZERO]
    are_integers = all(map(INTEGER.fullmatch, others))
    present = [*rows.columns, *sorted(others, key=int if are_integers else str)]
    form: reference.Form = "label sets" if rows.multilabel else "1-D"
    return reference.Data(form, truth, predicted, list(pairs.values()), present)


def row_counts(
    data: reference.Data, labels: Sequence[reference.Label]
) -> list[tuple[Counts[Exact], Exact]]:
    """Each distinct set of a row's counts, with the weight of the rows that have it. [COUNT-ROW]"""
    weights: Counter[Counts[Exact]] = Counter()
    for counts, weight in zip(reference.count_rows(data, labels), data.weights, strict=True):
        weights[counts] += weight  # type: ignore[assignment]
    return sorted(
        ((counts, weight) for counts, weight in weights.items() if weight > 0),
        key=lambda pair: (pair[0].tp, pair[0].fp, pair[0].fn),
    )


def default_positive(labels: Collection[str]) -> str | None:
    """The label 1, as the specification has it, or the word for it. [AVG-BINARY]"""
    if len(labels) <= 2:
        for label in sorted(labels):
            if BOOLEANS.get(label.lower(), label) == "1":
                return label
    return "1" if len(labels) == 1 and all(map(INTEGER.fullmatch, labels)) else None

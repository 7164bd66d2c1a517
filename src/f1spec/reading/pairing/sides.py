"""Both sides as they were read, for the choices and the doubts to check."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import polars as pl

from f1spec.reading.cells import form_of
from f1spec.reading.labels.loading import Loaded
from f1spec.reading.labels.matching import Side
from f1spec.reading.options import ROLES, ReadingOptions


@dataclass(frozen=True)
class WhatWasRead:
    """Both sides and their pairs (empty before pairing). With one file they share `loaded`."""

    options: ReadingOptions
    gold: Side
    predicted: Side
    pairs: pl.DataFrame

    @property
    def sides(self) -> tuple[tuple[Side, Side], tuple[Side, Side]]:
        """Each side, with the other one."""
        return (self.gold, self.predicted), (self.predicted, self.gold)

    @property
    def files(self) -> list[Loaded]:
        gold, predicted = self.gold.loaded, self.predicted.loaded
        return [gold] if gold is predicted else [gold, predicted]

    @cached_property
    def labels(self) -> set[str]:
        return self.gold.labels | self.predicted.labels

    @cached_property
    def forms(self) -> dict[str, str | Fraction]:
        return {label: form_of(label) for label in self.labels}

    @cached_property
    def alike(self) -> set[str]:
        """The labels that are another spelling of some other label. There are usually very few."""
        times = Counter(self.forms.values())
        return {label for label, form in self.forms.items() if times[form] > 1}

    @cached_property
    def _distinct(self) -> pl.DataFrame:
        return self.pairs.group_by(*ROLES).len().drop_nulls()

    @cached_property
    def distinct_pairs(self) -> list[tuple[int, int, int]]:
        """A gold code, a predicted code, and the number of rows that have the two."""
        return self._distinct.rows()

    @cached_property
    def is_perfect(self) -> bool:
        """Whether every prediction equals its gold label."""
        ours, theirs = self.gold.labels_of, self.predicted.labels_of
        return all(ours(i) == theirs(j) for i, j, _ in self._distinct.iter_rows())

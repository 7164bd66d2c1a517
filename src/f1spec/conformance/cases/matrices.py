"""Labels written as 0/1 matrices."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from f1spec.conformance.cases import Case, with_options
from f1spec.conformance.cases.expectation import read


def matrix_of(rows: Sequence[Collection[Any]], columns: Sequence[Any]) -> list[list[int]]:
    return [[int(column in row) for column in columns] for row in rows]


def as_matrices(case: Case) -> Case:
    """The same valid call, with a column for each label that is present or scored."""
    reading = read(case)
    data = reading.data
    columns = sorted({*data.present, *reading.labels})
    if "labels" in case.options:
        case = with_options(case, labels=[columns.index(label) for label in reading.labels])
    y_true, y_pred = matrix_of(data.truth, columns), matrix_of(data.predicted, columns)
    return replace(case, y_true=y_true, y_pred=y_pred)

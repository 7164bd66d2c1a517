"""Counts, precision and recall, or a confusion matrix, in place of the rows."""

from typing import Any

import numpy as np

from f1spec import oracle, reference
from f1spec.conformance.cases import Case
from f1spec.conformance.cases.containers import Unavailable
from f1spec.conformance.cases.expectation import average_of
from f1spec.conformance.subjects.calls.call import Call
from f1spec.conformance.subjects.calls.presenters.arrays import container_of


def present(call: Call, case: Case, classes: int) -> Case:
    """Under `binary` a count is one number, and otherwise a list with one for each class."""
    values: dict[str, Any]
    if call.takes == "matrix":
        table = np.zeros((classes, classes), int)
        np.add.at(table, (case.y_true, case.y_pred), 1)
        values = {"cm": table.tolist(), "cm.T": table.T.tolist()}
    else:
        is_binary = average_of(case) == "binary"
        data = oracle.read_data(case.y_true, case.y_pred, None)
        found = oracle.count_labels(data, [1] if is_binary else range(classes))
        each = [_values(call, counts, len(case.y_true)) for counts in found]
        values = each[0] if is_binary else {name: [x[name] for x in each] for name in each[0]}
    container = container_of(call, "float" if call.takes == "ratios" else call.dtype)
    wrapped = dict.fromkeys(values, container) if container else {}
    return Case(case.function, None, None, {**case.options, **values}, wrapped)


def _values(call: Call, counts: reference.Counts[reference.Exact], rows: int) -> dict[str, Any]:
    p, r = oracle.precision(counts), oracle.recall(counts)
    if call.takes == "ratios":
        if oracle.is_undefined(p) or oracle.is_undefined(r):
            raise Unavailable("an undefined precision or recall")
        return {"P": p.numerator / p.denominator, "R": r.numerator / r.denominator}
    (tn, fp), (fn, tp) = oracle.confusion_matrix(counts, rows)
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn, "tp + fp": tp + fp, "tp + fn": tp + fn}

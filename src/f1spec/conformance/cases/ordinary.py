"""Ordinary input, which is all that the `core` suite uses."""

from itertools import chain

from f1spec.conformance.cases import Case
from f1spec.conformance.cases.containers import distinct_rows


def is_ordinary(case: Case) -> bool:
    """False for a valid case with a single column, or that mixes booleans, integers and floats."""
    types: set[type] = set()
    for row in (*distinct_rows(case, "y_true"), *distinct_rows(case, "y_pred")):
        if isinstance(row, list | tuple) and len(row) == 1:
            return False
        types.update(map(type, row) if isinstance(row, list | tuple | set) else [type(row)])
    return len(types & {bool, int, float}) <= 1


def has_plain_labels(case: Case) -> bool:
    """Whether all labels and cells are integers or strings, and no input is a single column."""
    rows = [*distinct_rows(case, "y_true"), *distinct_rows(case, "y_pred")]
    types = set(map(type, rows))
    if types == {list} and len(rows[0]) > 1:
        types = set(map(type, chain.from_iterable(rows)))
    return types <= {int, str}

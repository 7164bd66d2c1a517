"""The input that ordinary callers pass, to which `core` keeps."""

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

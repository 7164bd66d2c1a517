"""Why a run stops, and the limits on input."""

MAX_LABELS = 100_000
MAX_LABEL_LENGTH = 1_000
MAX_COLUMNS = 20_000
MAX_LINE_LENGTH = 10_000_000
MAX_SHEET_CELLS = 100_000_000
MAX_NESTING = 100
MAX_FOLD_SCORES = 200_000  # folds times labels


class Problem(ValueError):
    """Bad or ambiguous input. The message says where it is and what to do."""

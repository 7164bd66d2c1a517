"""The error that stops a run, and the limits on input."""

from f1spec.errors import UserError

MAX_LABELS = 100_000
MAX_LABEL_LENGTH = 1_000
MAX_COLUMNS = 20_000
MAX_LINE_LENGTH = 10_000_000
MAX_ROWS = 100_000_000
MAX_JSON_VALUES = 20_000_000  # lines of JSON or CoNLL, or commas in a document
MAX_PIPED_BYTES = 4_000_000_000
MAX_CLASSES = 2_000  # in a confusion matrix
MAX_SLICES = 5_000
MAX_FOLD_SCORES = 200_000  # folds or slices, times labels
MAX_SUBSETS = 100  # distinct values in an unused column, when trying a mean over them
MAX_SPARE_COLUMNS = 50  # unused columns with at most MAX_SUBSETS values
MAX_CELLS_REREAD = 5_000_000  # cells of scores or unused columns, reread to explain a claim


def most_unpacked(packed: int) -> int:
    """The limit on the decompressed size of a gzip file or workbook of this size."""
    return max(100_000_000, 100 * packed)


def most_sheet_cells(filled: int) -> int:
    """The limit on the area, in cells, of a sheet with this many values."""
    return min(max(5_000_000, 20 * filled), 100_000_000)


class Problem(UserError, ValueError):
    """Bad or ambiguous input."""

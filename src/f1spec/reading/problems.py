"""Why a run stops, the limits on input, and how users' text is shown."""

from collections.abc import Collection
from itertools import islice

import f1spec.text

MAX_LABELS = 100_000
MAX_LABEL_LENGTH = 1_000
MAX_COLUMNS = 20_000
MAX_LINE_LENGTH = 10_000_000
MAX_SHEET_CELLS = 100_000_000
MAX_NESTING = 100
MAX_FOLD_SCORES = 200_000  # folds times labels


class Problem(ValueError):
    """Bad or ambiguous input. The message says where it is and what to do."""


def printable(text: str, most: int = MAX_LABEL_LENGTH) -> str:
    """The text made safe to show, and cut short after `most` characters."""
    return f1spec.text.printable(text[:most]) + "..." * (len(text) > most)


def quoted(text: str) -> str:
    return f"'{printable(text, 60)}'"


def listed(texts: Collection[str], most: int = 8) -> str:
    shown = ", ".join(map(quoted, islice(texts, most)))
    return f"{shown} and {len(texts) - most:,} more" if len(texts) > most else shown


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"

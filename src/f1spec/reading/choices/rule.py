"""A choice, and what it leads to: nothing, a note or a stop."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    """What was picked. The values are permanent, since `--accept` puts them in signatures."""

    ROWS = "rows"
    HEADER = "header"
    DELIMITER = "delimiter"
    COLUMNS = "columns"
    CELLS = "cells"
    PAIRING = "pairing"


@dataclass(frozen=True)
class Choice:
    """A pick that no option made. It reads as: `taken` was taken for `what`."""

    kind: Kind
    what: str  # such as "the predictions"
    taken: str  # such as "column 'label'"
    option: str  # what overrides it, such as "--pred-column"
    others: tuple[str, ...] = ()  # the candidates that would also read in this role
    against: str = ""  # a sentence on what shows the pick to be wrong, if anything does

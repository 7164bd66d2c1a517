"""The choices that the reader makes by itself, and when they warn or stop.

If there is no other candidate, the run continues silently. If there is one, it continues with a
note. If the data also shows that the choice is wrong, the run stops.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from f1spec.text import listed


class Kind(StrEnum):
    """What was chosen. The values are permanent, since `--accept` puts them in signatures."""

    ROWS = "rows"
    DELIMITER = "delimiter"
    HEADER = "header"
    COLUMNS = "columns"
    CELLS = "cells"
    PAIRING = "pairing"


class Rival(NamedTuple):
    """An alternative to what the reader chose."""

    name: str  # such as "column 'response'"
    evidence: str = ""  # a sentence on why it may be right
    advice: str = ""  # what to type, if naming the option is not enough
    wins: bool = False  # the evidence shows that the choice is wrong
    place: str = ""  # such as "p.csv, line 3"
    since: int = 2  # the first signature version in which it stops a run
    columns: str = ""  # the list of the file's columns, to end the advice with


class Evidence(NamedTuple):
    """What a check found, as one or more sentences, and where."""

    text: str
    place: str = ""
    advice: str = ""  # replaces the doubt's usual advice

    def __str__(self) -> str:
        sentences, _, clause = self.text.rpartition(".")
        return f"{sentences} ({self.place}).{clause}" if self.place else self.text


class Raised(NamedTuple):
    """A choice or a doubt to report to the user."""

    name: str
    text: str
    place: str
    advice: str
    stops_since: int | None  # None for a note
    columns: str = ""  # the list of the file's columns, to end the advice with
    is_accepted: bool = False  # it would have stopped the run

    @property
    def evidence(self) -> str:
        return str(Evidence(self.text, self.place))

    def __str__(self) -> str:
        advice = "The run continued anyway." if self.is_accepted else self.advice
        return " ".join(filter(None, [self.evidence, advice, self.columns, f"[{self.name}]"]))


@dataclass(frozen=True)
class Choice:
    """A decision that the reader made because no option specified it."""

    kind: Kind
    what: str  # such as "the predictions"
    taken: str  # such as "column 'label'"
    option: str  # what overrides it, such as "--pred-column"
    others: tuple[Rival, ...] = ()
    file: str = ""

    def over(self, others: Iterable[Rival | None]) -> "Choice":
        return replace(self, others=tuple(filter(None, others)))

    def settled(self) -> Raised | None:
        if not self.others:
            return None
        first = max(self.others, key=lambda rival: rival.wins)
        names = dict.fromkeys(x.name for x in self.others if x.evidence == first.evidence)
        others = listed(names, 4, str)
        said = f"For {self.what}, f1spec chose {self.taken}, but the right choice may be {others}."
        if self.kind in (Kind.HEADER, Kind.CELLS):
            said = f"{self.what.capitalize()} was read as {self.taken}, but it may be {others}."
        if self.kind is Kind.PAIRING:
            said = f"The rows were paired by {self.taken}, but {others} may be right instead."
        return Raised(
            self.kind.value,
            f"{said} {first.evidence}".strip(),
            first.place or self.file,
            first.advice or f"Choose with {self.option}.",
            first.since if first.wins else None,
            first.columns,
        )

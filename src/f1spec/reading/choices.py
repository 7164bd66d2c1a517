"""Each pick that the reader makes among candidates, and the one rule that settles it.

With no other candidate, the run goes on and says nothing. With one, it goes on with a note. If what
was read also shows the pick to be wrong, it stops.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from f1spec.text import listed


class Kind(StrEnum):
    """What was picked. The values are permanent, since `--accept` puts them in signatures."""

    ROWS = "rows"
    DELIMITER = "delimiter"
    HEADER = "header"
    COLUMNS = "columns"
    CELLS = "cells"
    PAIRING = "pairing"


class Rival(NamedTuple):
    """Another candidate that would also read in a role."""

    name: str  # such as "column 'response'"
    evidence: str = ""  # a sentence on why it may be the one
    advice: str = ""  # what to type, if that takes more than the name of the option
    wins: bool = False  # the evidence shows the pick to be wrong
    place: str = ""  # such as "p.csv, line 3"
    since: int = 2  # the first version of the signature under which it stops a run


class Raised(NamedTuple):
    """A choice or a doubt that the user must hear of."""

    name: str
    evidence: str
    advice: str
    stops_since: int | None  # None for a note
    is_accepted: bool = False  # it would have stopped the run

    def __str__(self) -> str:
        advice = "The run went on all the same." if self.is_accepted else self.advice
        return " ".join(filter(None, [self.evidence, advice, f"[{self.name}]"]))


@dataclass(frozen=True)
class Choice:
    """A pick that no option made."""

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
        said = (
            f"{first.place or self.file}: for {self.what}, f1spec chose {self.taken}, but "
            f"{listed(names, 4, str)} could be meant. {first.evidence}"
        )
        advice = first.advice or f"Choose with {self.option}."
        return Raised(self.kind.value, said.strip(), advice, first.since if first.wins else None)

"""What a doubt is, and the list of all doubts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from f1spec.reading.choices import Raised
from f1spec.reading.pairing.sides import WhatWasRead

Evidence = Callable[[WhatWasRead], Iterator[str]]  # a sentence; none if all is well


@dataclass(frozen=True)
class Doubt:
    name: str  # permanent, since `--accept` puts it in signatures
    advice: str
    stops_since: int | None  # the first version of the signature that it stops; None for a note
    needs_pairs: bool  # otherwise it may be why the rows could not be paired
    evidence: Evidence  # whose docstring says what the doubt means

    def raised_by(self, read: WhatWasRead) -> Raised | None:
        evidence = next(self.evidence(read), None)
        return Raised(self.name, evidence, self.advice, self.stops_since) if evidence else None


CATALOGUE: dict[str, Doubt] = {}


def stop(
    name: str, advice: str, *, needs_pairs: bool = True, since: int | None = 2
) -> Callable[[Evidence], None]:
    """Add a doubt under which a wrong figure is likelier than a right one."""

    def register(evidence: Evidence) -> None:
        CATALOGUE[name] = Doubt(name, advice, since, needs_pairs, evidence)

    return register


def note(name: str, advice: str = "", *, needs_pairs: bool = True) -> Callable[[Evidence], None]:
    return stop(name, advice, needs_pairs=needs_pairs, since=None)

"""The `Doubt` class, and the registry of all doubts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from f1spec.reading.choices import Evidence, Raised
from f1spec.reading.pairing.sides import WhatWasRead

Check = Callable[[WhatWasRead], Iterator[Evidence]]  # yields nothing if all is well
_MATRICES_SINCE = 3  # the first signature version in which a doubt stops a matrix


@dataclass(frozen=True)
class Doubt:
    name: str  # permanent, since `--accept` puts it in signatures
    advice: str
    stops_since: int | None  # the first signature version in which it stops; None for a note
    needs_pairs: bool  # otherwise it may be why the rows could not be paired
    evidence: Check  # its docstring describes the doubt in the manual
    in_matrix: str | None  # the advice for a confusion matrix; None if the doubt does not apply

    def raised_by(self, read: WhatWasRead) -> Raised | None:
        advice, since = self.advice, self.stops_since
        if read.options.confusion_matrix:
            if self.in_matrix is None:
                return None
            advice, since = self.in_matrix, since and max(since, _MATRICES_SINCE)
        evidence = next(self.evidence(read), None)
        if evidence is None:
            return None
        return Raised(self.name, evidence.text, evidence.place, evidence.advice or advice, since)


CATALOGUE: dict[str, Doubt] = {}


def stop(
    name: str,
    advice: str,
    *,
    needs_pairs: bool = True,
    since: int | None = 2,
    in_matrix: str | None = None,
) -> Callable[[Check], None]:
    """Register a doubt that stops the run, because the figures would probably be wrong."""

    def register(evidence: Check) -> None:
        CATALOGUE[name] = Doubt(name, advice, since, needs_pairs, evidence, in_matrix)

    return register


def note(
    name: str, advice: str = "", *, needs_pairs: bool = True, in_matrix: str | None = None
) -> Callable[[Check], None]:
    return stop(name, advice, needs_pairs=needs_pairs, since=None, in_matrix=in_matrix)

"""What a doubt is, and the list of all doubts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from f1spec.reading.choices import Raised
from f1spec.reading.pairing.sides import WhatWasRead

Evidence = Callable[[WhatWasRead], Iterator[str]]  # a sentence; none if all is well
_MATRICES_SINCE = 3  # the first version of the signature under which a doubt stops a matrix


@dataclass(frozen=True)
class Doubt:
    name: str  # permanent, since `--accept` puts it in signatures
    advice: str
    stops_since: int | None  # the first version of the signature that it stops; None for a note
    needs_pairs: bool  # otherwise it may be why the rows could not be paired
    evidence: Evidence  # whose docstring says what the doubt means
    in_matrix: str | None  # the advice for a confusion matrix; None if it is no doubt there

    def raised_by(self, read: WhatWasRead) -> Raised | None:
        advice, since = self.advice, self.stops_since
        if read.options.confusion_matrix:
            if self.in_matrix is None:
                return None
            advice, since = self.in_matrix, since and max(since, _MATRICES_SINCE)
        evidence = next(self.evidence(read), None)
        return Raised(self.name, evidence, advice, since) if evidence else None


CATALOGUE: dict[str, Doubt] = {}


def stop(
    name: str,
    advice: str,
    *,
    needs_pairs: bool = True,
    since: int | None = 2,
    in_matrix: str | None = None,
) -> Callable[[Evidence], None]:
    """Add a doubt under which a wrong figure is likelier than a right one."""

    def register(evidence: Evidence) -> None:
        CATALOGUE[name] = Doubt(name, advice, since, needs_pairs, evidence, in_matrix)

    return register


def note(
    name: str, advice: str = "", *, needs_pairs: bool = True, in_matrix: str | None = None
) -> Callable[[Evidence], None]:
    return stop(name, advice, needs_pairs=needs_pairs, since=None, in_matrix=in_matrix)

"""What a doubt is, and how the doubts are put to what was read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import polars as pl

from f1spec.reading.labels.matching import Side
from f1spec.reading.options import ROLES, ReadingOptions
from f1spec.reading.problems import Problem
from f1spec.text import listed

FEW_ROWS = 4  # fewer fall into any pattern by chance


class Stage(Enum):
    LOADED = auto()  # each file is read, and its labels are as it spells them
    PAIRED = auto()  # the sides' labels are matched, and each gold row has its prediction


class Effect(Enum):
    STOP = auto()  # a wrong figure is likelier than a right one
    NOTE = auto()
    CORRECTION = auto()  # a note, where release 1.0 read the files another way


@dataclass(frozen=True)
class WhatWasRead:
    """With one file, both sides have the same `loaded`. `pairs` is empty until they are paired."""

    options: ReadingOptions
    gold: Side
    predicted: Side
    pairs: pl.DataFrame

    @property
    def sides(self) -> tuple[tuple[Side, Side], tuple[Side, Side]]:
        """Each side, with the other one."""
        return (self.gold, self.predicted), (self.predicted, self.gold)

    @cached_property
    def distinct_pairs(self) -> list[tuple[int, int, int]]:
        """A gold code, a predicted code, and the number of rows that have the two."""
        return self.pairs.group_by(*ROLES).len().drop_nulls().sort(*ROLES).rows()


@dataclass(frozen=True)
class Doubt:
    name: str  # permanent, since `--accept` puts it in signatures
    meaning: str
    effect: Effect
    settled_by: str  # the options that settle it, as a sentence
    stage: Stage
    evidence: Callable[[WhatWasRead], Iterator[str]]  # a sentence; none if all is well
    since: int  # the first version of the signature under which it stops a run


class Raised(NamedTuple):
    doubt: Doubt
    evidence: str
    is_accepted: bool  # it would have stopped the run

    def __str__(self) -> str:
        advice = "The run went on all the same." if self.is_accepted else self.doubt.settled_by
        return " ".join(filter(None, [self.evidence, advice, f"[{self.doubt.name}]"]))


CATALOGUE: dict[str, Doubt] = {}


def doubt(
    name: str, meaning: str, effect: Effect, settled_by: str, stage: Stage, since: int = 2
) -> Callable[[Callable[[WhatWasRead], Iterator[str]]], None]:
    """Add the function that gives a doubt's evidence to the catalogue."""

    def register(evidence: Callable[[WhatWasRead], Iterator[str]]) -> None:
        CATALOGUE[name] = Doubt(name, meaning, effect, settled_by, stage, evidence, since)

    return register


def examine(read: WhatWasRead, stage: Stage, version: int) -> Iterator[Raised]:
    """The doubts of this stage that are notes. Any other raises `Problem`.

    `version` is that of the signature. A doubt that is newer than a signature is only a note.
    """
    if unknown := [name for name in read.options.accept if name not in CATALOGUE]:
        stops = [name for name, each in CATALOGUE.items() if each.effect is Effect.STOP]
        raise Problem(f"--accept names {listed(unknown)}; choose from {', '.join(stops)}.")
    for each in CATALOGUE.values():
        evidence = next(each.evidence(read), None) if each.stage is stage else None
        if evidence is None:
            continue
        stops_here = each.effect is Effect.STOP
        if stops_here and each.name not in read.options.accept and version >= each.since:
            accept = f"To score the files as they were read, pass --accept {each.name}."
            raise Problem(f"{evidence} {each.settled_by} {accept}")
        yield Raised(each, evidence, stops_here)

"""Scoring two systems, and testing the difference."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import polars as pl

from f1spec import oracle
from f1spec.audit.claims.questions import only_one, questions_of
from f1spec.audit.comparison import earlier
from f1spec.audit.comparison.options import DRAWING, CompareOptions
from f1spec.audit.comparison.systems import FILE_ROLES, read_systems
from f1spec.audit.result import HashedFile, hashed
from f1spec.audit.scores.counts import Scored, score
from f1spec.audit.scores.figures import Figure, figure_of
from f1spec.audit.scores.interval_notes import EARLIER
from f1spec.audit.scores.units import CLUSTER, units_of
from f1spec.audit.signature import Signature
from f1spec.conventions import Origin, Question
from f1spec.conventions.question import MISS_RATE
from f1spec.reading.problems import Problem
from f1spec.reading.rows import PairedRows
from f1spec.reading.sources import Source
from f1spec.reading.tables import ROW, Progress
from f1spec.reference import Label
from f1spec.text import listed
from f1spec.uncertainty.earlier import paired as earlier_paired
from f1spec.uncertainty.intervals import RARE, Intervals
from f1spec.uncertainty.paired import Paired, System, compared

_MOST_MOVED = 10


@dataclass(frozen=True)
class ComparisonResult:
    signature: Signature
    options: CompareOptions  # the signature's options
    inputs: list[HashedFile]
    systems: tuple[Scored, Scored]
    figures: tuple[Figure, Figure]
    test: Paired
    rows: int  # or sequences
    disagreements: int  # the rows whose two predictions differ
    moved: dict[str, tuple[Fraction, Fraction]]  # the labels whose scores differ most
    rare: list[str]
    notes: list[str]

    @property
    def is_significant(self) -> bool:
        return self.test.p_value <= float(1 - self.options.confidence)

    @property
    def is_a_worse(self) -> bool:
        is_lower = self.test.a < self.test.b
        return self.is_significant and is_lower != (self.figures[0].question.metric == MISS_RATE)

    @property
    def labels(self) -> list[Label]:
        """The labels that either system is scored on."""
        return list(dict.fromkeys(x for each in self.figures for x in each.question.labels))

    @property
    def clusters(self) -> int | None:
        frame = self.systems[0].kept.frame
        return frame[CLUSTER].n_unique() if self.options.cluster else None

    @property
    def clauses(self) -> list[str]:
        test = "COMPARE-EXACT" if self.test.is_exact else "COMPARE-DRAWS"
        later = ["COMPARE-UNLIKE", *["INTERVAL-CLUSTER"] * (self.systems[0].unit != "row")]
        return ["COMPARE-TEST", test, "COMPARE-DIFFERENCE", *later * self.signature.is_corrected]


def run(
    sources: Sequence[Source],
    signature: Signature,
    progress: Progress,
    given: Mapping[str, Source] | None = None,
) -> ComparisonResult:
    options, is_corrected = signature.options, signature.is_corrected
    assert isinstance(options, CompareOptions)
    read, notes = read_systems(sources, signature, progress, given or {})
    alone = [score(rows, options, is_corrected=is_corrected) for rows in read]
    a, b = systems = (_knowing_all_labels if is_corrected else earlier.with_one_label_set)(*alone)
    claim = options.asked
    asked = [q for each in systems for q in only_one(claim, questions_of(claim, each)).values()]
    ours, theirs = map(figure_of, asked, (a.intervals, b.intervals))
    units = units_of(a.rows, b.rows)
    settings = int(options.draws), int(options.seed), float(options.confidence)

    def drawn(count: int) -> None:
        progress(DRAWING, count)

    if is_corrected:
        fixed = [set(x.macro.labels if options.labels else x.rows.columns) for x in systems]
        first, second = map(System, units, asked, (ours.value, theirs.value), fixed)
        test = compared(first, second, *settings, drawn)
    else:
        test = earlier_paired.compared(earlier.pairs_of(a.rows, b.rows), asked[0], *settings, drawn)
        notes.append(EARLIER)
    if test.interval is None:
        name = "B" if isinstance(test.a, Fraction) else "A"
        raise Problem(f"{claim.where} is nan for {name}.", "Choose another --zero-division.")
    rare_of = (Intervals(x, "wilson", is_corrected=is_corrected).rare for x in units)
    rare = [str(x) for find, q in zip(rare_of, asked, strict=True) for x in find(q)]
    rare = list(dict.fromkeys(rare))
    return ComparisonResult(
        signature=signature,
        options=options,
        inputs=hashed(FILE_ROLES[len(sources)], sources, options),
        systems=(a, b),
        figures=(ours, theirs),
        test=test,
        rows=a.kept.frame[ROW].n_unique(),
        disagreements=_disagreements(a.kept, b.kept),
        moved=_moved(*asked),
        rare=rare,
        notes=[*notes, *_notes((ours, theirs), test, rare, options)],
    )


def _knowing_all_labels(a: Scored, b: Scored) -> list[Scored]:
    """Let the metric name a label that only one system has. Each is scored on its own labels."""
    origin = Origin(all_labels=list(dict.fromkeys([*a.macro.counts, *b.macro.counts])))
    return [replace(each, macro=replace(each.macro, origin=origin)) for each in (a, b)]


def _notes(
    figures: Sequence[Figure], test: Paired, rare: list[str], options: CompareOptions
) -> Iterator[str]:
    for name, own, other in zip("AB", figures, figures[::-1], strict=True):
        q, theirs = own.question, set(other.question.labels)
        if any(oracle.is_undefined(q.ratio(counts)) for counts, _, _ in q.groups()):
            fill = options.zero_division
            yield f"The figure of {name} includes a 0/0, counted as {fill}. See --zero-division."
        if q.average == "macro" and (strays := [str(x) for x in q.labels if x not in theirs]):
            yield (
                f"Only {name} has {listed(strays)}, which no gold row has. This lowers "
                "only its own average. To score both on the same labels, pass --labels."
            )
        if own.caution:
            yield f"The interval of {name} cannot be trusted, because {own.caution}."
    if not test.is_exact and (1 - options.confidence) * (1 + int(options.draws)) < 1:
        yield "With so few --draws, no result can be significant at this --level. Use more."
    if rare and figures[0].question.average in ("macro", "weighted"):
        yield f"Rare labels, with under {RARE} trials: {listed(rare)}."
    if test.caution:
        yield (
            f"The p-value and the interval of the difference cannot be trusted, because "
            f"{test.caution}. [INTERVAL-CAUTION]"
        )


def _disagreements(a: PairedRows, b: PairedRows) -> int:
    numbers: dict[object, int] = {}

    def answers(rows: PairedRows) -> pl.Series:
        by_code = rows.items[1] if rows.items else rows.predicted
        numbered = pl.Series([numbers.setdefault(each, len(numbers)) for each in by_code])
        return numbered.gather(rows.frame["predictions"])

    return a.frame[ROW].filter(answers(a) != answers(b)).n_unique()


def _moved(a: Question, b: Question) -> dict[str, tuple[Fraction, Fraction]]:
    moved, theirs_too = {}, set(b.labels)
    for label in filter(theirs_too.__contains__, a.labels):
        ours, theirs = (oracle.divide(q.ratio(q.of(label)), q.fill) for q in (a, b))
        if isinstance(ours, Fraction) and isinstance(theirs, Fraction) and ours != theirs:
            moved[str(label)] = ours, theirs
    return dict(sorted(moved.items(), key=lambda x: -abs(x[1][0] - x[1][1]))[:_MOST_MOVED])

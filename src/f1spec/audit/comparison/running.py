"""Reading three files, pairing them, and testing the difference."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

import polars as pl

from f1spec import oracle
from f1spec.audit.claims.questions import only_one, questions_of
from f1spec.audit.comparison.options import DRAWING, CompareOptions
from f1spec.audit.result import HashedFile, hashed
from f1spec.audit.scores.counts import Scored, score
from f1spec.audit.scores.figures import Figure, figure_of
from f1spec.audit.scores.pairs import asked_of, grouped, in_order
from f1spec.audit.scores.profiles import by_sequence, profile
from f1spec.audit.signature import Signature
from f1spec.conventions import Question, figure
from f1spec.reading.inputs import read_rows
from f1spec.reading.problems import Problem
from f1spec.reading.rows import PairedRows
from f1spec.reading.sources import Source
from f1spec.reading.tables import ROW, Progress
from f1spec.text import counted, listed
from f1spec.uncertainty.intervals import RARE, rare_labels
from f1spec.uncertainty.kinds import Profile
from f1spec.uncertainty.paired import Paired, compared

_MOST_MOVED = 10


@dataclass(frozen=True)
class ComparisonResult:
    signature: Signature
    options: CompareOptions  # those of the signature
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
    def clauses(self) -> list[str]:
        test = "COMPARE-EXACT" if self.test.is_exact else "COMPARE-DRAWS"
        return ["COMPARE-TEST", test, "COMPARE-DIFFERENCE"]


def run(sources: Sequence[Source], signature: Signature, progress: Progress) -> ComparisonResult:
    options, version = signature.options, signature.stops_of
    assert isinstance(options, CompareOptions)
    gold, *others = sources
    read = [read_rows([gold, x], options, progress, options.pos_label, version) for x in others]
    notes = _notes(read)
    a, b = _with_one_label_set(
        *(score(rows, options) for rows in _shared_rows(read[0], read[1], notes))
    )
    claim = options.asked
    asked = [q for each in (a, b) for q in only_one(claim, questions_of(claim, each)).values()]
    pairs = _pairs(a.rows, b.rows)
    test = compared(
        pairs,
        asked[0],
        draws=int(options.draws),
        seed=int(options.seed),
        level=float(options.confidence),
        progress=lambda drawn: progress(DRAWING, drawn),
    )
    if test.interval is None:
        name = "B" if isinstance(test.a, Fraction) else "A"
        raise Problem(f"{options.asked.where} is nan for {name}; choose another --zero-division.")
    for name, q in zip("AB", asked, strict=True):
        if any(oracle.is_undefined(q.ratio(counts)) for counts, _ in q.terms()):
            fill = options.zero_division
            notes.append(f"The figure of {name} holds a 0/0, taken as {fill}; see --zero-division.")
    if rare := list(dict.fromkeys(str(x) for q in asked for x in rare_labels(q))):
        notes.append(
            f"Rare labels, with under {RARE} trials: {listed(rare)}. The interval of the "
            "difference may then be too narrow; the p-value still holds. [COMPARE-DIFFERENCE]"
        )
    inputs, size = hashed(("gold", "a", "b"), sources, options), pairs.total()
    figures = figure_of(asked[0], a.intervals), figure_of(asked[1], b.intervals)
    differing, moved = _disagreements(a.kept, b.kept), _moved(a, b, asked[0])
    return ComparisonResult(
        signature, options, inputs, (a, b), figures, test, size, differing, moved, rare, notes
    )


def _notes(read: Sequence[PairedRows]) -> list[str]:
    ours, theirs = ([*map(str, rows.doubts), *rows.account.notes] for rows in read)
    notes = [x if x in theirs else f"With A: {x}" for x in ours]
    return notes + [f"With B: {x}" for x in theirs if x not in ours]


def _shared_rows(a: PairedRows, b: PairedRows, notes: list[str]) -> list[PairedRows]:
    """Only --missing drop leaves the systems with different gold rows."""
    if a.frame[ROW].equals(b.frame[ROW]):
        return [a, b]
    ours, theirs = (rows.frame[ROW].unique() for rows in (a, b))
    shared = ours.filter(ours.is_in(theirs.implode()))
    lost = counted(len(ours) + len(theirs) - 2 * len(shared), "row")
    notes.append(f"Left out for both systems, as only one has a prediction: {lost}.")
    return [
        replace(
            rows,
            frame=rows.frame.filter(pl.col(ROW).is_in(shared.implode())),
            sequences=rows.sequences and len(shared),
        )
        for rows in (a, b)
    ]


def _with_one_label_set(a: Scored, b: Scored) -> list[Scored]:
    """That of the gold labels and both systems. [COMPARE-TEST]"""
    labels = list(dict.fromkeys(map(str, [*a.macro.labels, *b.macro.labels])))
    labels = labels if a.options.labels else in_order(labels)
    present = dict.fromkeys([*a.macro.counts, *b.macro.counts])
    positive = a.positive if a.positive == b.positive and len(present) <= 2 else None
    multilabel = a.rows.multilabel or b.rows.multilabel
    both = []
    for each in (a, b):
        rows = replace(each.rows, multilabel=multilabel)
        macro = asked_of(grouped(rows)[0], replace(each.macro, labels=labels))
        macro = replace(macro, counts={label: macro.of(label) for label in present})
        both.append(replace(each, rows=rows, macro=macro, positive=positive))
    return both


def _pairs(a: PairedRows, b: PairedRows) -> Counter[tuple[Profile, Profile]]:
    pairs: Counter[tuple[Profile, Profile]] = Counter()
    if a.sequences:
        theirs = by_sequence(b)
        pairs.update((own, theirs[place]) for place, own in by_sequence(a).items())
    else:
        both = a.frame.select(
            "gold", "predictions", other=b.frame["gold"], b=b.frame["predictions"]
        )
        for gold, ours, other, theirs_, times in both.group_by(pl.all()).len().iter_rows():
            pairs[profile(a, gold, ours), profile(b, other, theirs_)] += times
    truth = cache(lambda each: [(label, tp + fn) for label, tp, _, fn in each if tp + fn])
    if any(truth(ours) != truth(theirs) for ours, theirs in pairs):
        raise Problem(
            "the two systems name the labels differently, so that the gold labels were read in two "
            "ways. Give them the same names with --map or --column-label."
        )
    return pairs


def _disagreements(a: PairedRows, b: PairedRows) -> int:
    numbers: dict[object, int] = {}

    def answers(rows: PairedRows) -> pl.Series:
        by_code = rows.items[1] if rows.items else rows.predicted
        numbered = pl.Series([numbers.setdefault(each, len(numbers)) for each in by_code])
        return numbered.gather(rows.frame["predictions"])

    return a.frame[ROW].filter(answers(a) != answers(b)).n_unique()


def _moved(a: Scored, b: Scored, q: Question) -> dict[str, tuple[Fraction, Fraction]]:
    moved = {}
    for label in q.labels:
        one = replace(q, average="binary", labels=[label])
        ours, theirs = (figure(replace(one, counts=each.macro.counts)) for each in (a, b))
        if isinstance(ours, Fraction) and isinstance(theirs, Fraction) and ours != theirs:
            moved[str(label)] = ours, theirs
    return dict(sorted(moved.items(), key=lambda x: -abs(x[1][0] - x[1][1]))[:_MOST_MOVED])

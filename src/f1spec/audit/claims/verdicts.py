"""Judging a claim and, if it is not reproduced, finding the conventions that would give it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product

from f1spec.audit.claims.chance import chance_of_a_match
from f1spec.audit.claims.claim import OTHER_NAMES, Claim
from f1spec.audit.claims.questions import questions_of
from f1spec.audit.claims.spread import Spread, spread_of
from f1spec.audit.explanations.recounts import Recounter, TooCostly
from f1spec.audit.scores.counts import Scored
from f1spec.audit.scores.figures import Figure, figure_of
from f1spec.conventions import Convention, Origin, Question, Scope, abridged, in_scope
from f1spec.conventions.printing import FLOAT_ERROR
from f1spec.reading.cells import INTEGER
from f1spec.reference import Average, Counts, Exact, Label, Score
from f1spec.spec import AVERAGE_CLAUSES, METRIC_CLAUSES

_VariantsOf = Callable[[Question, Convention], Iterable[tuple[str, Question]]]


@dataclass(frozen=True)
class Alternative:
    """The figure under one variant of a convention."""

    convention: Convention
    detail: str
    value: Score
    error: Fraction  # how far from `value` a computation in floats may have ended


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    figure: Figure
    is_reproduced: bool
    spread: Spread | None  # of a mean
    tried: list[Alternative] = field(default_factory=list)
    explanations: list[Alternative] = field(default_factory=list)  # those that give the claim
    chance: Fraction | None = None  # None if the claim is reproduced
    notes: Sequence[str] = ()  # on the conventions that were too costly to try
    # If the claim names no average: the figure of each, and those that give the claim.
    candidates: Mapping[Average, Figure] = field(default_factory=dict)
    given_by: Sequence[Average] = ()
    advice: Sequence[str] = ()  # what else the figure may be, if no convention gives it

    @property
    def outcome(self) -> str:
        return "reproduced" if self.is_reproduced else "not reproduced"

    @property
    def clauses(self) -> list[str]:
        claim, q = self.claim, self.figure.question
        average = AVERAGE_CLAUSES[None if claim.label is not None else q.average]
        others = {
            "FIGURE-NAMES": claim.metric in OTHER_NAMES,
            "MEAN-SLICE": any(part.origin.all_labels for part in q.parts or [q]),
            "MEAN-EXACT": claim.is_mean,
            "MEAN-SPREAD": claim.spread,
        }
        cited = [clause for clause, applies in others.items() if applies]
        return ["COUNT-LABEL", METRIC_CLAUSES[q.metric], average, *cited, "ROUND-PRINTED"]


def judge(claim: Claim, scored: Scored, conventions: Collection[Convention]) -> Verdict:
    asked = with_source(claim, scored, claim.decimals)
    verdict = verdict_on(claim, asked, conventions, variants_of, _advice(scored))
    if not scored.intervals:
        return verdict
    if claim.metric == "specificity":
        note = "Specificity has no interval; with two classes, see the recall of the negative one."
        return replace(verdict, notes=[*verdict.notes, note])
    return replace(verdict, figure=figure_of(verdict.figure.question, scored.intervals))


def with_source(
    claim: Claim, scored: Scored, decimals: int | None = None
) -> dict[Average, Question]:
    """The claim's questions, each with the rows that conventions may count again.

    Specificity is asked as a recall of rearranged counts, which counting the rows again would
    undo. So its questions get no rows.
    """
    source = None if claim.metric == "specificity" else Recounter(scored, scored.rows)
    asked = questions_of(claim, scored).items()
    return {a: replace(q, origin=Origin(source, decimals, q.origin.all_labels)) for a, q in asked}


def verdict_on(
    claim: Claim,
    asked: Mapping[Average, Question],
    conventions: Collection[Convention],
    variants: _VariantsOf,
    advice: Sequence[str],
) -> Verdict:
    """`asked` has a question for each average that the claim may mean."""
    figures = {average: Figure(q) for average, q in asked.items()}
    given_by = [a for a, x in figures.items() if _gives(claim, x.question, x.shown, Fraction(0))]
    nearest = sorted(figures.values(), key=lambda each: _distance(claim, each.shown))
    main = figures[given_by[0]] if given_by else nearest[0]
    verdict = Verdict(claim, main, bool(given_by), spread_of(main) if claim.is_mean else None)
    if len(figures) > 1:
        verdict = replace(verdict, candidates=figures, given_by=given_by)
        conventions = [each for each in conventions if each.name != "other-average"]
    if given_by:
        return verdict
    notes = []
    for (average, exact), convention in product(figures.items(), conventions):
        try:
            for detail, changed in variants(exact.question, convention):
                detail = ", ".join(filter(None, [average * (len(figures) > 1), detail]))
                verdict.tried.append(each := _alternative(convention, detail, changed, exact.shown))
                if _gives(claim, changed, each.value, each.error):
                    verdict.explanations.append(each)
        except TooCostly as reason:
            notes.append(f"The explanation {convention.name} was not tried: {reason}.")
    values = [(each.value, each.error) for each in verdict.tried]
    chance = chance_of_a_match(claim, [each.shown for each in nearest], values)
    return replace(verdict, chance=chance, notes=notes, advice=advice)


def _gives(claim: Claim, q: Question, value: Score, error: Fraction) -> bool:
    """A mean with a spread needs both. [MEAN-SPREAD]"""
    if not claim.is_met_by(value, error):
        return False
    if claim.spread and q.parts:
        return bool(spread_of(Figure(q)).kinds_that_give(claim.spread))
    return True


def _distance(claim: Claim, value: Score) -> Score:
    if isinstance(value, Fraction) and isinstance(claim.value, Fraction):
        return abs(value - claim.value)
    return Fraction(2)


def _advice(scored: Scored) -> list[str]:
    options = scored.options
    advice = {
        "a mean over runs (mean-NAME in a study)": True,
        "a mean over folds or slices (--by COLUMN)": not options.by,
        "one slice (NAME@SLICE) or their mean (mean-NAME)": bool(options.by),
        "other labels (--labels, --map)": len(scored.macro.counts) > 2,
        "another threshold": bool(options.threshold),
        "another split or checkpoint": True,
    }
    return [text for text, applies in advice.items() if applies]


def variants_of(q: Question, convention: Convention) -> Iterable[tuple[str, Question]]:
    return convention.variants(q if convention.scope is Scope.AUDIT else _with_integer_labels(q))


def alternatives(q: Question, exact: Score) -> list[Alternative]:
    """What the usual conventions make of a figure."""
    q, usual = _with_integer_labels(q), in_scope(Scope.GENERAL).values()
    return [_alternative(each, *variant, exact) for each in usual for variant in each.variants(q)]


def _alternative(
    convention: Convention, detail: str, changed: Question, exact: Score
) -> Alternative:
    value, error = abridged(changed), changed.output.error
    if error is None:  # a variant that changes nothing must not explain the last digits
        error = FLOAT_ERROR["binary64"] * (value != exact)
    return Alternative(convention, detail, value, error)


def _with_integer_labels(q: Question) -> Question:
    """A file's labels are text, but some conventions apply only to numbered classes."""
    if not all(INTEGER.fullmatch(str(label)) for label in [*q.counts, *q.labels]):
        return q
    counts: dict[Label, Counts[Exact]] = {int(label): c for label, c in q.counts.items()}
    return replace(q, counts=counts, labels=[int(label) for label in q.labels])

"""Judging a claim and, if it is not reproduced, finding the conventions that would give it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product

from f1spec.audit.claims.chance import chance_of_a_match
from f1spec.audit.claims.questions import questions_of
from f1spec.audit.claims.slack import Slack, slack_of
from f1spec.audit.claims.spread import Spread, spread_of
from f1spec.audit.explanations.recounts import Recounter, TooCostly
from f1spec.audit.scores.counts import Scored
from f1spec.audit.scores.figures import Figure, figure_of
from f1spec.conventions import Convention, Origin, Question, Scope, abridged, in_scope
from f1spec.reading.cells import INTEGER
from f1spec.reference import Average, Counts, Exact, Label, Score
from f1spec.reported.claim import Claim
from f1spec.reported.names import ACCURACIES, OTHER_NAMES
from f1spec.spec import AVERAGE_CLAUSES, METRIC_CLAUSES

_VariantsOf = Callable[[Question, Convention], Iterable[tuple[str, Question]]]


@dataclass(frozen=True)
class Alternative:
    """The figure under one variant of a convention."""

    convention: Convention
    detail: str
    value: Score
    error: Fraction = Fraction(0)  # how far from `value` a computation in floats may have ended


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    figure: Figure
    is_reproduced: bool
    spread: Spread | None  # of a mean
    slack: Slack
    of_entities: bool
    needs_floats: bool = False  # it is reproduced only to float precision
    tried: list[Alternative] = field(default_factory=list)
    explanations: list[Alternative] = field(default_factory=list)  # those that give the claim
    chance: Fraction | None = None  # None if no explanation was sought
    notes: Sequence[str] = ()  # on the conventions that were too costly to try
    # If the claim names no average: the figure of each, and those that give the claim.
    candidates: Mapping[Average, Figure] = field(default_factory=dict)
    given_by: Sequence[Average] = ()
    advice: Sequence[str] = ()  # what else the figure may be, if no convention gives it
    label_meant: str | None = None  # one of two labels, whose own score gives the claim

    @property
    def outcome(self) -> str:
        return "not " * (not self.is_reproduced) + ("met" if self.claim.bound else "reproduced")

    @property
    def clauses(self) -> list[str]:
        claim, q = self.claim, self.figure.question
        average = AVERAGE_CLAUSES[None if claim.label is not None else q.average]
        others = {
            "FIGURE-NAMES": claim.metric in OTHER_NAMES,
            "MEAN-SLICE": any(part.origin.all_labels for part in q.parts or [q]),
            "MEAN-EXACT": claim.is_mean,
            "MEAN-SPREAD": claim.spread,
            "FIGURE-FLOAT": self.needs_floats,
        }
        cited = [clause for clause, applies in others.items() if applies]
        rule = "FIGURE-BOUND" if claim.bound else "ROUND-PRINTED"
        metric = METRIC_CLAUSES.get(q.metric, "FIGURE-NAMES")
        return list(dict.fromkeys(["COUNT-LABEL", metric, average, *cited, rule]))


def judge(claim: Claim, scored: Scored, conventions: Collection[Convention]) -> Verdict:
    asked = with_source(claim, scored, claim.printed.decimals)
    verdict = verdict_on(claim, asked, [scored], conventions, variants_of, _advice(scored))
    if not verdict.is_reproduced:
        verdict = replace(verdict, label_meant=_label_meant(claim, scored))
    if not scored.intervals:
        return verdict
    if claim.name.of_absence:
        note = f"{claim.metric} has no interval. With two classes, see the negative class's."
        return replace(verdict, notes=[*verdict.notes, note])
    return replace(verdict, figure=figure_of(verdict.figure.question, scored.intervals))


def _label_meant(claim: Claim, scored: Scored) -> str | None:
    """With two labels, a plain "F1" usually means the positive one, which may not be known."""
    is_plain = not (claim.average or claim.label or claim.bound or claim.metric in ACCURACIES)
    if is_plain and len(scored.macro.labels) == 2 and not scored.rows.multilabel:
        for label in map(str, scored.macro.labels):
            own = questions_of(replace(claim, label=label), scored)["binary"]
            if claim.is_met_by(Figure(own).shown):
                return label
    return None


def with_source(
    claim: Claim, scored: Scored, decimals: int | None = None
) -> dict[Average, Question]:
    """The claim's questions, each with the rows that conventions may recount.

    Figures such as specificity use rearranged counts, which a recount would undo, so their
    questions get no rows.
    """
    source = None if claim.name.of_absence else Recounter(scored, scored.rows)
    asked = questions_of(claim, scored).items()
    return {a: replace(q, origin=Origin(source, decimals, q.origin.all_labels)) for a, q in asked}


def verdict_on(
    claim: Claim,
    asked: Mapping[Average, Question],
    parts: Sequence[Scored],
    conventions: Collection[Convention],
    variants: _VariantsOf,
    advice: Sequence[str],
) -> Verdict:
    """Judge a claim about `parts`. `asked` has a question for each average that it may mean."""
    figures = {average: Figure(q) for average, q in asked.items()}
    slacks = {average: slack_of(claim, each, parts) for average, each in figures.items()}
    given_by = [a for a, x in figures.items() if _gives(claim, x, slacks[a])]
    nearest = sorted(figures, key=lambda a: (a not in given_by, _distance(claim, figures[a].shown)))
    average = given_by[0] if given_by else nearest[0]
    main, slack = figures[average], slacks[average]
    spread = spread_of(main, slack.of_spread) if claim.is_mean else None
    verdict = Verdict(
        claim, main, bool(given_by), spread, slack, of_entities=bool(parts[0].entities)
    )
    if len(figures) > 1:
        verdict = replace(verdict, candidates=figures, given_by=given_by)
        conventions = [each for each in conventions if each.name != "other-average"]
    if given_by or claim.bound:
        return replace(verdict, needs_floats=bool(given_by) and not _gives(claim, main, Slack()))
    notes = []
    for (average, exact), convention in product(figures.items(), conventions):
        try:
            for detail, changed in variants(exact.question, convention):
                detail = ", ".join(filter(None, [average * (len(figures) > 1), detail]))
                other = Figure(changed)
                own = slacks[average].under(other, exact)
                verdict.tried.append(
                    each := Alternative(convention, detail, other.shown, own.of_figure)
                )
                if _gives(claim, other, own):
                    verdict.explanations.append(each)
        except TooCostly as reason:
            notes.append(f"The explanation {convention.name} was not tried: {reason}.")
    values = [(each.value, each.error) for each in verdict.tried]
    chance = chance_of_a_match(claim.printed, [figures[a].shown for a in nearest], values)
    return replace(verdict, chance=chance, notes=notes, advice=advice)


def _gives(claim: Claim, figure: Figure, slack: Slack) -> bool:
    """Whether the figure matches the claim, including any spread. [MEAN-SPREAD]"""
    if not claim.is_met_by(figure.shown, slack.of_figure):
        return False
    if claim.spread and figure.parts:
        return bool(spread_of(figure, slack.of_spread).kinds_that_give(claim.spread))
    return True


def _distance(claim: Claim, value: Score) -> Score:
    if isinstance(value, Fraction) and isinstance(claim.printed.value, Fraction):
        return abs(value - claim.printed.value)
    return Fraction(2)


def _advice(scored: Scored) -> list[str]:
    options = scored.options
    advice = {
        "a mean over several runs (see --study)": True,
        "a mean over folds or slices (--by COLUMN)": not options.by,
        "one slice (NAME@SLICE) or their mean (mean-NAME)": bool(options.by),
        "other labels (--labels, --map)": len(scored.macro.counts) > 2,
        "another threshold": bool(options.threshold),
        "another split or checkpoint": True,
    }
    return [text for text, applies in advice.items() if applies]


def variants_of(q: Question, convention: Convention) -> Iterable[tuple[str, Question]]:
    return convention.variants(q if convention.scope is Scope.AUDIT else _with_integer_labels(q))


def alternatives(q: Question) -> list[Alternative]:
    """The figure's value under each common convention."""
    q, usual = _with_integer_labels(q), in_scope(Scope.GENERAL).values()
    return [
        Alternative(each, x, abridged(other)) for each in usual for x, other in each.variants(q)
    ]


def _with_integer_labels(q: Question) -> Question:
    """Convert text labels to integers if possible, since some conventions need numbered classes."""
    if not all(INTEGER.fullmatch(str(label)) for label in [*q.counts, *q.labels]):
        return q
    counts: dict[Label, Counts[Exact]] = {int(label): c for label, c in q.counts.items()}
    return replace(q, counts=counts, labels=[int(label) for label in q.labels])

"""How far floats may have moved a claimed figure from the exact one. [FIGURE-FLOAT]"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from f1spec.audit.scores.counts import Scored
from f1spec.audit.scores.figures import Figure
from f1spec.conventions import Question
from f1spec.conventions.printing import FLOAT_ERROR
from f1spec.reported.claim import Claim
from f1spec.tolerance import BINARY32, Tolerance, tolerance_for


class Slack(NamedTuple):
    of_figure: Fraction = Fraction(0)
    of_spread: Fraction = Fraction(0)
    in_binary32: Fraction = Fraction(0)  # the figure's slack if it was computed in float32

    def under(self, other: Figure, exact: Figure) -> "Slack":
        """The slack for a convention's figure, or none if it is too close to the exact one."""
        if (error := other.question.output.error) is not None:
            return Slack(error)
        if -self.of_figure <= other.shown - exact.shown <= self.of_figure:
            return Slack()
        return self._replace(of_figure=self.of_figure or FLOAT_ERROR["binary64"])


def slack_of(claim: Claim, figure: Figure, parts: Sequence[Scored]) -> Slack:
    if claim.printed.precision is None or not isinstance(figure.shown, Fraction):
        return Slack()
    asked = list(zip(figure.question.parts or [figure.question], parts, strict=True))

    def tolerance(precision: int) -> Tolerance:
        widest = max((_tolerance(*each, precision) for each in asked), key=lambda each: each.e)
        return replace(widest, m=widest.m + len(figure.parts))

    spread = claim.spread and claim.spread.precision
    return Slack(
        tolerance(claim.printed.precision).of_score(figure.shown),
        2 * tolerance(spread).of_score(1) if spread else Fraction(0),
        tolerance(BINARY32).of_score(figure.shown),
    )


def _tolerance(q: Question, scored: Scored, precision: int) -> Tolerance:
    rows = scored.rows
    return tolerance_for(
        precision,
        q.average,
        rows.frame.height,
        len(q.labels),
        is_multilabel=rows.multilabel,
        weight=q.total if rows.weights else None,
        are_whole=all(weight.denominator == 1 for weight in rows.weights),
    )

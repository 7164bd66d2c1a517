"""Caveats to show beside a verdict, so that it is not over-interpreted. [FIGURE-WEAK]"""

from fractions import Fraction

from f1spec import oracle
from f1spec.audit.claims.verdicts import Verdict
from f1spec.conventions import Question
from f1spec.notation import decimal
from f1spec.reference import Average
from f1spec.text import quoted


def weaknesses(verdict: Verdict) -> list[str]:
    """The reasons why a claim that holds may show little."""
    claim, found = verdict.claim, list[str]()
    if not verdict.is_reproduced:
        return found
    if claim.printed.units is not None and not claim.printed.decimals and not claim.bound:
        found.append("The claim has no decimals, so any figure within 0.5 of it would match.")
    has_one_label = not (verdict.of_entities or claim.name.of_absence)
    given_by = [verdict.candidates[average].question for average in verdict.given_by]
    if given_by and has_one_label and all(map(_is_accuracy, given_by)):
        usual: Average = "binary" if "binary" in verdict.candidates else "macro"
        found.append(
            f"Only {' or '.join(verdict.given_by)} gives it, and here that is just the accuracy. "
            f"The {usual} {claim.metric} is {decimal(verdict.candidates[usual].shown)}."
        )
    q = verdict.figure.question
    terms = (counts for part in q.parts or [q] for counts, _, _ in part.groups())
    if claim.bound and any(oracle.is_undefined(q.ratio(counts)) for counts in terms):
        found.append(f"The figure includes a 0/0, which was counted as {q.fill}.")
    return found


def _is_accuracy(q: Question) -> bool:
    is_pooled = q.average == "micro" or (q.average, q.metric) == ("weighted", "recall")
    is_usual = q.metric in ("precision", "recall", "f-score")
    return is_pooled and is_usual and q.rows is None and q.counts.keys() <= set(q.labels)


def caveats(verdict: Verdict) -> list[str]:
    claim, exact = verdict.claim, verdict.figure.shown
    found = [f"This verdict is weak. {reason}" for reason in weaknesses(verdict)]
    if claim.is_percent and "%" not in claim.text and claim.printed.value < Fraction(1, 10):
        found.append("The claim was read as a percentage, since no score is above 1.")
    if verdict.label_meant is not None:
        found.append(
            f"It matches the label {quoted(verdict.label_meant)} alone. If that is the positive "
            "class, pass it to --pos-label."
        )
    is_near = not claim.is_met_by(exact, verdict.slack.of_figure) and not verdict.explanations
    if is_near and claim.is_met_by(exact, verdict.slack.in_binary32):
        found.append(
            f"It is within {float(verdict.slack.in_binary32):.1e} of the figure, which float32 "
            "arithmetic could explain, but it is not a float32 value printed in full."
        )
    return found

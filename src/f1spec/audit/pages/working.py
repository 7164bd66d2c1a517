"""The steps from counts to a figure, each with its clause, and how pages write numbers."""

import math
from collections.abc import Iterable
from dataclasses import astuple
from fractions import Fraction

from f1spec import oracle
from f1spec.audit.scores.figures import Figure
from f1spec.conventions import Question
from f1spec.conventions.question import IOU, MISS_RATE
from f1spec.notation import decimal, write_fraction
from f1spec.reference import Counts, Exact, Ratio, Score
from f1spec.render import Cell, Kind
from f1spec.spec import AVERAGE_CLAUSES, METRIC_CLAUSES
from f1spec.text import counted, quoted
from f1spec.uncertainty.intervals import Interval

COLUMNS = {"Step": Kind.TEXT, "Working": Kind.TEXT, "Clause": Kind.CLAUSE}
_MOST_TERMS = 24


def bounds(interval: Interval | None) -> str:
    return f"[{interval.low:.4f}, {interval.high:.4f}]" if interval else ""


def with_bounds(value: Score, interval: Interval | None, *, is_starred: bool = False) -> Cell:
    return Cell(("*" if is_starred else "") + decimal(value), aside=bounds(interval))


def cells_of(figures: Iterable[Figure]) -> list[Cell]:
    return [with_bounds(each.shown, each.interval) for each in figures]


def amount(value: Exact) -> str:
    """A count or a weight: in full if that is short, and otherwise marked as rounded."""
    short = f"{float(value):.10g}" if value.denominator > 1 or value > 10**18 else str(value)
    return short if Fraction(short) == value else f"~{short}"


def named(question: Question) -> str:
    """Precision, Recall, F1, F2 and so on."""
    if question.metric != "f-score":
        return {IOU: "IoU", MISS_RATE: "FNR"}.get(question.metric, question.metric.title())
    top, bottom = map(math.isqrt, astuple(question.beta_squared))
    return f"F{amount(Fraction(top, bottom))}" if bottom else "F-inf"


def steps(figure: Figure, positive: str | None, places: int = 6) -> list[tuple[str, str, str]]:
    """Rows of `COLUMNS`. The first is the formula and the last the figure."""
    question, exact = figure.question, figure.shown
    name, average = named(question), question.average or "binary"
    defined_in = METRIC_CLAUSES.get(question.metric, "FIGURE-NAMES")
    rows = [("Formula", f"{name} = {_formula(question)}", defined_in)]
    title, clause = f"{average} {name}", AVERAGE_CLAUSES[average]
    if figure.parts:
        values = [decimal(part.shown, places) for part in figure.parts[:_MOST_TERMS]]
        values += ["..."] * (len(figure.parts) > _MOST_TERMS)
        rows.append((f"{title} of each", ", ".join(values), clause))
        return [*rows, ("Mean", f"Of the exact figures: {decimal(exact, places)}", "MEAN-EXACT")]
    counts, weights = zip(*question.terms(), strict=True)
    ratios = list(map(question.ratio, counts))
    scores = [oracle.divide(ratio, question.fill) for ratio in ratios]
    if average in ("binary", "micro"):
        label = str(question.labels[0])
        whose = f"Summed over {counted(len(question.labels), 'label')}"
        if average == "binary":
            whose, title = f"Label {quoted(label)}", f"{name} of {quoted(label)}"
            clause = clause if label == positive else "AVG-NONE"
        tp, fp, fn = map(amount, astuple(counts[0]))
        rows.append(("Counts", f"{whose}: TP = {tp}, FP = {fp}, FN = {fn}", "COUNT-LABEL"))
        working = _ratio(ratios[0])
    else:
        by_row = "Rows with the same counts form one term, weighted by their number or weight."
        by_label = "Each label's counts give one term of the mean."
        source = (by_row, "COUNT-ROW") if average == "samples" else (by_label, "COUNT-LABEL")
        rows.append(("Counts", *source))
        shares = oracle.shares(scores, weights)
        kept = [i for i, score in enumerate(scores) if isinstance(score, Fraction)]
        working = _mean([(ratios[i], shares[i]) for i in kept]) if kept else "no score is left"
        clause = "AVG-NO-SUPPORT" if any(shares[i] != weights[i] for i in kept) else clause
    if not all(isinstance(score, Fraction) for score in scores):
        rows.append(("Undefined", "0/0 is nan, and a mean leaves it out.", "ZERO-NAN"))
    elif any(map(oracle.is_undefined, ratios)):
        rows.append(("Undefined", f"0/0 is counted as {question.fill}.", "ZERO-DIVISION"))
    shown, forms = decimal(exact, places), [working]
    if isinstance(exact, Fraction) and exact.denominator < 10**24:  # short enough to read
        forms.append(write_fraction(exact))
    sign = "≈" if isinstance(exact, Fraction) and Fraction(shown) != exact else "="
    return [*rows, (title, f"{' = '.join(dict.fromkeys(forms))} {sign} {shown}", clause)]


def _formula(question: Question) -> str:
    """The formula as text. Each coefficient is found by evaluating the oracle on a single count."""
    units: list[Counts[Exact]] = [Counts(1, 0, 0), Counts(0, 0, 1), Counts(0, 1, 0)]
    factors = zip(("TP", "FN", "FP"), (question.ratio(u).denominator for u in units), strict=True)
    parts = [name if n == 1 else f"{n} {name}" for name, n in factors if n]
    return f"{parts[question.metric == MISS_RATE]} / ({' + '.join(parts)})"


def _ratio(ratio: Ratio[Exact]) -> str:
    return f"{amount(ratio.numerator)}/{amount(ratio.denominator)}"


def _mean(kept: list[tuple[Ratio[Exact], Exact]]) -> str:
    parts = [f"{amount(share)}·" * (share != 1) + _ratio(x) for x, share in kept[:_MOST_TERMS]]
    if len(kept) > _MOST_TERMS:
        parts.append(counted(len(kept) - _MOST_TERMS, "more term"))
    return f"({' + '.join(parts)}) / {amount(sum(share for _, share in kept))}"

"""The steps from counts to a figure, each with its clause."""

import math
from fractions import Fraction

from f1spec import reference
from f1spec.audit.pages.blocks import amount, decimal, fraction
from f1spec.audit.problems import counted, quoted
from f1spec.audit.scoring import AVERAGE_CLAUSES, METRIC_CLAUSES, Scored, figure, ratio, terms
from f1spec.conventions import Question
from f1spec.reference import Counts, Exact, Ratio

_MOST_TERMS = 24


def named(question: Question) -> str:
    """Precision, Recall, F1, F2 and so on."""
    if question.metric != "f-score":
        return question.metric.title()
    top, bottom = map(math.isqrt, vars(question.beta_squared).values())
    return f"F{amount(Fraction(top, bottom))}" if bottom else "F-inf"


def steps(scored: Scored, question: Question, places: int = 6) -> list[list[str]]:
    """Rows of step, working and clause. The first is the formula and the last the figure."""
    name, average = named(question), question.average or "binary"
    rows = [["Formula", f"{name} = {_formula(question)}", METRIC_CLAUSES[question.metric]]]
    clause = AVERAGE_CLAUSES[average]
    if average in ("binary", "micro"):
        ((counts, _),) = terms(question)
        label = str(question.labels[0])
        whose = f"Summed over {counted(len(question.labels), 'label')}"
        title = f"micro {name}"
        if average == "binary":
            whose, title = f"Label {quoted(label)}", f"{name} of {quoted(label)}"
            clause = clause if label == scored.positive else "AVG-NONE"
        amounts = ", ".join(f"{n.upper()} = {amount(value)}" for n, value in vars(counts).items())
        rows.append(["Counts", f"{whose}: {amounts}", "COUNT-LABEL"])
        working = _term(question, counts)
    else:
        if average == "samples":
            whose = "Rows with the same counts are taken together, times their number or weight."
            rows.append(["Counts", whose, "COUNT-ROW"])
        else:
            rows.append(
                ["Counts", "Those of each label, as in the table of labels.", "COUNT-LABEL"]
            )
        title, (working, has_weight) = f"{average} {name}", _mean(question)
        clause = clause if has_weight else "AVG-NO-SUPPORT"
    if any(reference.undefined(ratio(question, counts)) for counts, _ in terms(question)):
        if isinstance(question.fill, Fraction):
            rows.append(["Undefined", f"0/0 is taken as {question.fill}.", "ZERO-DIVISION"])
        else:
            rows.append(["Undefined", "0/0 is nan, and a mean leaves it out.", "ZERO-NAN"])
    exact = figure(question)
    shown = decimal(exact, places)
    sign = "≈" if isinstance(exact, Fraction) and Fraction(shown) != exact else "="
    equals = " = ".join(dict.fromkeys(filter(None, [working, fraction(exact)])))
    return [*rows, [title, f"{equals} {sign} {shown}", clause]]


def _formula(question: Question) -> str:
    """Read off the formula itself, from what it makes of one count at a time."""
    units: dict[str, Counts[Exact]] = {
        "TP": Counts(1, 0, 0),
        "FN": Counts(0, 0, 1),
        "FP": Counts(0, 1, 0),
    }
    factors = {name: ratio(question, unit).denominator for name, unit in units.items()}
    parts = [name if n == 1 else f"{n} {name}" for name, n in factors.items() if n]
    return f"{parts[0]} / ({' + '.join(parts)})"


def _term(question: Question, counts: Counts[Exact]) -> str:
    each: Ratio[Exact] = ratio(question, counts)
    return f"{amount(each.numerator)}/{amount(each.denominator)}"


def _mean(question: Question) -> tuple[str, bool]:
    """The mean written out, and whether its weights sum to more than 0."""
    if question.average == "samples":
        pairs = terms(question)
    else:
        is_weighted = question.average == "weighted"
        each = map(question.of, question.labels)
        pairs = [(c, reference.support(c) if is_weighted else 1) for c in each]
    if not isinstance(question.fill, Fraction):
        pairs = [(c, w) for c, w in pairs if not reference.undefined(ratio(question, c))]
    if not pairs:
        return "no score is left", True
    has_weight = any(weight for _, weight in pairs)
    pairs = pairs if has_weight else [(counts, 1) for counts, _ in pairs]
    parts = [f"{amount(w)}·" * (w != 1) + _term(question, c) for c, w in pairs[:_MOST_TERMS]]
    if len(pairs) > _MOST_TERMS:
        parts.append(counted(len(pairs) - _MOST_TERMS, "more term"))
    return f"({' + '.join(parts)}) / {amount(sum(weight for _, weight in pairs))}", has_weight

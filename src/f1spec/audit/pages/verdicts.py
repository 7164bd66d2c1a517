"""What a report says about each claim."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from f1spec.audit.claims import Claim
from f1spec.audit.pages.charts import fitted_chart
from f1spec.audit.pages.working import COLUMNS, decimal, steps
from f1spec.audit.verdicts import Alternative, Verdict
from f1spec.reference import Score
from f1spec.render import Bar, Block, Cell, Chart, Code, Grid, Heading, Kind, Mark, Paragraph
from f1spec.text import counted, printable


def _printed(claim: Claim | None, value: Score, more: int = 0) -> str:
    """The value in the claim's own style, with `more` decimals."""
    if claim is None or claim.units is None:
        return decimal(value)
    if claim.text.rstrip().endswith("%") and isinstance(value, Fraction):
        return decimal(value * 100, claim.decimals - 2 + more) + "%"
    return decimal(value, claim.decimals + more)


def _name(each: Alternative) -> str:
    return each.convention.name + f" ({printable(each.detail, 60)})" * bool(each.detail)


def _caveat(verdict: Verdict) -> list[str]:
    tried = f"Tried {counted(len(verdict.tried), 'other way')} to compute it"
    if not verdict.explanations:
        return [f"{tried}, and none gives the figure."]
    chance = float(verdict.chance or 0)
    share = f"{chance:.1%}" if chance >= 0.001 else "under 0.1%"
    return [
        f"{tried}. A match is not proof:",
        f"{share} of nearby wrong numbers with the same decimals match one by accident.",
    ]


def _explanations(verdict: Verdict) -> list[list[str]]:
    return [
        [_name(e), e.convention.meaning, _printed(verdict.claim, e.value, 2), e.convention.clause]
        for e in verdict.explanations
    ]


def claim_in_brief(verdict: Verdict) -> Code:
    exact = _printed(verdict.claim, verdict.figure.value, 2)
    lines = [f"{printable(verdict.claim.text)}: {verdict.outcome.upper()}. The files give {exact}."]
    if not verdict.is_reproduced:
        for name, meaning, value, clause in _explanations(verdict):
            lines.append(f"Explanation: {name} gives {value}: {meaning}. [{clause}]")
        lines += _caveat(verdict)
    return Code("\n  ".join(lines))


def summary(verdicts: Sequence[Verdict]) -> Iterator[Block]:
    reproduced = sum(each.is_reproduced for each in verdicts)
    yield Heading(f"Verdict: {reproduced} of {counted(len(verdicts), 'claim')} reproduced")
    rows: list[list[str | Cell]] = []
    for each in verdicts:
        outcome = Cell(each.outcome, Mark.GOOD if each.is_reproduced else Mark.BAD)
        found = "; ".join(map(_name, each.explanations)) or "none found" * bool(each.tried)
        rows.append([each.claim.text, _printed(each.claim, each.figure.value, 2), outcome, found])
    columns = {"Claim": Kind.TEXT, "The files give": Kind.NUMBER, "Verdict": Kind.TEXT}
    yield Grid(columns | {"Explanations": Kind.TEXT}, rows)


def claim_in_full(verdict: Verdict, positive: str | None) -> Iterator[Block]:
    claim, exact = verdict.claim, verdict.figure.value
    rule = "A claim of nan holds only if the figure is nan"
    if isinstance(claim.value, Fraction):
        half = Fraction(1, 2 * 10**claim.decimals)
        ends = max(claim.value - half, Fraction(0)), min(claim.value + half, Fraction(1))
        low, high = (_printed(claim, end, 1) for end in ends)
        rule = f"{_printed(claim, claim.value)} stands for {low} to {high}"
    outcome = f"{rule}. The figure is {_printed(claim, exact, 2)}: {verdict.outcome}."
    working = steps(verdict.figure, positive, claim.decimals + 2)
    yield Grid(COLUMNS, [*working, ("Verdict", outcome, "ROUND-PRINTED")])
    if not verdict.is_reproduced:
        yield Heading("Explanations", 3)
        if verdict.explanations:
            columns = {"Convention": Kind.TEXT, "Meaning": Kind.TEXT, "Gives": Kind.NUMBER}
            yield Grid(columns | {"Clause": Kind.CLAUSE}, _explanations(verdict))
        yield Paragraph(" ".join(_caveat(verdict)))
        yield conventions_chart("The figure", exact, verdict.tried, claim, verdict.explanations)


def conventions_chart(
    subject: str,
    exact: Score,
    tried: Sequence[Alternative],
    claim: Claim | None,
    explanations: Sequence[Alternative] = (),
) -> Chart:
    bars = [Bar("as specified", exact, _printed(claim, exact, 1), is_exact=True)]
    for each in tried:
        bar = Bar(
            _name(each), each.value, _printed(claim, each.value, 1), False, each in explanations
        )
        if bar.is_match or bar.text != bars[0].text:
            bars.append(bar)
    title = f"{subject} under each convention"
    if same := len(tried) + 1 - len(bars):
        title += f" (unchanged by {counted(same, 'other')})"
    claimed = Bar("claimed", claim.value, _printed(claim, claim.value)) if claim else None
    return fitted_chart(title, bars, claimed)

"""What a report says about each claim."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from f1spec.audit.claims.caveats import caveats, weaknesses
from f1spec.audit.claims.spread import has_root, root
from f1spec.audit.claims.verdicts import Alternative, Verdict
from f1spec.audit.pages.charts import fitted_chart
from f1spec.audit.pages.working import COLUMNS, steps
from f1spec.notation import decimal
from f1spec.reference import Score
from f1spec.render import Bar, Block, Cell, Chart, Code, Grid, Heading, Kind, Mark, Paragraph
from f1spec.reported.claim import Claim
from f1spec.spec import AVERAGE_CLAUSES
from f1spec.text import counted, printable, quoted

SUMMARY = {"Claim": Kind.TEXT, "The files give": Kind.NUMBER}
SUMMARY |= {"Verdict": Kind.TEXT, "Explanations": Kind.TEXT}
_INTERVAL_DECIMALS = 5  # at most, however many a claim has
_OF_ABSENCE = " Below, TP means true negatives, and FP and FN are swapped."


def _printed(claim: Claim | None, value: Score, more: int = 0) -> str:
    """The value in the claim's own style, with `more` decimals."""
    if claim is None or claim.printed.units is None:
        return decimal(value)
    if claim.is_percent and isinstance(value, Fraction):
        return decimal(value * 100, claim.printed.decimals - 2 + more) + "%"
    return decimal(value, claim.printed.decimals + more)


def _name(each: Alternative) -> str:
    return each.convention.name + f" ({printable(each.detail, 60)})" * bool(each.detail)


def _caveat(verdict: Verdict) -> list[str]:
    tried = f"Tried {counted(len(verdict.tried), 'other way')} to compute it"
    if not verdict.explanations and verdict.label_meant is not None:
        return []
    if not verdict.explanations:
        causes = "; ".join(verdict.advice)
        return [f"{tried}, and none gives the figure.", f"It may come from {causes}."]
    chance = float(verdict.chance or 0)
    share = f"{chance:.1%}" if chance >= 0.001 else "under 0.1%"
    return [
        f"{tried}. A match is not proof:",
        f"a wrong figure this close would match one of them by chance {share} of the time.",
    ]


def _explanations(verdict: Verdict) -> list[list[str]]:
    return [
        [_name(e), e.convention.meaning, _printed(verdict.claim, e.value, 2), e.convention.clause]
        for e in verdict.explanations
    ]


def _how(verdict: Verdict) -> str:
    how = f" as {' or '.join(verdict.given_by)}" if verdict.given_by else ""
    return how + " to float precision" * verdict.needs_floats


def _shown(verdict: Verdict) -> str:
    """The figure, with enough decimals that it does not look equal to a bound that it misses."""
    claim, exact = verdict.claim, verdict.figure.shown
    if claim.bound:
        for more in range(2, 20):
            text = _printed(claim, exact, more)
            if text != _printed(claim, claim.printed.value, more):
                return text
    return _printed(claim, exact, 2)


def _with_spread(verdict: Verdict) -> str:
    """For a table: the standard deviation that gives the claimed spread, or else the sample's."""
    printed, spread = verdict.claim.spread, verdict.spread
    if printed is None or spread is None:
        return ""
    kind = next(iter(spread.kinds_that_give(printed)), "sample")
    style = replace(verdict.claim, printed=printed)
    variance = spread.sample if kind == "sample" else spread.population
    return f" ± {_printed(style, root(variance, printed.decimals), 1)} ({kind})"


def _found(verdict: Verdict, spread: str = "") -> Cell:
    found = _shown(verdict)
    rest = (" (nearest average)" if verdict.candidates and not verdict.given_by else "") + spread
    if interval := verdict.figure.interval:
        more = min(1, _INTERVAL_DECIMALS - verdict.claim.printed.decimals)
        low, high = (_printed(verdict.claim, Fraction(end), more) for end in interval)
        return Cell(found, aside=f"[{low}, {high}]{rest}")
    return Cell(found + rest)


def _on_average(verdict: Verdict) -> list[str]:
    found = [f"{a} {_printed(verdict.claim, x.shown, 2)}" for a, x in verdict.candidates.items()]
    return [f"The claim names no average, so each was tried: {', '.join(found)}."] * bool(found)


def _on_spread(verdict: Verdict) -> list[str]:
    claim, spread = verdict.claim, verdict.spread
    if spread is None:
        return []
    style = replace(claim, printed=claim.spread or claim.printed)
    sample, population = (
        _printed(style, root(each, style.printed.decimals), 2)
        for each in (spread.sample, spread.population)
    )
    lines = [
        f"It is the mean of {counted(spread.count, 'figure')}, whose standard deviation is "
        f"{sample} (sample) or {population} (population)."
    ]
    if claim.spread is None:
        return lines
    if kinds := spread.kinds_that_give(claim.spread):
        return [*lines, f"The spread is the {' or the '.join(kinds)} standard deviation."]
    is_right = claim.is_met_by(verdict.figure.shown, verdict.slack.of_figure)
    fault = "The mean is right, but the" if is_right else "The"
    factors = {
        "the standard error of the mean": Fraction(1, spread.count or 1),
        "two standard deviations": Fraction(4),
    }
    variances = spread.sample, spread.population
    fits = (
        name
        for name, by in factors.items()
        for x in variances
        if has_root(by * x, claim.spread, spread.slack)
    )
    hint = next((f"; it matches {name}" for name in fits), "")
    return [*lines, f"{fault} spread is neither{hint}."]


def claim_in_brief(verdict: Verdict) -> Code:
    head = f"{printable(verdict.claim.text)}: {verdict.outcome.upper()}{_how(verdict)}."
    lines = [f"{head} The files give {_found(verdict)}."]
    lines += _on_average(verdict) + _on_spread(verdict) + caveats(verdict)
    if verdict.chance is not None:
        for name, meaning, value, clause in _explanations(verdict):
            lines.append(f"Explanation: {name} gives {value}: {meaning}. [{clause}]")
        lines += _caveat(verdict)
    return Code("\n  ".join(lines))


def score_line(verdicts: Sequence[Verdict], claims: int) -> str:
    words = dict.fromkeys("met" if each.claim.bound else "reproduced" for each in verdicts)
    held = sum(each.is_reproduced for each in verdicts)
    return f"{held:,} of {counted(claims, 'claim')} {' or '.join(words) or 'reproduced'}"


def summary(verdicts: Sequence[Verdict]) -> Iterator[Block]:
    yield Heading(f"Verdict: {score_line(verdicts, len(verdicts))}")
    yield Grid(SUMMARY, list(map(summary_row, verdicts)))


def summary_row(each: Verdict) -> list[str | Cell]:
    said = each.outcome + _how(each) + " (weak)" * bool(weaknesses(each))
    outcome = Cell(said, Mark.GOOD if each.is_reproduced else Mark.BAD)
    found = "; ".join(map(_name, each.explanations)) or "none found" * bool(each.tried)
    return [each.claim.text, _found(each, _with_spread(each)), outcome, found]


def claim_in_full(verdict: Verdict, positive: str | None) -> Iterator[Block]:
    claim, exact = verdict.claim, verdict.figure.shown
    rule = "A claim of nan holds only if the figure is nan"
    printed = claim.printed
    if claim.bound:
        rule = f"The exact figure must be {claim.bound} {_printed(claim, printed.value)}"
    elif isinstance(printed.value, Fraction):
        low, high = (_printed(claim, min(end, Fraction(1)), 1) for end in printed.ends())
        rule = f"{_printed(claim, printed.value)} means {low} to {high}"
        if verdict.needs_floats:
            rule += f", and floats may be off by {float(verdict.slack.of_figure):.1e}"
    outcome = f"{rule}. The figure is {_shown(verdict)}: {verdict.outcome}."
    working = steps(verdict.figure, positive, printed.decimals + 2)
    if meaning := claim.name.meaning:
        working.insert(0, ("Name", meaning + _OF_ABSENCE * claim.name.of_absence, "FIGURE-NAMES"))
    if claim.slice is not None:
        working.insert(0, ("Slice", f"Only the rows of {quoted(claim.slice)}.", "MEAN-SLICE"))
    clause = AVERAGE_CLAUSES[verdict.figure.question.average]
    working[:0] = [("Average", text, clause) for text in _on_average(verdict)]
    if verdict.spread:
        working.append(("Spread", " ".join(_on_spread(verdict)), "MEAN-SPREAD"))
    working.append(
        ("Verdict", outcome, "FIGURE-FLOAT" if verdict.needs_floats else verdict.clauses[-1])
    )
    yield Grid(COLUMNS, working + [("Caution", text, "FIGURE-WEAK") for text in caveats(verdict)])
    if verdict.chance is not None:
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
        text, is_match = _printed(claim, each.value, 1), each in explanations
        if is_match or text != bars[0].text:
            bars.append(Bar(_name(each), each.value, text, is_match=is_match))
    title = f"{subject} under each convention"
    if same := len(tried) + 1 - len(bars):
        title += f" (unchanged by {counted(same, 'other')})"
    value = claim.printed.value if claim else exact
    claimed = Bar("claimed", value, _printed(claim, value)) if claim else None
    return fitted_chart(title, bars, claimed, claim is not None and not claim.is_met_by(exact))

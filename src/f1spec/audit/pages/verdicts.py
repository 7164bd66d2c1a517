"""What a report says about each claim."""

import math
from collections.abc import Iterator
from fractions import Fraction

from f1spec.audit.claims import Claim, question_of
from f1spec.audit.leads import CONVENTIONS, alternatives
from f1spec.audit.pages.blocks import Bar, Block, Chart, Code, Grid, Heading, Paragraph, decimal
from f1spec.audit.pages.working import named, steps
from f1spec.audit.problems import counted, printable
from f1spec.audit.report import Json
from f1spec.audit.scoring import Scored, figure
from f1spec.conventions import CATALOGUE
from f1spec.reference import Score


def _printed(claim: Claim, value: Score, more: int = 0) -> str:
    """The value in the claim's own style, with `more` decimals."""
    if claim.units is None:
        return decimal(value)
    if claim.text.rstrip().endswith("%") and isinstance(value, Fraction):
        return decimal(value * 100, claim.decimals - 2 + more) + "%"
    return decimal(value, claim.decimals + more)


def _value(entry: Json) -> Score:
    return math.nan if entry["value"] is None else Fraction(entry["exact"] or entry["value"])


def _name(entry: Json) -> str:
    detail = printable(entry["detail"], 60)
    return f"{entry['convention']} ({detail})" if detail else str(entry["convention"])


def _verdict(judged: Json) -> str:
    return str(judged["verdict"]).replace("-", " ")


def _caveat(judged: Json) -> str:
    tried, found = counted(len(judged["tried"]), "other way"), len(judged["explanations"])
    if not found:
        return f"Tried {tried} to compute it, and none gives the figure."
    share = f"{judged['chance']:.1%}" if judged["chance"] >= 0.001 else "under 0.1%"
    return (
        f"Tried {tried} to compute it. At this precision, {share} of nearby wrong figures "
        "would match one by chance: a match is a lead, not a finding."
    )


def _explanations(claim: Claim, judged: Json) -> list[list[str]]:
    return [
        [_name(e), CONVENTIONS[e["convention"]][1], _printed(claim, _value(e), 2), e["clause"]]
        for e in judged["explanations"]
    ]


def claim_in_brief(scored: Scored, claim: Claim, judged: Json) -> Iterator[Block]:
    exact = _printed(claim, figure(question_of(claim, scored)), 2)
    lines = [f"{printable(claim.text)}: {_verdict(judged).upper()}. The files give {exact}."]
    if judged["verdict"] != "reproduced":
        lines += [
            f"  Lead: {name} gives {value}: {meaning}. [{clause}]"
            for name, meaning, value, clause in _explanations(claim, judged)
        ]
        lines += [f"  {sentence}" for sentence in _caveat(judged).replace(". ", ".\n").split("\n")]
    yield Code("\n".join(lines))


def summary(scored: Scored, judged: list[tuple[Claim, Json]]) -> Iterator[Block]:
    reproduced = sum(each["verdict"] == "reproduced" for _, each in judged)
    yield Heading(f"Verdict: {reproduced} of {counted(len(judged), 'claim')} reproduced")
    rows = []
    for claim, each in judged:
        exact = _printed(claim, figure(question_of(claim, scored)), 2)
        found = "; ".join(map(_name, each["explanations"])) or "none found" * bool(each["tried"])
        rows.append([claim.text, exact, _verdict(each), found])
    yield Grid(["Claim", "The files give", "Verdict", "Leads"], "tnvt", rows)


def claim_in_full(scored: Scored, claim: Claim, judged: Json) -> Iterator[Block]:
    question = question_of(claim, scored)
    exact, is_reproduced = figure(question), judged["verdict"] == "reproduced"
    rule = "A claim of nan holds only if the figure is nan"
    if isinstance(claim.value, Fraction):
        half = Fraction(1, 2 * 10**claim.decimals)
        ends = max(claim.value - half, Fraction(0)), min(claim.value + half, Fraction(1))
        low, high = (_printed(claim, end, 1) for end in ends)
        rule = f"{_printed(claim, claim.value)} stands for {low} to {high}"
    outcome = f"{rule}. The figure is {_printed(claim, exact, 2)}: {_verdict(judged)}."
    rows = [*steps(scored, question, claim.decimals + 2), ["Verdict", outcome, "ROUND-PRINTED"]]
    yield Grid(["Step", "Working", "Clause"], "ttt", rows)
    if is_reproduced:
        return
    yield Heading("Leads", 3)
    if judged["explanations"]:
        yield Grid(
            ["Convention", "Meaning", "Gives", "Clause"], "ttnt", _explanations(claim, judged)
        )
    yield Paragraph(_caveat(judged))
    tried = [(_name(each), _value(each)) for each in judged["tried"]]
    yield _chart("The figure", exact, tried, claim, {_name(e) for e in judged["explanations"]})


def conventions_chart(scored: Scored, claim: Claim | None) -> Chart:
    """For a report that needs no leads: how far conventions move its first or its usual figure."""
    if claim is None:
        question = scored.question(scored.metrics[-1], "binary" if scored.positive else "macro")
        name = f"{str(question.average).title()} {named(question)}"
    else:
        question, name = question_of(claim, scored), claim.text.rpartition("=")[0]
    tried = [
        (_name({"convention": convention, "detail": detail}), value)
        for convention, detail, value in alternatives(scored, question, CATALOGUE)
    ]
    return _chart(name, figure(question), tried, claim, set())


def _chart(
    subject: str,
    exact: Score,
    tried: list[tuple[str, Score]],
    claim: Claim | None,
    matches: set[str],
) -> Chart:
    def shown(value: Score) -> str:
        return _printed(claim, value, 1) if claim else decimal(value)

    bars = [Bar("as specified", exact, shown(exact), "exact")]
    for name, value in tried:
        if name in matches or shown(value) != shown(exact):
            bars.append(Bar(name, value, shown(value), "match" * (name in matches)))
    title = f"{subject} under each convention"
    if same := len(tried) + 1 - len(bars):
        title += f" (unchanged by {counted(same, 'other')})"
    claimed = Bar("claimed", claim.value, _printed(claim, claim.value)) if claim else None
    return Chart(title, bars, claimed)

"""What a report says about each claim."""

import math
from collections.abc import Iterator
from fractions import Fraction

from f1spec.audit.claims import Claim, question_of
from f1spec.audit.leads import CONVENTIONS
from f1spec.audit.pages.blocks import Bar, Block, Chart, Code, Grid, Heading, Paragraph, decimal
from f1spec.audit.pages.working import steps
from f1spec.audit.problems import counted, printable
from f1spec.audit.report import Json
from f1spec.audit.scoring import Scored, figure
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
        yield Grid(["Convention", "Meaning", "Gives", "See"], "ttnt", _explanations(claim, judged))
    yield Paragraph(_caveat(judged))
    matches = {_name(each) for each in judged["explanations"]}
    bars = [Bar("as specified", exact, _printed(claim, exact, 1), "exact")]
    for each in judged["tried"]:
        text, is_match = _printed(claim, _value(each), 1), _name(each) in matches
        if is_match or text != bars[0].text:
            bars.append(Bar(_name(each), _value(each), text, "match" * is_match))
    title = "The figure under each convention"
    if same := len(judged["tried"]) + 1 - len(bars):
        title += f" ({same} more leave it as it is)"
    yield Chart(title, bars, Bar("claimed", claim.value, _printed(claim, claim.value)))

"""The verdicts on a list of figures, as one table and as a mean."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from f1spec.crosscheck.binary import find_table
from f1spec.crosscheck.condition import Condition
from f1spec.crosscheck.integers import OutOfSteps, dot
from f1spec.crosscheck.means import named, refutation
from f1spec.crosscheck.verdict import (
    OUT_OF_STEPS,
    Judgement,
    Readings,
    is_impossible,
    table_readings,
)
from f1spec.reading.problems import Problem
from f1spec.reported.claim import Claim, read_claim
from f1spec.reported.names import ACCURACIES
from f1spec.text import counted, quoted

MAX_FIGURES = 24
_TERMS = 100  # taken for the float error of a mean whose length is not known


def judge_figures(texts: Sequence[str], rows: int | None, positives: int | None) -> Readings:
    if len(texts) > MAX_FIGURES:
        raise Problem(
            f"There are {len(texts):,} figures, over the limit of {MAX_FIGURES} for one result.",
            "Check each result by itself.",
        )
    claims = [read_claim(text, f"The figure {quoted(text)}") for text in texts]
    _check(claims)
    readings = _readings(claims, rows, positives)
    small = [x for x in claims if not x.is_percent and x.printed.units]
    if is_impossible(readings) and small and any(x.is_percent for x in claims):
        in_percent = [_as_percent(x) if x in small else x for x in claims]
        if not is_impossible(_readings(in_percent, rows, positives)):
            raise Problem(
                f"{small[0].where} may be a percentage, like the others.", "If it is, add %."
            )
    return readings


def _as_percent(claim: Claim) -> Claim:
    return replace(claim, printed=replace(claim.printed, decimals=claim.printed.decimals + 2))


def _check(claims: Sequence[Claim]) -> None:
    seen: dict[object, Claim] = {}
    for claim in claims:
        if claim.slice is not None:
            raise Problem(f"{claim.where} names a slice.", "Check each slice by itself, without @.")
        if claim.metric in ("fbeta", "f-beta") or re.fullmatch("0[0-9]*|0[.,]0*", claim.beta or ""):
            raise Problem(
                f"{claim.where} needs a beta above 0 in its name.", "Write it like f0.5 or f2."
            )
        if len(claim.beta or "") > 20:
            raise Problem(f"{claim.where} has a beta of over 20 digits.", "Shorten it.")
        if claim.metric in ACCURACIES and (claim.average or claim.label is not None):
            raise Problem(
                f"{claim.where} takes no average and no label.", f"Write {claim.metric}=FIGURE."
            )
        first = seen.setdefault((_scope(claim), claim.metric, claim.bound), claim)
        if first.printed != claim.printed:
            raise Problem(f"{claim.where} repeats {quoted(first.text)}.", "Give each name once.")


def _scope(claim: Claim) -> tuple[bool, str | None, str | None]:
    """The key that is shared by figures that come from the same counts."""
    return claim.is_mean, None if claim.average == "binary" else claim.average, claim.label


def _readings(claims: Sequence[Claim], rows: int | None, positives: int | None) -> Readings:
    scopes = defaultdict(list)
    for claim in claims:
        scopes[_scope(claim)].append(claim)
    groups = list(scopes.values())

    def as_table(is_loose: bool) -> Judgement:
        found = []
        for group in groups:
            # Among several labels, it is not known whose positives were given.
            own = positives if len(groups) == 1 or group[0].label is None else None
            found.append(_as_table(group, rows, own, is_loose))
        if len(found) == 1:
            return found[0]
        apart = "Each average or label was checked separately, and none was refuted."
        return next((x for x in found if x.verdict == "impossible"), Judgement("undecided", apart))

    return {**table_readings(as_table), "mean": _as_mean(groups)}


def _as_mean(groups: Sequence[Sequence[Claim]]) -> Judgement:
    def why(is_loose: bool) -> str | None:
        return next(filter(None, (_against_mean(group, is_loose) for group in groups)), None)

    if strict := why(False):
        if why(True):
            return Judgement("impossible", strict)
        return Judgement(
            "not-refuted", f"But only if the figures were truncated or rounded twice. {strict}"
        )
    return Judgement(
        "not-refuted",
        "The only test was that F is within the range that precision and recall allow.",
    )


def _against_mean(claims: Sequence[Claim], is_loose: bool) -> str | None:
    return refutation([Condition(each, _TERMS, is_loose=is_loose) for each in claims])


def _as_table(
    claims: Sequence[Claim], rows: int | None, positives: int | None, is_loose: bool
) -> Judgement:
    is_mean, average, _ = _scope(claims[0])
    if is_mean or average not in (None, "micro"):
        if why := _against_mean(claims, is_loose):
            return Judgement("impossible", why)
        return Judgement(
            "undecided", "The figures are averages, so f1spec did not search for counts."
        )
    if average == "micro":  # each row counts once for each label
        rows = positives = None
    figures = [Condition(x, is_loose=is_loose) for x in claims]
    try:
        found = find_table(figures, rows, positives)
    except OutOfSteps:
        return OUT_OF_STEPS
    if found is None:
        return Judgement("impossible", why_no_table(figures, rows, positives))
    table, fill = found
    has_fill = any(not dot(each.forms[1], (1, *table)) for each in figures)
    reason = "These counts give every figure" + f", if 0/0 is {fill}" * has_fill
    return Judgement("consistent", f"{reason}. Other counts may too.", table._asdict())


def why_no_table(figures: Sequence[Condition], rows: int | None, positives: int | None) -> str:
    """Explain why no table exists, naming only the figures that contradict each other."""
    if why := refutation(figures, is_mean=False):
        return why
    for figure in reversed(figures):
        fewer = [each for each in figures if each is not figure]
        with suppress(OutOfSteps):
            if find_table(fewer, rows, positives) is None:
                figures = fewer
    size = f" of {counted(rows, 'row')}" if rows else ""
    size += "" if positives is None else f" with {counted(positives, 'positive')}"
    return f"No table{size} gives {named(figures)}{' together' * (len(figures) > 1)}."

"""The verdict on one classification report. [CROSS-REPORT]"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from typing import Any

from f1spec.crosscheck.binary import find_table
from f1spec.crosscheck.classes import Class, Search
from f1spec.crosscheck.condition import FILLS, Condition
from f1spec.crosscheck.integers import OutOfSteps
from f1spec.crosscheck.listed import why_no_table
from f1spec.crosscheck.means import named, refutation
from f1spec.crosscheck.pasted import Line, Report, is_total
from f1spec.crosscheck.verdict import OUT_OF_STEPS, Judgement, Readings, table_readings
from f1spec.reference import Counts, Exact
from f1spec.text import quoted

_ADDITIONS = 10**6  # taken for the float error of a sum of weights, since the rows are not known
_PARTS = 10**12  # the smallest weighted support is split into this many parts
_EARLY_SEQEVAL = (
    "The figures are possible if they come from an early version of seqeval, which printed a "
    "weighted mean as its macro average, and no line for a class that was only predicted. "
    "Otherwise, the averages do not follow from the classes."
)


def judge_report(report: Report) -> Readings:
    def judge(is_loose: bool) -> Judgement:
        if report.is_weighted and (whole := _without_weights(report)):
            with suppress(OutOfSteps):
                if (reading := _judge(whole, is_loose)).verdict == "consistent":
                    return reading
        try:
            reading = _judge(report, is_loose)
            if reading.verdict == "impossible":
                for other, why in _other_layouts(report):
                    if _judge(other, is_loose).verdict != "impossible":
                        return Judgement("undecided", why)
        except OutOfSteps:
            return OUT_OF_STEPS
        return reading

    return table_readings(judge)


def _without_weights(report: Report) -> Report | None:
    """The report with 37 for 37.0, if every support is whole. A data frame prints counts so."""
    parts = report.classes, report.summaries
    if any(line.size.denominator != 1 for lines in parts for line in lines):
        return None
    whole = ([x._replace(support=x.support and str(x.size)) for x in lines] for lines in parts)
    return Report(report.number, *whole)


def _other_layouts(report: Report) -> Iterator[tuple[Report, str]]:
    """Other ways to read the same lines, each with its reason."""
    if [each.average for each in report.summaries] == ["micro", "macro"]:
        weighted = report.summaries[1]._replace(average="weighted")
        yield report._replace(summaries=[weighted]), _EARLY_SEQEVAL
    if report.summaries and not _wrong_total(report):
        return
    sums = accumulate(each.size for each in report.classes)
    for end, (total, line) in enumerate(zip(sums, report.classes[1:], strict=False), 1):
        # A data frame's line for accuracy has the accuracy as its support.
        if is_total(line, total) or {*line.scores} == {line.support}:
            why = f"Line {line.number} may be an average, but is not named like 'macro avg'."
            yield report._replace(classes=report.classes[:end], summaries=[]), why


def _figures(line: Line, report: Report, is_loose: bool) -> list[Condition]:
    claims = line.claims()
    if line.average == "accuracy":  # [FIGURE-NAMES]
        claims = [replace(claims[0], metric="recall", average="micro")]
    terms = len(report.classes) if line.average else 1
    return [Condition(each, terms, _ADDITIONS * report.is_weighted, is_loose) for each in claims]


def _judge(report: Report, is_loose: bool) -> Judgement:
    if not report.classes:
        return Judgement("undecided", "The report is cut off before its first class.")
    sizes = [line.size for line in report.classes]
    scale = 1
    if report.is_weighted:
        least = min(filter(None, sizes), default=Fraction(1))
        scale = 10 ** len(str(math.ceil(_PARTS / least)))
    supports = [round(size * scale) for size in sizes]
    rows = [_figures(line, report, is_loose) for line in report.classes]
    for line, figures, support in zip(report.classes, rows, supports, strict=True):
        if not find_table(figures, None, support):
            is_last = not report.summaries and line is report.classes[-1]
            if is_last and find_table(figures, None, None):
                return Judgement("undecided", f"Line {line.number} may have its support cut off.")
            why = why_no_table(figures, None, None if report.is_weighted else support)
            return Judgement("impossible", f"Line {line.number}, class {quoted(line.name)}: {why}")
    summaries = {line.average: _figures(line, report, is_loose) for line in report.summaries}
    for line in report.summaries:
        if fault := refutation(summaries[line.average], is_mean=line.average != "micro"):
            return Judgement("impossible", f"Line {line.number}: {fault}")
    if mismatch := _wrong_total(report):
        return mismatch
    has_samples = summaries.pop("samples", None)
    averages = [figure for figures in summaries.values() for figure in figures]
    reading = _search(report, list(zip(supports, rows, strict=True)), averages, scale)
    if has_samples and reading.verdict == "consistent":
        return Judgement(
            "undecided", "Every line fits, but the samples average cannot be fully checked."
        )
    return reading


def _wrong_total(report: Report) -> Judgement | None:
    total = sum((line.size for line in report.classes), Fraction(0))
    wrong = [line for line in report.summaries if not is_total(line, total)]
    if not wrong:
        return None
    line, shown = wrong[0], f"{float(total):.15g}"
    fact = f"The supports add up to {shown}, but line {line.number} has {line.support}."
    is_cut = line is report.summaries[-1] and shown.startswith(line.support)
    if line.size < total and not is_cut and not report.is_weighted:
        return Judgement("impossible", fact)
    return Judgement(
        "undecided", f"{fact} Part may be missing, so each line was checked by itself."
    )


def _search(
    report: Report,
    rows: Sequence[tuple[int, list[Condition]]],
    averages: list[Condition],
    scale: int,
) -> Judgement:
    is_matrix = any(line.average == "accuracy" for line in report.summaries)
    every = [*averages, *(figure for _, figures in rows for figure in figures)]
    # Without a nan, it matters whether 0/0 is 1 only if some line has no TP.
    has_no_tp = any(figures[1].window[0] == 0 or not support for support, figures in rows)
    fills = FILLS[2:] if any(each.is_nan for each in every) else FILLS[: 1 + has_no_tp]
    conflicts: dict[Condition | None, None] = {}
    is_complete = True
    for fill in fills:
        tables = [find_table(figures, None, support, [fill]) for support, figures in rows]
        if not all(tables):
            continue
        search = Search([Class(*row, fill) for row in rows], averages, is_matrix)
        try:
            points = search.run([(found[0].tp, found[0].fp) for found in tables if found])
        except OutOfSteps:
            points, is_complete = None, False
        if points:
            return _consistent(report, search, search.counts(points), scale)
        conflicts |= search.conflicts
    return Judgement("impossible", _why(conflicts)) if is_complete else OUT_OF_STEPS


def _why(conflicts: dict[Condition | None, None]) -> str:
    if not conflicts:
        return "Each class is possible, but not with the same value for 0/0."
    needs = [f"give {named(figures)}"] if (figures := list(filter(None, conflicts))) else []
    if None in conflicts:
        needs.append("form a confusion matrix, where one class's miss is another's false positive")
    return f"Each class is possible, but no counts that fit the classes also {' and '.join(needs)}."


def _consistent(
    report: Report, search: Search, counts: list[Counts[Exact]], scale: int
) -> Judgement:
    def shown(amount: Exact) -> Any:
        return float(amount / scale) if report.is_weighted else amount

    witness: dict[str, Any] = {"labels": [line.name for line in report.classes]}
    if search.is_matrix:
        matrix = _matrix(counts)
        witness["matrix"] = [list(map(shown, row)) for row in matrix]
        margins = enumerate(zip(matrix, zip(*matrix, strict=True), strict=True))
        counts = [Counts(r[i], sum(c) - r[i], sum(r) - r[i]) for i, (r, c) in margins]
    checks = [(each, counts) for each in search.averages]
    checks += [(x, [own]) for c, own in zip(search.classes, counts, strict=True) for x in c.figures]
    if not all(figure.is_given_by(labels, search.fill) for figure, labels in checks):
        raise AssertionError(f"the oracle rejects {counts}")
    witness["counts"] = [{"tp": shown(x.tp), "fp": shown(x.fp), "fn": shown(x.fn)} for x in counts]
    has_fill = any(not (x.tp + x.fp and x.tp + x.fn) for x in counts)
    averages = ", ".join(str(line.average) for line in report.summaries) or "none"
    reason = "These counts give each class's figures" + f", if 0/0 is {search.fill}" * has_fill
    return Judgement("consistent", f"{reason}. They also give these averages: {averages}.", witness)


def _matrix(counts: Sequence[Counts[Exact]]) -> list[list[Exact]]:
    """Build a confusion matrix with these counts. [CROSS-MATRIX]

    The errors are laid out on a circle by gold class and by predicted class, and the second layout
    is rotated until no class overlaps itself.
    """
    gold: list[Exact] = [0, *accumulate(each.fn for each in counts)]
    predicted: list[Exact] = [0, *accumulate(each.fp for each in counts)]
    turn = max(end - start for end, start in zip(gold[1:], predicted, strict=False))

    def cell(i: int, j: int) -> Exact:
        return counts[i].tp * (i == j) + sum(
            max(min(gold[i + 1], predicted[j + 1] + by) - max(gold[i], predicted[j] + by), 0)
            for by in (turn, turn - gold[-1])
        )

    return [[cell(i, j) for j in range(len(counts))] for i in range(len(counts))]

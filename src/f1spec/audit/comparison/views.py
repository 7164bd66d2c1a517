"""A comparison as JSON, and as a report for people."""

from collections.abc import Iterator
from fractions import Fraction

from f1spec.audit.comparison.running import ComparisonResult
from f1spec.audit.document import Document, as_json, figure_document, score_document
from f1spec.audit.pages.clauses import cited_clauses
from f1spec.audit.pages.content import fates_of, files_grid, heading, rows_scored
from f1spec.audit.pages.working import bounds, with_bounds
from f1spec.notation import decimal
from f1spec.reference import Score
from f1spec.render import Block, Cell, Code, Facts, Grid, Heading, Kind, Paragraph, render
from f1spec.text import counted

FORMAT, VERSION = "f1spec-comparison", 2  # version 1 is that of the methods before the errata


def comparison_document(result: ComparisonResult) -> Document:
    signature, test = result.signature, result.test
    a, b = result.figures
    later = {"p_of_swaps": test.p_of_swaps, "a_is_worse": result.is_a_worse}
    later["clusters"] = result.clusters
    return {
        "format": FORMAT,
        "version": VERSION if signature.is_corrected else 1,
        "spec_version": signature.spec_version,
        "signature": str(signature),
        "inputs": [each._asdict() for each in result.inputs],
        "metric": result.options.metric,
        "average": a.question.average,
        "labels": list(map(str, result.labels)),
        "a": figure_document(a),
        "b": figure_document(b),
        "difference": score_document(test.difference, test.interval, test.caution),
        "p_value": test.p_value,
        "test": "exact" if test.is_exact else "sampled",
        "significant": result.is_significant,
        **(later if signature.is_corrected else {}),
        "rows": result.rows,
        "disagreements": result.disagreements,
        "moved": [
            {"label": label, "a": score_document(ours), "b": score_document(theirs)}
            for label, (ours, theirs) in result.moved.items()
        ],
        "rare_labels": result.rare,
        "conclusion": _conclusion(result),
        "notes": result.notes,
        "clauses": result.clauses,
    }


def _conclusion(result: ComparisonResult) -> str:
    """The conclusion. `verify` compares it, so new wording needs a new format version."""
    test, sentences = result.test, [_finding(result)]
    if not (result.signature.is_corrected and test.interval):
        return sentences[0]
    holds_zero = test.interval.low <= 0 <= test.interval.high
    if holds_zero == result.is_significant:
        sentences.append(
            f"The interval {'includes' if holds_zero else 'excludes'} 0, so it and the test "
            "disagree: treat the result as borderline."
        )
    if test.caution:
        sentences.append("This result cannot be trusted on these data; see the notes.")
    sentences.append("This compares two sets of predictions, not the methods that made them.")
    return " ".join(sentences)


def _finding(result: ComparisonResult) -> str:
    test, metric = result.test, result.options.metric
    level = f"at the {float(100 - 100 * result.options.confidence):g}% level"
    if not result.is_significant:
        return (
            f"The difference in {metric} is not significant {level} ({_p(result)}), so these rows "
            "do not show which system is better."
        )
    better, worse = "AB" if test.a > test.b else "BA"
    return (
        f"{better} has a higher {metric} than {worse} on these rows, and the difference is "
        f"significant {level} ({_p(result)})."
    )


def _p(result: ComparisonResult) -> str:
    p_value = result.test.p_value
    return "p < 1e-300" if p_value < 1e-300 else f"p = {p_value:.3g}"


def _signed(value: Score) -> str:
    return "+" * (isinstance(value, Fraction) and value > 0) + decimal(value)


def report(result: ComparisonResult, form: str, title: str | None) -> str:
    if form == "json":
        return as_json(comparison_document(result))
    if form in ("text", "fragment"):
        return render([*heading(title, None), *_findings(result)], form)
    blocks = [*heading(title or "Comparison of two systems", None), *_findings(result)]
    blocks += [Heading("Data"), files_grid(result.inputs)]
    blocks += [block for each in result.systems for block in rows_scored(each)]
    return render([*blocks, *cited_clauses(blocks, result.clauses)], form)


def _findings(result: ComparisonResult) -> Iterator[Block]:
    options, test = result.options, result.test
    files = [each.path for each in result.inputs if each.role in ("a", "b")]
    rows: list[list[str | Cell]] = [
        [name, place, with_bounds(each.value, each.interval)]
        for name, place, each in zip(
            "AB", files or options.pred_column, result.figures, strict=True
        )
    ]
    yield Grid(
        {
            "System": Kind.TEXT,
            "File" if files else "Column": Kind.TEXT,
            str(options.metric): Kind.NUMBER,
        },
        rows,
    )
    level = f"{float(100 * options.confidence):g}%"
    how = "exact" if test.is_exact else f"{int(options.draws):,} draws"
    unit = "sequence" if result.systems[0].kept.sequences else "row"
    if test.p_of_swaps not in (None, test.p_value):
        how += f"; raised from {test.p_of_swaps:.3g} to agree with the difference's standard error"
    clusters = f" in {counted(result.clusters, 'cluster')}" if result.clusters else ""
    ours, theirs = (each.question.labels for each in result.figures)
    labels = f"{len(ours):,} for A, and {len(theirs):,} for B"
    difference = f"{_signed(test.difference)}, with a {level} interval of {bounds(test.interval)}"
    yield Facts(
        [
            ("Gold file", result.inputs[0].path),
            ("A - B", difference),
            ("Test", f"{_p(result)}, by paired permutation, two-sided ({how})"),
            ("Disagree on", f"{result.disagreements:,} of {counted(result.rows, unit)}{clusters}"),
            ("Labels", f"{len(ours):,} scored for both" if set(ours) == set(theirs) else labels),
        ]
    )
    yield Paragraph(_conclusion(result))
    if result.moved:
        moved = [[x, decimal(a), decimal(b), _signed(a - b)] for x, (a, b) in result.moved.items()]
        columns = dict.fromkeys(["A", "B", "A - B"], Kind.NUMBER)
        yield Grid({"Label that moved most": Kind.LABEL} | columns, moved)
    yield Paragraph(
        f"The null hypothesis is that both systems have the same {options.metric} on data "
        f"like this. The test assumes that the {result.systems[0].unit}s are independent. It "
        "says nothing about other seeds or other kinds of data."
    )
    for name, each in zip("AB", result.systems, strict=True):
        if fates := fates_of(each):
            yield Paragraph(f"With {name}:{fates}")
    yield from (Paragraph(f"Note: {note}") for note in result.notes)
    yield Code(f"Signature: {result.signature}")

"""What a report says: in brief for the terminal, and in full for a page."""

from collections.abc import Iterator
from fractions import Fraction
from importlib.metadata import version

from f1spec import reference
from f1spec.audit.pages.blocks import (
    Bar,
    Block,
    Chart,
    Code,
    Grid,
    Heading,
    Paragraph,
    amount,
    decimal,
)
from f1spec.audit.pages.verdicts import claim_in_brief, claim_in_full, conventions_chart, summary
from f1spec.audit.pages.working import named, steps
from f1spec.audit.problems import counted, printable
from f1spec.audit.report import Report
from f1spec.audit.scoring import AVERAGE_CLAUSES, FILLS, figure, ratio
from f1spec.spec import clauses

_FATES = {
    "missing_counted_wrong": "without a prediction counted as wrong",
    "missing_dropped": "without a prediction dropped",
    "extra_dropped": "of predictions for unknown ids dropped",
    "duplicates_dropped": "with a repeated id dropped",
    "unlabelled_dropped": "without a gold label dropped",
    "dropped_by_label": "dropped by --drop-rows-of",
}
_PAIRED = {"id": "joined on their ids", "position": "paired by position", "row": "of one file"}
_MOST_BARS = 60


def in_brief(report: Report) -> Iterator[Block]:
    yield Paragraph(_rows(report))
    yield from _labels(report, most=50)
    yield _averages(report, cite=False)
    yield from _undefined(report)
    for claim, judged in zip(report.claims, report.document.get("claims", []), strict=True):
        yield from claim_in_brief(report.scored, claim, judged)
    yield Code(f"Signature: {report.document['signature']}")


def in_full(report: Report) -> Iterator[Block]:
    cited = set(report.document["clauses"])
    for block in _sections(report):
        if isinstance(block, Grid) and block.head[-1] == "Clause":
            cited.update(row[-1] for row in block.rows)
        yield block
    yield Heading("Clauses cited")
    titles = [[each.id, each.title.replace("`", "")] for each in clauses().values()]
    yield Grid(["Clause", "Subject"], "tt", [row for row in titles if row[0] in cited])
    yield Paragraph("The command f1spec spec CLAUSE prints the text of a clause.")


def _sections(report: Report) -> Iterator[Block]:
    document, scored = report.document, report.scored
    judged = list(zip(report.claims, document.get("claims", []), strict=True))
    yield Heading("Audit of reported figures" if judged else "Precision, recall and F", 1)
    yield Paragraph(
        f"Computed exactly by f1spec {version('f1spec')}, to specification "
        f"{document['spec_version']}. Decimals are rounded once, from the exact fractions."
    )
    if judged:
        yield from summary(scored, judged)
    yield Heading("Data")
    files = [[each["role"], each["path"], each["sha256"]] for each in document["inputs"]]
    yield Grid(["Role", "File", "SHA-256"], "tth", files)
    yield Paragraph(_rows(report))
    yield from (Paragraph(f"Note: {note}") for note in document["notes"])
    yield Paragraph("To repeat the run, give this signature to --signature:")
    yield Code(document["signature"])
    for number, (claim, verdict) in enumerate(judged, 1):
        yield Heading(f"Claim {number}: {claim.text}")
        yield from claim_in_full(scored, claim, verdict)
    yield Heading("Averages")
    yield _averages(report, cite=True)
    yield from _undefined(report)
    if not judged:
        yield Heading("Working", 3)
        questions = [scored.question(scored.metrics[-1], each) for each in scored.averages]
        rows = dict.fromkeys(tuple(row) for each in questions for row in steps(scored, each))
        yield Grid(["Step", "Working", "Clause"], "ttt", list(map(list, rows)))
    if all(verdict["verdict"] == "reproduced" for _, verdict in judged):
        yield conventions_chart(scored, next(iter(report.claims), None))
    yield Heading("Labels")
    yield from _labels(report, most=1000)
    yield _label_chart(report)


def _rows(report: Report) -> str:
    rows, scored = report.document["rows"], report.scored
    weight = amount(scored.macro.total)
    if rows["scored"] is None:
        text = f"A confusion matrix whose counts sum to {weight}"
    else:
        text = f"{counted(rows['scored'], 'row')} {_PAIRED[rows['paired_by']]}"
        text += f", of total weight {weight}" * bool(scored.options.weight_column)
    text += f"; {counted(len(scored.macro.labels), 'label')} scored"
    if left_out := len(scored.macro.counts.keys() - set(scored.macro.labels)):
        text += f" and {left_out:,} left out"
    text += ", any number a row" * rows["multilabel"]
    fates = [
        f" {counted(rows[name], 'row')} {fate}." for name, fate in _FATES.items() if rows[name]
    ]
    return f"{text}.{''.join(fates)}"


def _metric_names(report: Report) -> list[str]:
    return [named(report.scored.question(metric, None)) for metric in report.scored.metrics]


def _labels(report: Report, most: int) -> Iterator[Block]:
    scored = report.scored
    questions = [scored.question(metric, None) for metric in scored.metrics]
    rows = []
    for label in scored.macro.labels[:most]:
        counts = scored.macro.of(label)
        amounts = (counts.tp, counts.fp, counts.fn, reference.support(counts))
        ratios = [ratio(question, counts) for question in questions]
        scores = [
            "*" * reference.undefined(each) + decimal(reference.divide(each, scored.macro.fill))
            for each in ratios
        ]
        rows.append([str(label), *map(amount, amounts), *scores])
    head = ["Label", "TP", "FP", "FN", "Support", *_metric_names(report)]
    yield Grid(head, "t".ljust(len(head), "n"), rows)
    if len(scored.macro.labels) > most:
        more = counted(len(scored.macro.labels) - most, "more label")
        yield Paragraph(f"{more} not shown; --format json has them all.")


def _averages(report: Report, cite: bool) -> Grid:
    scored, rows = report.scored, []
    for average in scored.averages:
        name = f"binary ({printable(str(scored.positive), 40)})" if average == "binary" else average
        figures = [decimal(figure(scored.question(metric, average))) for metric in scored.metrics]
        rows.append([name, *figures, *[AVERAGE_CLAUSES[average]] * cite])
    head = ["Average", *_metric_names(report), *["Clause"] * cite]
    return Grid(head, "t" + "n" * len(scored.metrics) + "t" * cite, rows)


def _undefined(report: Report) -> Iterator[Block]:
    if not report.document["undefined"]:
        yield Paragraph("No score was undefined, so --zero-division changes nothing.")
        return
    yield Paragraph(
        f"Undefined scores (0/0, marked *) were taken as {report.scored.options.zero_division}. "
        "Under each --zero-division:"
    )
    names = dict(zip((m.name for m in report.scored.metrics), _metric_names(report), strict=True))
    rows = []
    for each in report.document["undefined"]:
        noun = {"samples": "row", "micro": "pool"}.get(each["average"], "label")
        extent = f"{each['count']:,} {noun}{'s' * (each['count'] != 1)}"
        if noun == "row" and report.scored.options.weight_column:
            extent = f"rows of weight {each['count']:,}"
        values = [
            "nan" if s["value"] is None else decimal(Fraction(s["exact"] or s["value"]))
            for s in each["zero_division"].values()
        ]
        rows.append([f"{each['average']} {names[each['metric']]}", extent, *values])
    yield Grid(["Figure", "Undefined", *FILLS], "ttnnn", rows)


def _label_chart(report: Report) -> Chart:
    scored = report.scored
    labels, metric = scored.macro.labels, scored.metrics[-1]
    title = f"{_metric_names(report)[-1]} of each label"
    if len(labels) > _MOST_BARS:
        title += f": the {_MOST_BARS} with the most support"
        labels = sorted(labels, key=lambda label: -reference.support(scored.macro.of(label)))
    values = {x: figure(scored.question(metric, "binary", str(x))) for x in labels[:_MOST_BARS]}
    return Chart(title, [Bar(str(x), value, decimal(value)) for x, value in values.items()])

"""What a report says: in brief for the terminal, and in full for a page."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import islice

from f1spec.audit.document import as_json, document_of
from f1spec.audit.pages.confusions import confusion_section
from f1spec.audit.pages.reading import how_read
from f1spec.audit.pages.slices import slice_table
from f1spec.audit.pages.verdicts import claim_in_brief, claim_in_full, conventions_chart, summary
from f1spec.audit.pages.working import COLUMNS, amount, cells_of, named, steps, with_bounds
from f1spec.audit.result import HashedFile, Result
from f1spec.audit.scores.counts import Scored
from f1spec.audit.scores.entities import Entities
from f1spec.audit.scores.figures import FILLS, undefined_in
from f1spec.notation import decimal
from f1spec.reading.options import ROLES
from f1spec.render import Bar, Block, Cell, Chart, Code, Grid, Heading, Kind, Paragraph, render
from f1spec.spec import AVERAGE_CLAUSES
from f1spec.text import counted, printable

_FATES = {
    "missing_counted_wrong": "without a prediction counted as wrong",
    "missing_dropped": "without a prediction dropped",
    "extra_dropped": "of predictions for unknown ids dropped",
    "duplicates_dropped": "with a repeated id dropped",
    "unlabelled_dropped": "without a gold label dropped",
    "dropped_by_label": "dropped by --drop-rows-of",
}
_PAIRED = {"id": "joined on their ids", "position": "paired by position", "row": "from one file"}
_MOST_BARS = 30  # so that the chart is printed in one piece


def report(
    result: Result, form: str, *, title: str | None = None, source: str | None = None
) -> str:
    """Render as "text", "json", "markdown" or "html". `source` is where the claims come from."""
    if form == "json":
        return as_json(document_of(result))
    if form in ("text", "fragment"):  # the second is HTML, for a notebook
        return render([*heading(title, source), *_in_brief(result)], form)
    from f1spec.audit.pages.clauses import cited_clauses  # whose Markdown parser is slow to load

    usual = "Audit of reported figures" if result.verdicts else "Precision, recall and F"
    blocks = [*heading((title or "").strip() or usual, source), *_sections(result)]
    return render([*blocks, *cited_clauses(blocks, result.clauses)], form)


def heading(title: str | None, source: str | None) -> Iterator[Block]:
    if title:
        yield Heading(title, 1)
    if source:
        yield Paragraph(f"Source: {source}")


def computed_by(spec_version: str) -> Paragraph:
    return Paragraph(
        f"Computed exactly by f1spec {version('f1spec')}, to specification {spec_version}. "
        "Decimals are rounded once, from the exact fractions."
    )


def files_grid(inputs: Iterable[HashedFile]) -> Grid:
    return Grid({"Role": Kind.TEXT, "File": Kind.TEXT, "SHA-256": Kind.HASH}, list(inputs))


def _in_brief(result: Result) -> Iterator[Block]:
    yield from rows_scored(result.scored)
    yield from _labels(result.scored, most=50)
    yield from _averages(result.scored, cite=False)
    yield from slice_table(result, most=50)
    yield from map(claim_in_brief, result.verdicts)
    yield from _notes(result)
    yield Code(f"Signature: {result.signature}")


def _sections(result: Result) -> Iterator[Block]:
    scored, verdicts = result.scored, result.verdicts
    yield computed_by(result.signature.spec_version)
    if verdicts:
        yield from summary(verdicts)
    yield from _notes(result)
    yield Heading("Data")
    yield files_grid(result.inputs)
    yield from rows_scored(scored)
    yield Paragraph("To repeat the run, pass this signature to --signature:")
    yield Code(str(result.signature))
    for number, verdict in enumerate(verdicts, 1):
        yield Heading(f"Claim {number}: {verdict.claim.text}")
        yield from claim_in_full(verdict, scored.positive)
    yield Heading("Averages")
    yield from _averages(scored, cite=True)
    if result.slices:
        yield Heading("Slices", 3)
        yield from slice_table(result, most=1000)
    if scored.intervals:
        yield _interval_chart(result)
    if not verdicts:
        yield Heading("Working", 3)
        figures = [each[scored.metrics[-1]] for each in scored.averages.values()]
        rows = dict.fromkeys(row for each in figures for row in steps(each, scored.positive))
        yield Grid(COLUMNS, list(rows))
    if result.is_reproduced:  # otherwise each claim that failed has its own chart
        (main, tried), claim = result.headline, verdicts[0].claim if verdicts else None
        name = f"{str(main.question.average).title()} {named(main.question)}"
        name = claim.text.rpartition("=")[0] if claim else name
        yield conventions_chart(name, main.shown, tried, claim)
    yield Heading("Labels")
    yield from _labels(scored, most=1000)
    yield _label_chart(scored)
    yield from confusion_section(scored)


def _notes(result: Result) -> Iterator[Block]:
    return (Paragraph(f"Note: {note}") for note in result.notes)


def rows_scored(scored: Scored) -> Iterator[Block]:
    rows, weight = scored.kept, amount(scored.weight)
    if scored.options.confusion_matrix:
        text = f"A confusion matrix whose counts sum to {weight}"
    else:
        text = counted(scored.kept.frame.height, "token" if rows.sequences else "row")
        text += f" in {counted(rows.sequences, 'sequence')}" if rows.sequences else ""
        text += f" {_PAIRED[rows.account.paired_by]}"
        text += f", of total weight {weight}" * bool(scored.options.weight_column)
    if has_items := scored.options.has_items:
        frame, nothing = scored.rows.frame, len(scored.rows.truth) - 1
        gold, predicted = ((frame[role] != nothing).sum() for role in ROLES)
        text += f", with {gold:,} gold and {predicted:,} predicted items"
    noun = "entity type" if scored.options.spans else "label"
    text += f"; {counted(len(scored.macro.labels), noun)} scored"
    text += " by token" * bool(rows.sequences and not scored.entities)
    text += f" and {len(scored.left_out):,} left out" * bool(scored.left_out)
    text += ", any number per row" * scored.rows.multilabel
    yield Paragraph(f"{text}.{fates_of(scored)}")
    if scored.entities and not has_items:
        yield Paragraph(_entities(scored.entities))
    if rows.reading:
        yield how_read(rows.reading)


def fates_of(scored: Scored) -> str:
    """A sentence, after a space, for each reason why rows were dropped or counted as wrong."""
    text = ""
    for name, count in scored.fates.items():
        noun = "token" if name == "dropped_by_label" else "sequence"
        noun = noun if scored.kept.sequences else "row"
        text += f" {counted(count, noun)} {_FATES[name]}." * bool(count)
    return text


def _entities(found: Entities) -> str:
    text = f"Entities were read under the scheme {found.scheme}."
    if found.ill_formed is None:
        return (
            f"{text} The tags mix the prefixes of two schemes, so none is reported as ill-formed."
        )
    gold, predicted = found.ill_formed.values()
    text += f" Ill-formed under {found.strict_scheme}: {gold:,} gold and {predicted:,} predicted"
    fate = "counted" if found.scheme == "lenient" else "not counted as written"
    return f"{text}, which were {fate}." if gold or predicted else f"{text}."


def metric_columns(scored: Scored) -> list[tuple[str, Kind]]:
    return [(named(each.question), Kind.NUMBER) for each in scored.averages["macro"].values()]


def _labels(scored: Scored, most: int) -> Iterator[Block]:
    rows: list[list[str | Cell]] = []
    for label, each in islice(scored.labels.items(), most):
        scores = [
            with_bounds(score, each.intervals.get(name), is_starred=name in each.undefined)
            for name, score in each.scores.items()
        ]
        rows.append([label, *map(amount, each.amounts.values()), *scores])
    counts = [(name, Kind.NUMBER) for name in ("TP", "FP", "FN", "Support")]
    yield Grid([("Label", Kind.LABEL), *counts, *metric_columns(scored)], rows)
    if len(scored.labels) > most:
        more = counted(len(scored.labels) - most, "more label")
        yield Paragraph(f"{more} not shown; --format json has them all.")


def _averages(scored: Scored, cite: bool) -> Iterator[Block]:
    rows: list[list[str | Cell]] = []
    for average, figures in scored.averages.items():
        name = f"binary ({printable(str(scored.positive), 40)})" if average == "binary" else average
        rows.append([name, *cells_of(figures.values()), *[AVERAGE_CLAUSES[average]] * cite])
    columns = [("Average", Kind.TEXT), *metric_columns(scored)]
    yield Grid(columns + [("Clause", Kind.CLAUSE)] * cite, rows)
    yield from _undefined(scored)


def _undefined(scored: Scored) -> Iterator[Block]:
    options, rows = scored.options, []
    if not (undefined := undefined_in(scored.averages, scored.labels)):
        yield Paragraph("No score was undefined (0/0), so --zero-division changes nothing.")
        return
    yield Paragraph(
        f"Undefined scores (0/0, marked *) were counted as {options.zero_division}. The "
        "affected averages for each value of --zero-division:"
    )
    for each in undefined:
        noun = {"samples": "row", "micro": "pool"}.get(each.average, "label")
        is_weight = noun == "row" and options.weight_column
        extent = (
            f"rows of weight {amount(each.count)}" if is_weight else counted(int(each.count), noun)
        )
        name = named(scored.averages[each.average][each.metric].question)
        rows.append([f"{each.average} {name}", extent, *map(decimal, each.values.values())])
    columns = {"Figure": Kind.TEXT, "Undefined": Kind.TEXT}
    yield Grid(columns | dict.fromkeys(FILLS, Kind.NUMBER), rows)


def _label_chart(scored: Scored) -> Chart:
    labels, metric = list(scored.labels.items()), scored.metrics[-1]
    title = f"{metric_columns(scored)[-1][0]} of each label"
    if len(labels) > _MOST_BARS:
        title += f": the {_MOST_BARS} with the most support"
        labels.sort(key=lambda pair: -pair[1].amounts["support"])
    bars = [
        Bar(label, x.scores[metric], decimal(x.scores[metric]), interval=x.intervals.get(metric))
        for label, x in labels[:_MOST_BARS]
    ]
    return Chart(title + ", with its interval" * bool(scored.intervals), bars)


def _interval_chart(result: Result) -> Chart:
    metric, scored = result.scored.metrics[-1], result.scored
    main = scored.main_average
    figures = {str(average): each[metric] for average, each in scored.averages.items()}
    slices = islice(result.slices.items(), _MOST_BARS - len(figures))
    figures |= {f"{main}, {scored.options.by} {v}": x.averages[main][metric] for v, x in slices}
    bars = [
        Bar(name, x.shown, decimal(x.shown), interval=x.interval) for name, x in figures.items()
    ]
    return Chart(f"{metric_columns(scored)[-1][0]}, with its interval", bars)

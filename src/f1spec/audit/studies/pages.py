"""What a study's report says: in brief for the terminal, and in full for a page."""

from collections.abc import Iterator

from f1spec.audit.claims.caveats import caveats
from f1spec.audit.document import as_json
from f1spec.audit.pages.clauses import cited_clauses
from f1spec.audit.pages.content import computed_by, files_grid, heading, metric_columns, rows_scored
from f1spec.audit.pages.verdicts import (
    SUMMARY,
    claim_in_brief,
    claim_in_full,
    score_line,
    summary_row,
)
from f1spec.audit.pages.working import cells_of
from f1spec.audit.studies.document import study_document
from f1spec.audit.studies.running import RunResult, StudyResult
from f1spec.reference import SPEC_VERSION
from f1spec.render import Banner, Block, Cell, Code, Grid, Heading, Kind, Mark, Paragraph, render
from f1spec.text import counted, listed, printable


def report(result: StudyResult, form: str) -> str:
    """Render a study as "text", "json", "markdown" or "html"."""
    if form == "json":
        return as_json(study_document(result))
    if form in ("text", "fragment"):
        return render(_in_brief(result), form)
    blocks = list(_in_full(result))
    cited = [clause for each in result.runs for one in each.results for clause in one.clauses]
    return render([*blocks, *cited_clauses(blocks, cited)], form)


def notes_of(result: StudyResult) -> list[str]:
    """Each note once, after the names of the runs that have it."""
    names: dict[str, list[str]] = {}
    for each in result.runs:
        for note in each.notes:
            names.setdefault(note, []).append(each.run.name)
    return [f"({_runs_named(runs, result)}) {note}" for note, runs in names.items()]


def _runs_named(names: list[str], result: StudyResult) -> str:
    if len(names) == len(result.runs) > 1:
        return "every run"
    return listed(names, len(names), printable)


def _in_brief(result: StudyResult) -> Iterator[Block]:
    yield from heading(result.study.title, result.study.source)
    yield _verdicts(result)
    signatures: dict[str, list[str]] = {}
    for each in result.runs:
        missed = [x for x in each.verdicts if not x.is_reproduced or caveats(x)]
        if missed or (each.results and not each.verdicts):
            yield Heading(f"Run {each.run.name}:")
            yield from map(claim_in_brief, missed) if missed else [_averages(each)]
        for one in each.results[:1]:
            signatures.setdefault(str(one.signature), []).append(each.run.name)
    yield from (Paragraph(f"Note: {note}") for note in notes_of(result))
    for text, names in signatures.items():
        yield Code(f"Signature of {_runs_named(names, result)}: {text}")
    yield _outcome(result)


def _in_full(result: StudyResult) -> Iterator[Block]:
    yield from heading(result.study.title or "Audit of a study", result.study.source)
    yield computed_by(SPEC_VERSION)
    yield _outcome(result)
    yield _verdicts(result)
    for each in result.runs:
        yield from _run_in_full(each)


def _outcome(result: StudyResult) -> Banner:
    claims = sum(len(each.run.claims) for each in result.runs)
    text = score_line(result.verdicts, claims) if claims else "No claims"
    text += f", in {counted(len(result.runs), 'run')}."
    text += f" {counted(len(result.failed), 'run')} could not be judged." * bool(result.failed)
    return Banner(text, Mark.GOOD if result.is_reproduced else Mark.BAD)


def _verdicts(result: StudyResult) -> Grid:
    """The table of a single audit, with a column for the run."""
    rows: list[list[str | Cell]] = []
    for each in result.runs:
        rows += [[each.run.name, *summary_row(verdict)] for verdict in each.verdicts]
        if not each.verdicts:
            outcome = Cell("could not run", Mark.BAD) if each.error else Cell("no claims")
            claims = listed(each.run.claims, 2, str)
            rows.append([each.run.name, claims, "", outcome, each.error or ""])
    return Grid({"Run": Kind.LABEL} | SUMMARY, rows)


def _averages(each: RunResult) -> Grid:
    rows: list[list[str | Cell]] = [
        [files[-1].as_posix(), average, *cells_of(figures.values())]
        for files, result in zip(each.run.files, each.results, strict=True)
        for average, figures in result.scored.averages.items()
    ]
    metrics = metric_columns(each.results[0].scored)
    return Grid([("File", Kind.TEXT), ("Average", Kind.TEXT), *metrics], rows)


def _run_in_full(each: RunResult) -> Iterator[Block]:
    yield Heading(f"Run: {each.run.name}")
    if each.error is not None:
        yield Paragraph(f"It could not run: {each.error}")
        yield from (Paragraph(f"Not judged: {claim}") for claim in each.run.claims)
        return
    yield from (Paragraph(f"Note: {note}") for note in each.notes)
    yield files_grid(dict.fromkeys(file for result in each.results for file in result.inputs))
    for result in each.results:
        yield from rows_scored(result.scored)
    yield Code(f"Signature: {each.results[0].signature}")
    yield _averages(each)
    for verdict in each.verdicts:
        yield Heading(f"{each.run.name}: {verdict.claim.text}", 3)
        for block in claim_in_full(verdict, each.results[0].scored.positive):
            yield Heading(block.text, block.level + 1) if isinstance(block, Heading) else block

"""The table of scores for each slice."""

from collections.abc import Iterator

from f1spec.audit.pages.working import amount, cells_of, named
from f1spec.audit.result import Result
from f1spec.audit.scores.figures import Averages
from f1spec.audit.scores.slices import means_over
from f1spec.render import Block, Cell, Grid, Kind, Paragraph
from f1spec.text import counted, quoted


def slice_table(result: Result, most: int) -> Iterator[Block]:
    """The table of slices, or nothing if there are none."""
    scored, slices = result.scored, result.slices
    if not slices:
        return

    def scores(averages: Averages) -> list[Cell]:
        shown = [averages[average][scored.metrics[-1]] for average in averages]
        main = averages[scored.main_average]
        return cells_of([main["precision"], main["recall"], *shown])

    rows: list[list[str | Cell]] = [
        [value, str(x.kept.frame.height), amount(x.support), *scores(x.averages)]
        for value, x in list(slices.items())[:most]
    ]
    whole = str(scored.kept.frame.height), amount(sum(each.support for each in slices.values()))
    rows.append(["(pooled)", *whole, *scores(scored.averages)])
    rows.append([f"(mean of {len(slices):,})", "", "", *scores(means_over(slices))])
    name = named(scored.averages["macro"][scored.metrics[-1]].question)
    main = scored.main_average
    titles = ["Tokens" if scored.kept.sequences else "Rows", "Support", f"{main} P", f"{main} R"]
    titles += [f"{average} {name}" for average in scored.averages]
    yield Paragraph(f"By {quoted(str(scored.options.by))}:")
    yield Grid([("Slice", Kind.LABEL), *((title, Kind.NUMBER) for title in titles)], rows)
    if len(slices) > most:
        more = counted(len(slices) - most, "more slice")
        yield Paragraph(f"{more} not shown; --format json has them all.")

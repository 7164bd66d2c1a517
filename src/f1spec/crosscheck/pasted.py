"""The classification reports in a text, such as a log."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple

from f1spec.reading.problems import MAX_CLASSES, Problem
from f1spec.reported.claim import Claim, read_claim
from f1spec.text import quoted

MAX_REPORTS = 1_000
_LONGEST_LINE = 2_000  # a longer line cannot be part of a report
_METRICS = ("precision", "recall", "f1")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_HEADER = re.compile(r"precision(\W+)recall\W+f1?(?:[-_ ]?(?:score|measure))?\W+support\W*$", re.I)
_SCORE = r"((?:[0-9]{1,3}[.,][0-9]{1,20}|0|1|100)%?|nan)"  # tables often print 1.0 as 1
_SUPPORT = r"([0-9]{1,15}(?:[.,][0-9]{1,25})?(?:e[-+][0-9]{2})?|[0-9]{1,3}(?:,[0-9]{3}){1,4})"
_ROW = re.compile(rf"(.*?) ?(?<!\S){_SCORE} {_SCORE} {_SCORE} {_SUPPORT}", re.I)
_ACCURACY = re.compile(rf"(.*?\baccuracy)(?: -| nan)* {_SCORE} {_SUPPORT}", re.I)
_AVERAGE = re.compile(
    r"\b(?:(micro|macro|weighted|samples)[-_ ]av(?:g|erage)|avg ?/ ?total)$", re.I
)


class Line(NamedTuple):
    number: int
    name: str
    average: str | None  # or "accuracy"; None for a class
    scores: Sequence[str]
    support: str  # empty if the line has none

    @property
    def size(self) -> Fraction:
        return Fraction(self.support or 0)

    def claims(self) -> list[Claim]:
        metrics = ["accuracy"] if self.average == "accuracy" else _METRICS
        head = "" if self.average in (None, "accuracy") else f"{self.average}-"
        pairs = zip(metrics, self.scores, strict=True)
        try:
            return [read_claim(f"{head}{name}={x}", f"The score {quoted(x)}") for name, x in pairs]
        except Problem as error:
            raise error.at(f"line {self.number}") from None


class Report(NamedTuple):
    number: int  # of the header's line
    classes: Sequence[Line]
    summaries: Sequence[Line]

    @property
    def is_weighted(self) -> bool:
        return not all(each.support.isdigit() for each in self.classes)


def is_total(line: Line, total: Fraction) -> bool:
    """Whether a line's support equals this sum, allowing for float error in added weights."""
    error = 0 if line.support.isdigit() else total / 10**6
    return not line.support or abs(line.size - total) <= error


def read_reports(text: str, where: str) -> list[Report]:
    found: dict[int, list[Line]] = {}
    separators = ""
    for number, line in enumerate(_COLOUR.sub("", text).splitlines(), 1):
        # A report that was shown as a string, or logged as JSON, has \n for each line's end.
        for part in line.split("\\n"):
            if len(part) > _LONGEST_LINE:
                continue
            if header := _HEADER.search(part):
                if number in found:
                    raise Problem(
                        "There are two reports on one line.",
                        "Put each report on its own line.",
                        f"{where}, line {number}",
                    )
                lines = found[number] = []
                separators = r"""[\s|;&*"'\\│┃""" + "," * ("," in header[1]) + "]+"
            elif found and (row := _line(number, re.sub(separators, " ", part).strip())):
                lines.append(row)
    if not found:
        raise Problem(
            "No line ends in 'precision recall f1-score support'.",
            "Pass the report as it is printed, including that header. JSON is not supported.",
            where,
        )
    if len(found) > MAX_REPORTS:
        raise Problem(
            f"There are over {MAX_REPORTS:,} reports, which is the limit.", "Split the file.", where
        )
    try:
        reports = [_report(number, lines) for number, lines in found.items()]
    except Problem as error:
        raise error.at(where) from None
    if not any(each.classes for each in reports):
        raise Problem(
            "The report has no class below its header.",
            "Include the lines of the classes, such as 'cat 0.80 0.67 0.73 6'.",
            where,
        )
    if any(len(each.classes) > MAX_CLASSES for each in reports):
        raise Problem(
            f"A report has over {MAX_CLASSES:,} classes, which is the limit.", place=where
        )
    return reports


def _line(number: int, text: str) -> Line | None:
    if found := _ACCURACY.fullmatch(text):
        return Line(number, found[1], "accuracy", [found[2]], _plain(found[3], found[2]))
    if not (found := _ROW.fullmatch(text)):
        return None
    name, *scores, support = found.groups()
    named = _AVERAGE.search(name)
    average = (named[1] or "weighted").lower() if named else None
    return Line(number, name, average, scores, _plain(support, scores))


def _plain(support: str, scores: Sequence[str]) -> str:
    """Normalise a support. A comma separates thousands, unless the scores use decimal commas."""
    is_decimal = "," in "".join(scores) and support.count(",") == 1
    return support.replace(",", "." if is_decimal else "")


def _report(number: int, lines: list[Line]) -> Report:
    """Split the lines into classes and averages by support, as a class may be named like either."""
    lines = [*map(_as_in_frame, lines, lines[1:]), *lines[-1:]]
    before = [Fraction(0), *accumulate(each.size for each in lines)]
    named = [i for i, each in enumerate(lines) if each.average]
    totals = [i for i in named if i and lines[i].support and is_total(lines[i], before[i])]
    end = totals[-1] if totals else min(named, default=len(lines))
    if len(named) == len(lines) == len({each.average for each in lines}):
        end = 0  # only the averages were pasted
    if end and not lines[end - 1].support:
        end -= 1
    summaries: dict[str | None, Line] = {}
    for line in takewhile(lambda x: x.average and x.average not in summaries, lines[end:]):
        summaries[line.average] = line
    classes = [each._replace(average=None) for each in lines[:end] if len(each.scores) == 3]
    if not totals:  # a line after a gap may be the log's own
        steps = [b.number - a.number for a, b in pairwise(classes)]
        usual = min(steps, default=1)
        classes = classes[: 1 + len(list(takewhile(usual.__eq__, steps)))]
    # Any text before the name of an average is a log's prefix, and the classes have it too.
    last = next(reversed(summaries.values()), None)
    prefix = len(re.sub("(?i)accuracy$", "", _AVERAGE.sub("", last.name)).split()) if last else 0
    classes = [x._replace(name=" ".join(x.name.split()[prefix:]) or x.name) for x in classes]
    return _in_one_unit(Report(number, classes, list(summaries.values())))


def _as_in_frame(line: Line, following: Line) -> Line:
    """Recognise a data frame's accuracy line, which repeats the accuracy in every column."""
    is_repeated = line.name.lower().endswith("accuracy") and line.scores == [line.scores[0]] * 3
    if is_repeated and following.average in ("macro", "weighted"):
        return line._replace(average="accuracy", scores=line.scores[:1], support="")
    return line


def _in_one_unit(report: Report) -> Report:
    """Read 0.50 as a percentage among percentages, and reject 1.20 among fractions."""
    lines = [*report.classes, *report.summaries]
    claims = [(line, claim) for line in lines for claim in line.claims() if claim.printed.units]
    large = [(line.number, claim.text) for line, claim in claims if claim.is_percent]
    if not large:
        return report
    if 2 * len(large) < len(claims):
        number, text = large[0]
        raise Problem(
            f"{text} is a percentage, but the other scores are fractions.",
            "Check it for a typo.",
            f"line {number}",
        )
    lines = [
        line._replace(scores=[re.sub("(?<=[0-9])$", "%", x) for x in line.scores]) for line in lines
    ]
    return Report(report.number, lines[: len(report.classes)], lines[len(report.classes) :])

"""The function behind `f1spec.crosscheck` and the command."""

import json
import os
import sys
from contextlib import nullcontext
from numbers import Integral
from typing import SupportsIndex

from f1spec.crosscheck.listed import judge_figures
from f1spec.crosscheck.pasted import read_reports
from f1spec.crosscheck.report import judge_report
from f1spec.crosscheck.result import Crosscheck
from f1spec.crosscheck.verdict import is_impossible
from f1spec.reading.problems import Problem
from f1spec.reported.given import Claims, claims_from
from f1spec.text import printable

MAX_ROWS = 10**18
MAX_BYTES = 20_000_000
_VERDICTS = ("impossible", "undecided", "consistent")  # from the worst


def crosscheck(
    figures: Claims | None = None,
    *more: Claims,
    rows: SupportsIndex | None = None,
    positives: SupportsIndex | None = None,
    report: str | os.PathLike[str] | None = None,
) -> Crosscheck:
    """Check whether reported figures can all be true, like `f1spec crosscheck`.

    Args:
        figures, *more: Figures exactly as printed, such as "f1=0.780". Each argument is a string, a
            list of strings, or a mapping such as {"f1": "0.780"}.
        rows: The number of rows in the test set, if known.
        positives: The number of rows whose gold label is positive, if known.
        report: A classification report from scikit-learn or seqeval, as a path or as text. Pass it
            instead of the other arguments.

    Returns a `Crosscheck`, which is false if the figures are impossible. Raises `ValueError` on bad
    input.
    """
    given = [each for each in (figures, *more) if each is not None]
    if report is not None:
        if given or rows is not None or positives is not None:
            raise Problem(
                "A report has its own figures, rows and positives.", "Pass the report by itself."
            )
        reports = {each.number: judge_report(each) for each in read_reports(*_text_of(report))}
        worst = min(
            reports.values(),
            key=lambda x: (not is_impossible(x), _VERDICTS.index(x["one-table"].verdict)),
        )
        return Crosscheck(worst, reports)
    if not given:
        raise Problem(
            "There are no figures to check.",
            "Pass figures, such as precision=0.80 recall=0.67 f1=0.73, or a report with --report.",
        )
    n, p = _whole("rows", rows, 1), _whole("positives", positives, 0)
    if n is not None and p is not None and p > n:
        raise Problem(f"positives is {p:,}, which is more than the {n:,} rows.")
    texts = [text for each in given for text in claims_from(each, "figures")]
    return Crosscheck(judge_figures(texts, n, p), {})


def _whole(name: str, value: object, least: int) -> int | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise Problem(f"{name} is {value!r:.60}.", "Pass a whole number.")
    if not least <= int(value) <= MAX_ROWS:
        raise Problem(f"{name} must be between {least} and 10^18.")
    return int(value)


def _text_of(report: object) -> tuple[str, str]:
    """The report's text, and its name for error messages."""
    if isinstance(report, str) and ("\n" in report or "f1-score " in report):
        return report, "the report"
    if not isinstance(report, str | os.PathLike):
        raise Problem(f"report is {report!r:.60}.", "Pass a path, or the report as text.")
    path = os.fspath(report)
    where = "standard input" if path == "-" else printable(path, 200)
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Problem(f"Cannot read the report: {error.strerror}.", place=where) from None
    if len(content) > MAX_BYTES:
        raise Problem(
            f"The input is over the limit of {MAX_BYTES:,} bytes.",
            "Copy just the report into a smaller file.",
            where,
        )
    return content.decode(json.detect_encoding(content), errors="replace"), where

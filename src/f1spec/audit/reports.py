"""What `score`, `audit`, `compare`, `study` and `verify` return. This does not load Polars."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from f1spec.reference import Score
from f1spec.render.printable import Printable
from f1spec.text import counted, printable

if TYPE_CHECKING:
    from f1spec.audit.comparison import running
    from f1spec.audit.result import Result
    from f1spec.audit.scores.figures import Averages
    from f1spec.audit.studies.running import StudyResult

_MOST_SHOWN = 40


class Report(Printable):
    """The result of `score` or `audit`. It is true unless a claim fails.

    Print it to see the report, or use `render` and `to_dict`. The scores are in `averages`,
    `labels` and `slices`.

    Attributes:
        claims: Whether each claim holds, keyed by its text.
        is_reproduced: Whether every claim holds.
        notes: The report's notes and warnings.
        signature: The options as one line. Pass it as `signature` to repeat the run.
    """

    def __init__(self, result: "Result", title: str | None, source: str | None) -> None:
        self._result, self._title, self._source = result, title, source
        self.claims = {verdict.claim.text: verdict.is_reproduced for verdict in result.verdicts}
        self.is_reproduced = result.is_reproduced
        self.notes, self.signature = list(result.notes), str(result.signature)

    @property
    def averages(self) -> dict[str, dict[str, Score]]:
        """The scores by average and metric, as in `averages["macro"]["f1"]`: `Fraction` or nan."""
        return _values(self._result.scored.averages)

    @property
    def slices(self) -> dict[str, dict[str, dict[str, Score]]]:
        """The averages for each value of the column `by`."""
        return {value: _values(each.averages) for value, each in self._result.slices.items()}

    @property
    def labels(self) -> dict[str, Mapping[str, Score]]:
        """Each label's tp, fp, fn, support and scores, keyed by the label as a string."""
        return {name: {**x.amounts, **x.scores} for name, x in self._result.scored.labels.items()}

    def _written(self, form: str) -> str:
        from f1spec.audit.pages import content

        return content.report(self._result, form, title=self._title, source=self._source)

    def __bool__(self) -> bool:
        return self.is_reproduced


class Comparison(Printable):
    """The result of `compare`. It is false only if `fail_if_worse` is set and A is worse.

    Print it to see the report, or use `render` and `to_dict`.

    Attributes:
        a, b: The exact score of each system, as a `Fraction`.
        difference: `a - b`.
        interval: The confidence interval of the difference, as (low, high).
        p_value: The two-sided p-value of the paired test.
        is_significant: Whether `p_value` is at most 1 - `level`, which is 0.05 by default.
        is_a_worse: Whether A is significantly worse than B.
        notes: The report's notes and warnings.
        signature: The options as one line. Pass it as `signature` to repeat the run.
    """

    def __init__(
        self, result: "running.ComparisonResult", title: str | None, fail_if_worse: bool = False
    ) -> None:
        self._result, self._title = result, title
        self.is_a_worse, self._fails = result.is_a_worse, fail_if_worse and result.is_a_worse
        self.a, self.b = result.test.a, result.test.b
        self.difference = result.test.difference
        self.interval: tuple[float, float] | None = result.test.interval
        self.p_value, self.is_significant = result.test.p_value, result.is_significant
        self.notes, self.signature = list(result.notes), str(result.signature)

    def _written(self, form: str) -> str:
        from f1spec.audit.comparison import views

        return views.report(self._result, form, self._title)

    def __bool__(self) -> bool:
        return not self._fails


class StudyReport(Printable):
    """The result of `study`. It is false if a claim fails or a run could not be read.

    Print it to see the report, or use `render` and `to_dict`.

    Attributes:
        claims: Whether each claim holds, as `claims[run name][claim text]`.
        errors: A one-line message for each run that could not be read, keyed by its name.
        is_reproduced: Whether every run was read and every claim holds.
        notes: The notes and warnings of all runs.
    """

    def __init__(self, result: "StudyResult") -> None:
        from f1spec.audit.studies.pages import notes_of

        self._result, self.notes = result, notes_of(result)
        self.is_reproduced = result.is_reproduced
        self.errors = {each.run.name: str(each.error) for each in result.failed}
        self.claims = {
            each.run.name: {x.claim.text: x.is_reproduced for x in each.verdicts}
            for each in result.runs
        }

    def _written(self, form: str) -> str:
        from f1spec.audit.studies import pages

        return pages.report(self._result, form)

    def __bool__(self) -> bool:
        return self.is_reproduced


def _values(averages: "Averages") -> dict[str, dict[str, Score]]:
    return {
        average: {metric: figure.value for metric, figure in figures.items()}
        for average, figures in averages.items()
    }


@dataclass(frozen=True, repr=False)
class Verification:
    """The result of `verify`. It is true if the record matches its files.

    Attributes:
        record: The path of the record.
        differences: A line for each file hash or value that differs.
        is_verified: Whether there are no differences.
    """

    record: Path
    differences: list[str]
    _verdicts: list[str]

    @property
    def is_verified(self) -> bool:
        return not self.differences

    def __bool__(self) -> bool:
        return self.is_verified

    def __repr__(self) -> str:
        if self.is_verified:
            outcome = "verified: the file hashes match, and every value was reproduced"
            lines = self._verdicts
        else:
            outcome = f"NOT VERIFIED: {counted(len(self.differences), 'difference')}"
            lines = [printable(each, 3000) for each in self.differences[:_MOST_SHOWN]]
            if (more := len(self.differences) - _MOST_SHOWN) > 0:
                lines.append(f"and {more:,} more")
        return "\n  ".join([f"{printable(str(self.record))} is {outcome}.", *lines])

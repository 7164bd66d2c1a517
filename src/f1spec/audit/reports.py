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
    """Exact scores, and the verdicts on any claims. It is false if one is not reproduced."""

    def __init__(self, result: "Result", title: str | None, source: str | None) -> None:
        self._result, self._title, self._source = result, title, source
        self.claims = {verdict.claim.text: verdict.is_reproduced for verdict in result.verdicts}
        self.is_reproduced = result.is_reproduced
        self.notes, self.signature = list(result.notes), str(result.signature)

    @property
    def averages(self) -> dict[str, dict[str, Score]]:
        """Such as `averages["macro"]["f1"]`: a `Fraction`, or nan."""
        return _values(self._result.scored.averages)

    @property
    def slices(self) -> dict[str, dict[str, dict[str, Score]]]:
        """The averages for each value of the column `by`."""
        return {value: _values(each.averages) for value, each in self._result.slices.items()}

    @property
    def labels(self) -> dict[str, Mapping[str, Score]]:
        """Each label's tp, fp, fn, support and scores, by the label as text."""
        return {name: {**x.amounts, **x.scores} for name, x in self._result.scored.labels.items()}

    def _written(self, form: str) -> str:
        from f1spec.audit.pages import content

        return content.report(self._result, form, title=self._title, source=self._source)

    def __bool__(self) -> bool:
        return self.is_reproduced


class Comparison(Printable):
    """Two systems' exact figures, and whether they differ by more than chance.

    It is false only under `fail_if_worse`, if A is significantly worse than B.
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
    """A study's verdicts. It is false if a claim is not reproduced, or a run could not be read."""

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
    """How a record differs from what its files give. It is true if it does not."""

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

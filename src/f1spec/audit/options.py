"""Every option that can change a figure: what to score, and how to read the files."""

from dataclasses import dataclass, fields
from fractions import Fraction

from f1spec.reading.cells import form_of, number_of
from f1spec.reading.options import ReadingOptions, many, one
from f1spec.reading.problems import Problem
from f1spec.text import quoted


@dataclass(frozen=True)
class _ScoringOptions:
    labels: tuple[str, ...] = many(
        "LABEL...", "Score only these labels, in this order, as in --labels cat dog."
    )
    exclude_label: tuple[str, ...] = many(
        "LABEL", "Leave this label out of the averages, but keep its rows."
    )
    drop_rows_of: tuple[str, ...] = many("LABEL", "Drop the rows that have this gold label.")
    pos_label: str | None = one("LABEL", "The positive label of binary data (default: 1).")
    zero_division: str = one(
        "0|1|nan", "The score to use for 0/0, as when a label is never predicted.", default="0"
    )
    beta: str = one("NUMBER", "Also report F-beta with this beta, such as 2 for F2.", default="1")
    interval: str | None = one(
        "wilson|delta", "Add a confidence interval to each score. wilson is recommended."
    )
    level: str = one("NUMBER", "The confidence level of intervals and tests.", default="0.95")


@dataclass(frozen=True)
class AuditOptions(ReadingOptions, _ScoringOptions):
    """The bases are in this order so that the scoring options come first in a signature."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not Fraction(1, 2) <= self.confidence <= Fraction(999_999, 1_000_000):
            raise Problem(
                f"--level is {quoted(self.level)}, which is not a valid confidence level.",
                "Pass a number from 0.5 to 0.999999.",
            )
        if self.interval and self.weight_column:
            raise Problem(
                "Intervals are not available for weighted rows. [INTERVAL-SCOPE]",
                "Remove --interval or --weight-column.",
            )

    @property
    def confidence(self) -> Fraction:
        """The level, which may be given as 0.95, 95 or 95%."""
        number = number_of(self.level.removesuffix("%")) or Fraction(0)
        return number / 100 if number >= 50 or self.level.endswith("%") else number

    def deals_with(self, label: str) -> bool:
        named = [*self.exclude_label, *self.drop_rows_of, self.pos_label or ""]
        return bool(self.labels) or form_of(label) in map(form_of, named)


OPTIONS = {option.name: option for option in fields(AuditOptions)}

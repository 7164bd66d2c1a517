"""Every option that can change a figure: what to score, and how to read the files."""

from dataclasses import dataclass

from f1spec.reading.cells import form_of
from f1spec.reading.options import ReadingOptions, many, one


@dataclass(frozen=True)
class _ScoringOptions:
    labels: tuple[str, ...] = many("LABEL...", "Score these labels, in this order.")
    exclude_label: tuple[str, ...] = many("LABEL", "Leave this label out, and keep its rows.")
    drop_rows_of: tuple[str, ...] = many("LABEL", "Drop the rows whose gold label this is.")
    pos_label: str | None = one("LABEL", "The positive label of binary data (default: 1).")
    zero_division: str = one("0|1|nan", "The value of 0/0.", default="0")
    beta: str = one("NUMBER", "Also give F-beta for this beta.", default="1")


@dataclass(frozen=True)
class AuditOptions(ReadingOptions, _ScoringOptions):
    """The bases are in this order so that the scoring options come first in a signature."""

    def deals_with(self, label: str) -> bool:
        named = [*self.exclude_label, *self.drop_rows_of, self.pos_label or ""]
        return bool(self.labels) or form_of(label) in map(form_of, named)

"""The options of a comparison: the scoring options, plus the metric, draws and seed."""

import re
from dataclasses import dataclass
from pathlib import Path

from f1spec.audit.options import AuditOptions
from f1spec.reading.options import key, one
from f1spec.reading.problems import Problem
from f1spec.reported.claim import Claim, read_claim
from f1spec.text import quoted

DRAWING = Path("\0")  # passed to the progress callback instead of a file, to report draws
_NOT_FOR_COMPARING = ("by", "fold_column", "batch_size", "confusion_matrix")


@dataclass(frozen=True)
class CompareOptions(AuditOptions):
    metric: str | None = one("NAME", "The metric to compare, such as macro-f1.")
    draws: str = one("NUMBER", "The number of random permutations.", default="10000")
    seed: str = one("NUMBER", "The random seed for the permutations.", default="0")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.metric is None:
            raise Problem(
                "There is no metric to compare.", "Pass --metric, such as --metric macro-f1."
            )
        for name, least, most in (("draws", 100, 10_000_000), ("seed", 0, 2**32 - 1)):
            text = getattr(self, name)
            if not (re.fullmatch("[0-9]{1,10}", text) and least <= int(text) <= most):
                raise Problem(f"--{name} must be a whole number from {least} to {most:,}.")
        if self.weight_column:
            raise Problem(
                "Weighted rows cannot be compared. [COMPARE-TEST]", "Remove --weight-column."
            )
        for name in (name for name in _NOT_FOR_COMPARING if getattr(self, name)):
            raise Problem(f"--{key(name)} does not apply to a comparison.", "Leave it out.")
        if self.asked.is_mean or self.asked.slice is not None or self.asked.name.of_absence:
            raise Problem(
                f"--metric is {quoted(self.metric)}, but means, slices, specificity, NPV and FPR "
                "cannot be compared.",
                "With two classes, use the recall, precision or FNR of the negative class for "
                "those three, as in recall[LABEL].",
            )

    @property
    def asked(self) -> Claim:
        """The metric, which is named as in a claim."""
        return read_claim(f"{self.metric}=0", f"--metric {quoted(str(self.metric))}")

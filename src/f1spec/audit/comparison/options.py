"""The options of a comparison: those of a score, and then the metric, the draws and the seed."""

import re
from dataclasses import dataclass
from pathlib import Path

from f1spec.audit.options import AuditOptions
from f1spec.reading.options import key, one
from f1spec.reading.problems import Problem
from f1spec.reported.claim import Claim, read_claim
from f1spec.text import quoted

DRAWING = Path("\0")  # in place of a file, when progress is told the number of draws
_NOT_FOR_COMPARING = ("by", "fold_column", "batch_size", "confusion_matrix")


@dataclass(frozen=True)
class CompareOptions(AuditOptions):
    metric: str | None = one("NAME", "The figure to compare, named as in a claim.")
    draws: str = one("NUMBER", "The swaps that the test draws.", default="10000")
    seed: str = one("NUMBER", "Fixes the draws.", default="0")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.metric is None:
            raise Problem("name the figure to compare with --metric, such as --metric macro-f1.")
        for name, least, most in (("draws", 100, 10_000_000), ("seed", 0, 2**32 - 1)):
            text = getattr(self, name)
            if not (re.fullmatch("[0-9]{1,10}", text) and least <= int(text) <= most):
                raise Problem(f"--{name} must be a whole number from {least} to {most:,}.")
        if self.weight_column:
            raise Problem("weighted rows cannot be compared; drop --weight-column. [COMPARE-TEST]")
        for name in (name for name in _NOT_FOR_COMPARING if getattr(self, name)):
            raise Problem(f"--{key(name)} does not apply to a comparison; leave it out.")
        if self.asked.is_mean or self.asked.slice is not None or self.asked.name.of_absence:
            raise Problem(
                f"--metric is {quoted(self.metric)}, but means, slices, specificity, NPV and FPR "
                "cannot be compared. With two classes, those three are the recall, precision and "
                "FNR of the negative one, as in recall[LABEL]."
            )

    @property
    def asked(self) -> Claim:
        """The metric, which is named as in a claim."""
        return read_claim(f"{self.metric}=0", f"--metric {quoted(str(self.metric))}")

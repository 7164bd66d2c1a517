"""What a comparison is asked: a signature, and then the metric, the draws and the seed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote, unquote

from f1spec.audit.claims.claim import Claim, read_claim
from f1spec.audit.signature import CONTRADICTED, Signature, read_signature, signature_from
from f1spec.reading.options import key
from f1spec.reading.problems import Problem
from f1spec.text import quoted

DRAWS, SEED = 10_000, 0
DRAWING = Path("\0")  # in place of a file, when progress is told the number of draws
_FORM = re.compile(r"(.*),metric=([^,]+),draws=([0-9]{1,9}),seed=([0-9]{1,10})")
_NOT_FOR_COMPARING = ("by", "fold_column", "batch_size", "confusion_matrix")


@dataclass(frozen=True)
class Request:
    signature: Signature
    metric: str
    draws: int = DRAWS
    seed: int = SEED

    def __post_init__(self) -> None:
        options, asked = self.signature.options, self.asked
        if type(self.draws) is not int or not 100 <= self.draws <= 10_000_000:
            raise Problem("--draws must be a whole number from 100 to 10,000,000.")
        if type(self.seed) is not int or not 0 <= self.seed < 2**32:
            raise Problem("--seed must be a whole number from 0 to 4,294,967,295.")
        if options.weight_column:
            raise Problem("weighted rows cannot be compared; drop --weight-column. [COMPARE-TEST]")
        for name in (name for name in _NOT_FOR_COMPARING if getattr(options, name)):
            raise Problem(f"--{key(name)} does not apply to a comparison; leave it out.")
        if asked.is_mean or asked.slice is not None or asked.metric == "specificity":
            raise Problem(
                f"--metric is {quoted(self.metric)}, but means, slices and specificity cannot be "
                "compared. With two classes, specificity is recall[LABEL] of the negative one."
            )

    @property
    def asked(self) -> Claim:
        """The metric, which is named as in a claim."""
        return read_claim(f"{self.metric}=0", f"--metric {quoted(self.metric)}")

    def __str__(self) -> str:
        metric = quote(self.metric, safe="")
        return f"{self.signature},metric={metric},draws={self.draws},seed={self.seed}"


def read_request(text: str) -> Request:
    if (form := _FORM.fullmatch("".join(text.split()))) is None:
        raise Problem(f"{quoted(text)} is no comparison's signature; one ends in seed=NUMBER.")
    return Request(read_signature(form[1]), unquote(form[2]), int(form[3]), int(form[4]))


def request_from(
    options: Mapping[str, object],
    text: str | None,
    metric: str | None,
    draws: int | None,
    seed: int | None,
) -> Request:
    """The request in `text`, which the other arguments must agree with; without one, theirs."""
    if text is None:
        if metric is None:
            raise Problem("name the figure to compare with --metric, such as --metric macro-f1.")
        draws, seed = DRAWS if draws is None else draws, SEED if seed is None else seed
        return Request(signature_from(options, None), metric, draws, seed)
    stated = read_request(text)
    pairs = (metric, stated.metric), (draws, stated.draws), (seed, stated.seed)
    if any(given not in (None, own) for given, own in pairs):
        raise Problem(CONTRADICTED)
    return replace(stated, signature=signature_from(options, str(stated.signature)))

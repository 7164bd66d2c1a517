"""How a case is passed to a function, and where the score is in the result."""

from collections import namedtuple
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, get_args

from f1spec.conformance.cases import Case, styles, with_options, without_options
from f1spec.conformance.cases.containers import distinct_rows
from f1spec.conformance.cases.expectation import CONFUSION, average_of
from f1spec.conformance.cases.ordinary import has_plain_labels
from f1spec.conformance.subjects.calls.results import Path
from f1spec.conformance.subjects.capabilities import KEYWORDS, form_of
from f1spec.conventions import Scores

Takes = Literal[
    "labels", "probabilities", "logits", "class-scores", "sets", "tokens", "text", "tags"
]
ContainerName = Literal["list", "numpy", "torch"]
TAKES, CONTAINER_NAMES = get_args(Takes), get_args(ContainerName)
THRESHOLDED, WORDS = ("probabilities", "logits"), ("sets", "tokens", "text")

COUNTS = ("tp", "fp", "fn", "tn", "tp + fp", "tp + fn")
PAIRS = {"(y_pred, y_true)": ("y_pred", "y_true"), "(y_true, y_pred)": ("y_true", "y_pred")}
SIDES = ("y_true", "y_pred", *PAIRS)
# What an argument can mean. Any other value is a literal.
VALUES = (
    *SIDES, *COUNTS, "P", "R", "cm", "cm.T", "K", "classes", "threshold", "logit(threshold)",
    "beta ** 2", *KEYWORDS,
)  # fmt: skip
ANY_AVERAGE = "any"
SUMMARIES = {"counts": COUNTS, "ratios": ("P", "R"), "matrix": ("cm", "cm.T")}  # in place of rows
BATCH = ("y_true", "y_pred", "sample_weight")  # the values that have an entry for each row
# Gold and predictions as one argument, with the field names of Hugging Face's trainer.
Pair = namedtuple("Pair", "predictions label_ids")


class Argument(NamedTuple):
    value: str  # one of `VALUES`, or the text of a literal
    name: str = ""  # of the parameter, if it is known
    by_position: bool = True
    optional: bool = False  # passed only where the case has this option
    builds: bool = False  # it goes to the constructor of a class


class Hints(NamedTuple):
    """What the user said about the call."""

    call: str | None = None
    takes: str | None = None
    container: str | None = None


@dataclass(frozen=True)
class Call:
    """How to call the code. The defaults pass a case unchanged, as for scikit-learn."""

    arguments: tuple[Argument, ...]
    # For each function and average that it computes, where that is in the result.
    places: Mapping[tuple[str, str | None], Path] = field(default_factory=dict)
    takes: str = "labels"  # one of `TAKES`, or counts, ratios or matrix
    layout: str = ""  # which of the presenter's shapes
    container: str = ""  # empty for whatever the case names
    dtype: str = "int"
    logits: bool = False  # whether its scores are logits
    threshold: float = 0.5  # its default, or the one that it always uses
    inclusive: bool | None = None  # whether a score at the threshold is positive, if that shows
    scheme: str = "lenient"
    knows_classes: bool = False  # it is told the classes, or sees a column for each
    class_count: int | None = None  # if that is always the same
    beta: float | None = None  # if that is always the same
    none: str | None = None  # its value for the average None
    fill: str | int = "warn"  # its `zero_division` where a case has none
    any_input: bool = True  # False if it must support only the input that it was written for
    is_fitted: bool = False  # it comes from the names, and is not simply scikit-learn's
    assumptions: tuple[str, ...] = ()  # in words, for the verdict

    def passes(self, *values: str) -> bool:
        return any(each.value in values for each in self.arguments)

    @property
    def keywords(self) -> list[str]:
        """The options that a case may have."""
        implied = {
            "beta": self.beta is not None or self.passes("beta ** 2"),
            "labels": self.knows_classes or self._scores_what_occurs,
        }
        found = [name for name in KEYWORDS if self.passes(name) or implied.get(name)]
        return [name for name in found if name != "pos_label" or self.takes == "labels"]

    @property
    def is_told_threshold(self) -> bool:
        return self.passes("threshold", "logit(threshold)")

    @property
    def is_bare(self) -> bool:
        """Whether the code accepts the rows of a case unchanged."""
        return (self.takes, self.layout) == ("labels", "") and self.container in ("", "list")

    @property
    def takes_anything(self) -> bool:
        """Whether any input can be passed to the code, even invalid input."""
        return self.is_bare and not self.knows_classes

    @property
    def is_plain(self) -> bool:
        """Whether the call is `f(y_true, y_pred, **options)`, and returns only the score."""
        first = [each.value for each in self.arguments if not each.builds][:2]
        is_whole = not any(self.places.values())
        return first == ["y_true", "y_pred"] and self.takes_anything and is_whole

    @property
    def _scores_what_occurs(self) -> bool:
        """Sets and tags have no columns, so only the labels that occur are scored."""
        return self.takes in (*WORDS, "tags") and not self.knows_classes

    def place(self, case: Case) -> Path | None:
        keys = (case.function, ANY_AVERAGE), (case.function, average_of(case))
        return next((self.places[key] for key in keys if key in self.places), None)

    def lacks(self, case: Case) -> str:
        """Why this call cannot express the case, or "" if it can."""
        keywords = self.keywords
        if missing := [name for name in case.options if name not in ("average", *keywords)]:
            return f"keyword {missing[0]}"
        if self.place(case) is None:
            return "keyword average"
        is_one_example = self.takes in (*WORDS, "ratios") and average_of(case) == "binary"
        if case.script and is_one_example:
            return "several updates, each of which is an example of its own"
        beta = case.options.get("beta", 1)
        if self.beta not in (None, beta) or (self.is_fitted and beta in (0, float("inf"))):
            return "that value of beta"
        if not self.takes_anything and (reason := self._lacks_input(case)):
            return reason
        labels = self._labels_due(case)
        given = case.options.get("labels")
        return "" if labels is ... or labels == given else "that choice of labels"

    def _lacks_input(self, case: Case) -> str:
        as_arrays = (self.takes, self.layout) == ("labels", "") and self.container in ("", "numpy")
        allowed = ("numpy", "runs") if as_arrays and self.dtype == "int" else ("numpy",)
        if any(name not in allowed for name in case.containers.values()):
            return "other containers"
        return "" if has_plain_labels(case) else "labels that are not plain integers or strings"

    def beyond(self, case: Case) -> str:
        """Why the code does not have to support a valid case, or "" if it does."""
        if self.any_input or not self.takes_anything:
            return ""
        if self.container and set(case.containers.values()) - {"runs"}:
            return "containers other than lists"
        return "" if has_plain_labels(case) else "booleans, floats or a single column"

    def _labels_due(self, case: Case) -> Any:
        """The `labels` that describe what this call scores; `...` if any will do. [LABELS-COUNT]"""
        if not (self.knows_classes or self._scores_what_occurs) or case.function == CONFUSION:
            return ...
        sides = [*distinct_rows(case, "y_true"), *distinct_rows(case, "y_pred")]
        if form_of(sides) == "matrix":
            used = [j for j, column in enumerate(zip(*sides, strict=True)) if any(column)]
            by_label = self._scores_what_occurs and average_of(case) not in ("micro", "samples")
            return used if by_label and len(used) < len(sides[0]) else None
        if average_of(case) == "binary":
            return None
        count = self.class_count or class_count(case)
        is_default = not case.script and "labels" not in case.options and len(set(sides)) == count
        return None if is_default else list(range(count))

    def fitted(self, case: Case) -> Case:
        """The same rows, with the labels and beta that this call scores them by."""
        if self.container and "runs" not in case.containers.values():
            case = replace(case, containers={})
        if case.scores is None:
            case = replace(case, scores=next(self.presentations())[0])
        if self.beta is not None:
            case = with_options(case, beta=self.beta)
        labels = self._labels_due(case)
        if labels is None:
            return without_options(case, "labels")
        return with_options(case, labels=labels) if labels and labels is not ... else case

    def presentations(self) -> Iterator[tuple[Scores | None, str]]:
        """The scores and styles in which the code is given a case, the usual one first."""
        if self.takes in THRESHOLDED:
            chosen = styles.at_thresholds if self.is_told_threshold else styles.around
            yield from chosen(self.threshold, self.logits, bool(self.inclusive))
        elif self.takes == "class-scores":
            yield from styles.under_argmax(self.logits)
        else:
            hard = {"tokens": [styles.REPEATS], "text": [styles.REPEATS], "tags": styles.TAG_STYLES}
            yield from ((None, style) for style in ("", *hard.get(self.takes, ())))

    def bound(
        self, values: Mapping[str, Any], pair: Callable[[str, Any, Any], Any], *, builds: bool
    ) -> list[tuple[Argument, Any]]:
        """The arguments of the constructor or of the call, each with its entry in `values`."""
        found = []
        for each in (each for each in self.arguments if each.builds == builds):
            if each.value in PAIRS:
                found.append((each, pair(each.value, *(values[x] for x in PAIRS[each.value]))))
            elif each.value in values:
                found.append((each, values[each.value]))
        return found


def class_count(case: Case) -> int:
    """The columns of a matrix, or enough classes for every label that the case names."""
    truth = distinct_rows(case, "y_true")
    if form_of(truth) == "matrix":
        return len(truth[0])
    named = case.options.get("labels") or () if average_of(case) != "binary" else ()
    return int(max(1, *truth, *distinct_rows(case, "y_pred"), *named)) + 1

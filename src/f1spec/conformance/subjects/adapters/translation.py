"""Shared code for the adapters of libraries whose interface differs from scikit-learn's.

An adapter changes how input is written and picks the library's function. It does no arithmetic,
and never averages or fills in a score itself. A case that it cannot convert is unsupported.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from f1spec.conformance.cases import Case, Outcome, Step, containers, expectation
from f1spec.conformance.cases.scripts import at_once
from f1spec.conformance.subjects.base import Subject
from f1spec.conformance.subjects.calls.presenters.arrays import as_scores
from f1spec.conformance.subjects.capabilities import Capabilities
from f1spec.conformance.subjects.objects import play
from f1spec.conformance.subjects.python import observe
from f1spec.conventions import Scores

# The functions that give one metric, with zero_division fixed at 0 and no warning to judge.
USUAL = Capabilities(
    functions=["f1_score", "fbeta_score", "precision_score", "recall_score"],
    averages=["binary", None, "micro", "macro", "weighted"],
    forms=["1-D", "matrix"],
    keywords=["average", "beta", "labels", "pos_label", "zero_division"],
    zero_division=["warn", 0],
    label_types=["integer"],
    warning=None,
)
WEIGHTED = replace(USUAL, keywords=[*USUAL.keywords, "sample_weight"])
_MAX_CLASSES = 1000


def need(condition: object, otherwise: str) -> None:
    if not condition:
        raise NotImplementedError(otherwise)


@dataclass(frozen=True)
class Call:
    """A valid case, in the terms that an adapter needs."""

    case: Case
    reading: expectation.Reading
    is_batch: bool = False  # whether `case` is one update of a script, whose rows `reading` has

    @property
    def metric(self) -> str:
        """The function's name without `_score`: f1, fbeta, precision or recall."""
        return self.case.function.removesuffix("_score")

    @property
    def average(self) -> str | None:
        return self.reading.options.average

    @property
    def multilabel(self) -> bool:
        return self.reading.data.form != "1-D"

    @property
    def beta(self) -> float:
        return float(self.case.options.get("beta", 1))

    @property
    def weights(self) -> NDArray[np.float64] | None:
        if not self.reading.weighted:
            return None
        given = containers.arguments(self.case)["sample_weight"]
        need(max(self.reading.data.weights) < 2**1023, "a weight too large for a float")
        return np.array(given, dtype=np.float64)

    def need_numbers(self) -> None:
        """Skip the case unless its labels are class numbers."""
        labels = {*self.reading.data.present, *self.reading.labels}
        if self.average == "binary":
            need(labels <= {0, 1} and self.reading.labels == [1], "a positive label other than 1")
        need(labels <= set(range(_MAX_CLASSES)), f"labels outside 0 to {_MAX_CLASSES - 1}")

    def integers(self) -> list[NDArray[np.int64]]:
        """The gold labels and the predictions, as class numbers."""
        self.need_numbers()
        given = containers.arguments(self.case)
        sides = [np.array(given[side]).astype(np.int64) for side in ("y_true", "y_pred")]
        if self.is_batch and not self.multilabel:
            count = 2 if self.average == "binary" else self.classes
            known = all(side.min() >= 0 and side.max() < count for side in sides)
            need(known, "a label that only occurs in rows that the last object excludes")
        return sides if self.multilabel else [side.reshape(-1) for side in sides]

    @property
    def threshold(self) -> float:
        return (self.case.scores and self.case.scores.threshold) or 0.5

    def arrays(self, least_classes: int = 2) -> list[NDArray[Any]]:
        """Like `integers`, but the predictions are float32 scores if the case has scores."""
        truth, predicted = self.integers()
        if scores := self.case.scores:
            classes = max(self.classes, least_classes)
            return [truth, as_scores(predicted, scores, self.case.style, classes).astype("float32")]
        return [truth, predicted]

    @property
    def classes(self) -> int:
        """The number of classes to declare: enough for the highest label.

        `labels` can raise it. These libraries cannot average over a subset of the classes.
        """
        count = int(max([*self.reading.data.present, *self.reading.labels])) + 1
        if self.case.options.get("labels") is not None and self.average not in ("binary", None):
            need(len(self.reading.labels) == count, "labels that are not all the classes")
        return count

    def need_every_label(self) -> None:
        same = set(self.reading.labels) == set(self.reading.data.present)
        need(same or self.average in ("binary", None), "labels other than those present")

    def pick(self, result: Any) -> Any:
        """The library's result; with no average, its entries for the labels asked about."""
        return [result[label] for label in self.reading.labels] if self.average is None else result


class Translated(Subject):
    takes_containers = False
    reshapes_input = True

    def __init__(
        self,
        name: str,
        versions: Mapping[str, str],
        capabilities: Capabilities,
        score: Callable[[Call], Any],
    ) -> None:
        self.name, self.versions, self.capabilities = name, versions, capabilities
        self._score = score

    def _ask(self, case: Case) -> Outcome:
        if expectation.expected(case).kind == "refusal":
            # A refusal would be the adapter's, and say nothing about the library.
            return Outcome("unsupported", detail="invalid input, which the adapter cannot convert")
        call = Call(case, expectation.read(case))
        return observe(lambda: self._score(call), None)


@dataclass(frozen=True)
class Wrapped:
    """A library's metric object. `prepare` turns a batch into the call that updates it."""

    metric: Any
    prepare: Callable[[Call], Callable[[], object]]
    compute: Callable[[], object]
    reset: Callable[[], object] | None = None
    merge: Callable[["Wrapped"], object] | None = None


def of_objects(
    name: str,
    versions: Mapping[str, str],
    capabilities: Capabilities,
    build: Callable[[Call], Wrapped],
    methods: Sequence[str] = (),
    scores: Iterable[tuple[Scores, str]] = (),
) -> Translated:
    """Wrap a library of metric objects. `methods` says whether they have reset and merge.

    `scores` are the scores that it also accepts as predictions, each with its style.
    The library never sees the caller's containers, so their reuse is not checked.
    """

    def score(call: Call) -> object:
        if not call.case.script:
            wrapped = build(call)
            wrapped.prepare(call)()
            return wrapped.compute()

        def feed(wrapped: Wrapped, step: Step, batch: Case) -> None:
            update = wrapped.prepare(Call(batch, call.reading, is_batch=True))
            for _ in range(step.times):
                update()

        whole = replace(call, case=at_once(call.case, in_runs=True))
        return play(call.case, lambda: build(whole), feed)

    subject = Translated(name, versions, capabilities, score)
    subject.methods = {name: name for name in ("update", "compute", *methods)}
    subject.scores = list(scores)
    return subject

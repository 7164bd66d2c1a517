"""Refine a detected call: its threshold, tie rule, modes and float precision."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Any

from f1spec.conformance.cases import Case, styles, with_options
from f1spec.conformance.cases.expectation import expected
from f1spec.conformance.cases.judging import distance
from f1spec.conformance.cases.tolerance import fits_float32
from f1spec.conformance.subjects.calls import probes
from f1spec.conformance.subjects.calls.call import THRESHOLDED, Call
from f1spec.conformance.subjects.calls.probes import FORM_OF, SAME, SURE, Probe, case_of
from f1spec.conformance.subjects.calls.score_paths import Places
from f1spec.conformance.subjects.calls.search import Found, Search
from f1spec.conventions import Scores

_CUTS = [hundredths / 100 for hundredths in range(1, 100)]
_MORE_COLUMNS = 5  # than the first probe has classes
_FLOAT32_NOISE, _FLOAT64_NOISE = 2e-7, 1e-12


@dataclass(frozen=True)
class Refinements:
    search: Search
    found: Found

    def _value(self, call: Call, **changes: Any) -> Any:
        """The score of the first probe, with these changes to its case."""
        case = replace(case_of(self.found.candidate.probe), **changes)
        return self.search.prober.attempt(call, case).at(self.found.path)

    def _is_unchanged(self, call: Call, **changes: Any) -> bool:
        return distance(self._value(self.found.call), self._value(call, **changes)) < SAME

    def settled(self) -> Call:
        call = self._as_scores() or self.found.call
        if call.takes in THRESHOLDED:
            if not call.is_told_threshold:
                call = replace(call, threshold=self._cut(call) or 0.5)
            return replace(call, inclusive=self._is_inclusive(call))
        if call.takes == "tags" and call.scheme == "lenient":
            strict_call = replace(call, scheme="iob2")
            return strict_call if self._is_unchanged(strict_call, style=styles.STRAY_TAGS) else call
        if (
            call.takes == "class-scores"
            and not call.knows_classes
            and self.found.average != "binary"
        ):
            # It may average over its columns, or over the labels that occur.
            is_free = self._is_unchanged(replace(call, class_count=_MORE_COLUMNS))
            return replace(call, knows_classes=not is_free)
        return call

    def _is_inclusive(self, call: Call) -> bool | None:
        """Whether a score at the threshold is positive, or None if the code is inconsistent."""
        cut = 0.5 if call.is_told_threshold else call.threshold
        if not styles.tied(cut, call.logits, inclusive=False):
            return None
        as_negative = self._is_unchanged(call, scores=Scores(cut, 1 - SURE, cut, call.logits))
        as_positive = self._is_unchanged(call, scores=Scores(SURE, cut, cut, call.logits))
        return None if as_negative == as_positive else as_positive

    def _as_scores(self) -> Call | None:
        """The call on scores, if the code applies a threshold and only happens to accept labels."""
        call, clues = self.found.call, self.search.clues
        is_named = clues.sides == ["y_true", "y_pred"] or clues.declared.states("label_values")
        is_open = call.takes == "labels" and self.found.candidate.probe.shape != "classes"
        if is_named or not is_open or call.passes("average", "pos_label") or call.layout == "signs":
            return None
        kinds = [each for each in THRESHOLDED if each in clues.inputs]
        calls = (replace(call, takes=each, logits=each == "logits") for each in kinds)
        return next((each for each in calls if self._cut(each)), None)

    def _cut(self, call: Call) -> float | None:
        """The hard-coded threshold, if it is a round number."""

        def is_above(cut: float) -> bool:
            high = styles.beside(cut).high
            return self._is_unchanged(call, scores=Scores(SURE, high, cut, call.logits))

        cut = _CUTS[min(bisect_left(_CUTS, True, key=is_above), len(_CUTS) - 1)]
        return cut if self._is_unchanged(call, scores=styles.beside(cut, call.logits)) else None

    def modes(self, call: Call) -> tuple[set[str], Places]:
        """The forms that the code is for, and where each score is under each of its averages."""
        clues, main = self.search.clues, self.found
        forms, places = {FORM_OF[main.candidate.probe.shape]}, dict(main.places)
        others = [each for shape in clues.shapes(call.takes) for each in clues.modes(call, shape)]
        for candidate in others:
            result = self.search.result(candidate)
            its = result.places() if result else {}
            if call.passes("average"):
                places = its | places
            if any(places.get(key) == path for key, path in its.items()):
                forms.add(FORM_OF[candidate.probe.shape])
        for _, probe, _ in others if call.passes("average") else ():
            if FORM_OF[probe.shape] in forms and self._claims(call, probe, places):
                own = {(metric, probe.average): path for (metric, _), path in main.places.items()}
                places = own | places
        return forms, main.places | places

    def _claims(self, call: Call, probe: Probe, known: Places) -> bool:
        """Whether the code must support an average that it gets wrong.

        It must, unless that average is never named and is refused or falls to an `else` branch.
        """
        clues, case = self.search.clues, case_of(probe)
        text = " ".join(map(str, clues.signature.constants))
        if probe.average in clues.named_averages or re.search(rf"\b{probe.average}\b", text):
            return probe.average is not None or None in clues.named_averages
        value = self.search.prober.attempt(call, case).at(self.found.path)
        averages = {average for _, average in known}
        others = (self.search.prober.attempt(call, with_options(case, average=x)) for x in averages)
        is_alike = any(distance(value, each.at(self.found.path)) < SAME for each in others)
        return value is not None and not (is_alike and len(averages) > 1)

    def float_bits(self, call: Call) -> int:
        """32 if the scores are float32 values or, on tensors, have float32 noise. Otherwise 64."""
        probe = self.found.candidate.probe._replace(average=self.found.average)
        sizes = range(101, 109) if probe.shape != "wide" else (1, 2, 3)
        cases = [call.fitted(probes.shuffled(case_of(probe), size)) for size in sizes]
        values = [self.search.prober.attempt(call, each).at(self.found.path) for each in cases]
        numbers = [x for value in values for x in probes.flat(value) or ()]
        numbers = [x for x in numbers if x != round(x, 9)]  # a score such as 0.5 shows nothing
        if not numbers or all(map(fits_float32, numbers)):
            return 32 if numbers else 64
        errors = [x for pair in zip(cases, values, strict=True) for x in self._errors(*pair)]
        strays = errors and min(errors) < -_FLOAT64_NOISE and max(errors) > _FLOAT64_NOISE
        is_noise = strays and max(map(abs, errors)) < _FLOAT32_NOISE
        return 32 if is_noise and call.container == "torch" else 64

    def _errors(self, case: Case, value: Any) -> list[float]:
        if self.search.wanted != "f-score":
            case = replace(case, function=f"{self.search.wanted}_score")
        exact, got = probes.flat(expected(case).value) or [], probes.flat(value) or []
        return [ours - theirs for ours, theirs in zip(got, exact, strict=False)]

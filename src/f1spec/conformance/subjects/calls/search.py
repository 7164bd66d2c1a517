"""Finding the call. Names say what the arguments mean; probes only choose among what is left.

The order of the arguments and a named average or input are never changed to get a better result,
since that would hide exactly the bugs that a check should find.
"""

import math
import reprlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple

from f1spec.conformance.cases import Case
from f1spec.conformance.cases.judging import distance
from f1spec.conformance.subjects.calls import names, probes
from f1spec.conformance.subjects.calls.call import WORDS, Call
from f1spec.conformance.subjects.calls.candidates import Candidate, Clues
from f1spec.conformance.subjects.calls.description import call_text
from f1spec.conformance.subjects.calls.probes import FORM_OF, SAME, Prober, Tried, case_of
from f1spec.conformance.subjects.calls.results import Path
from f1spec.conformance.subjects.calls.score_paths import Places, Result, values_in
from f1spec.conformance.subjects.calls.signatures import Unclear, as_option
from f1spec.conformance.subjects.capabilities import Capabilities
from f1spec.text import printable

_ACCURACY = (
    "it returns the accuracy, which is also the micro F1 of class labels",
    "If that is intended, pass --averages micro. To check it as binary F1, pass --averages binary",
)
_DISTINCT_VALUES = (
    "it compares the sets of values in its arguments, not the rows one by one",
    "If they are sets of items, pass --takes sets. To check it on labels, pass --takes labels",
)


class Found(NamedTuple):
    candidate: Candidate
    places: Places  # the wanted metric first

    @property
    def call(self) -> Call:
        return self.candidate.call

    @property
    def path(self) -> Path:
        return next(iter(self.places.values()))

    @property
    def average(self) -> str | None:
        return next(iter(self.places))[1]

    def using(self, call: Call) -> "Found":
        return self._replace(candidate=self.candidate._replace(call=call))


def _perfect(case: Case) -> Case:
    return replace(case, y_pred=case.y_true)


@dataclass
class Search:
    clues: Clues
    prober: Prober
    wanted: str  # the metric
    _ran: list[tuple[Candidate, Result]] = field(default_factory=list)
    _failed: list[tuple[Call, Tried]] = field(default_factory=list)

    def find(self) -> Found:
        """Find the call. Raises `Unclear` if no call shows that the code understands its input."""
        if found := self._first_recognised() or self._on_logits():
            return found
        guesses = list(self._guesses())
        fixed = self._recognised(self.clues.with_fixed_classes())
        usable = chain(filter(self._ignores_more, fixed), filter(self._responds, guesses))
        if found := next(usable, None):
            return found
        if guesses and (self._is_insisted_on() or self._ignores_its_input()):
            return guesses[0]
        raise Unclear(self._problem(guesses), self._advice())

    def _first_recognised(self) -> Found | None:
        doubts = []
        for found in self._recognised(self.clues.candidates(self.clues.inputs)):
            if found.call.takes in (*WORDS, "tags") and self._pairs_labels():
                continue  # being right on other input must not excuse it on labels
            if not (doubt := self._doubt(found)):
                return found
            doubts.append(doubt)
        if doubts:
            raise Unclear(*doubts[0])
        return None

    def _on_logits(self) -> Found | None:
        """Match code that only works on logits although its names say probabilities."""
        if "logits" in self.clues.inputs or "probabilities" not in self.clues.inputs:
            return None
        found = next(self._recognised(self.clues.candidates(["logits"])), None)
        return found and found.using(replace(found.call, takes="probabilities", logits=False))

    def result(self, candidate: Candidate) -> Result | None:
        """Run both probes. Return None unless both produce numbers."""
        call, probe, allowed = candidate
        path, tried = self.clues.written.path, []
        for number in (0, 1):
            tried.append(self.prober.attempt(call, case_of(probe._replace(number=number))))
            if tried[-1].error or not (values := values_in(tried, path)):
                self._failed.append((call, tried[-1]))
                return None
        return Result(probe, values, self.clues.signature.returned, self.wanted, allowed, path)

    def _recognised(self, candidates: Iterable[Candidate]) -> Iterator[Found]:
        works_on_integers = set()
        for candidate in candidates:
            # Floats and booleans are tried only on code that integers do not suit.
            key = repr(candidate._replace(call=replace(candidate.call, dtype="")))
            if key not in works_on_integers and (result := self.result(candidate)):
                works_on_integers.add(key)
                self._ran.append((candidate, result))
                found = Found(candidate, result.places())
                if found.places and self._is_no_coincidence(found):
                    yield found

    def _doubt(self, found: Found) -> tuple[str, str] | None:
        """The problem and advice, if the result could be either right or a classic mistake."""
        call, clues = found.call, self.clues
        is_micro = (found.candidate.probe.shape, found.average) == ("classes", "micro")
        says_micro = names.has("micro", self._ran[-1][1].name(found.path)) or call.passes("average")
        if is_micro and not (says_micro or clues.named_averages):
            return _ACCURACY
        is_one_set = call.takes in WORDS and found.average == "binary" and call.takes != "text"
        says_rows = any(names.has("y|labels?|targets?", side) for side in clues.sides)
        if is_one_set and says_rows and tuple(clues.inputs) == names.NEUTRAL:
            return _DISTINCT_VALUES
        return None

    def _pairs_labels(self) -> bool:
        """Whether the code has been seen to compare flat labels row by row."""
        for (call, probe, _), result in self._ran:
            if (call.takes, call.layout, FORM_OF[probe.shape]) == ("labels", "", "1-D"):
                case = case_of(probe)
                turned = self.prober.attempt(call, replace(case, y_pred=case.y_pred[::-1]))
                changes = (distance(x[0], turned.at(path)) for path, x in result.values.items())
                if any(probes.CLOSE < change < math.inf for change in changes):
                    return True
        return False

    def _ignores_more(self, found: Found) -> bool:
        """Whether the classes are fixed: rows of extra classes change nothing, or are refused."""
        call, case = found.call, case_of(found.candidate.probe)
        extra = [max(case.y_true) + 1, max(case.y_true) + 2] * 50
        more = replace(case, y_true=case.y_true + extra, y_pred=case.y_pred + extra)
        before = self.prober.attempt(call, case).at(found.path)
        after = self.prober.attempt(replace(call, class_count=None), more).at(found.path)
        return after is None or distance(before, after) < SAME

    def _guesses(self) -> Iterator[Found]:
        """The calls whose average the names suggest, for a result that matches no known score."""
        is_of_classes = names.has("multi_?class", self.clues.signature.name)
        for candidate, result in self._ran:
            call, probe, _ = candidate
            is_told = bool(self.clues.named_averages) or call.passes("average")
            many = is_of_classes or call.passes("K", "classes", "cm", "cm.T")
            usual = "tall" if call.takes == "tags" else "classes" if many else "binary"
            path = result.likeliest()
            if result.is_per_label:
                yield Found(candidate, {(self.wanted, None): ()})
            elif path is not None and result.averages(path):
                is_only = usual not in self.clues.shapes(call.takes) or call.takes == "class-scores"
                is_named = is_told or names.averages_in(result.name(path))
                if is_named or is_only or probe.shape == usual:
                    average = result.averages(path)[0]
                    main: Places = {(self.wanted, average): path}
                    yield Found(candidate, main | result.named(average, path) | main)

    def _value(self, found: Found, change: Callable[[Case], Case] = lambda case: case) -> Any:
        case = change(case_of(found.candidate.probe))
        return self.prober.attempt(found.call, case).at(found.path)

    def _is_steady(self, found: Found) -> bool:
        """Whether the order of the rows makes no difference."""
        return distance(self._value(found), self._value(found, probes.shuffled)) < probes.CLOSE

    def _is_no_coincidence(self, found: Found) -> bool:
        """Rule out a chance match, which is possible when hundreds of calls are tried."""
        follows = distance(self._value(found), self._value(found, _perfect)) > probes.CLOSE
        return follows and (not found.call.layout or self._is_steady(found))

    def _responds(self, found: Found) -> bool:
        """Whether a result that matches no known score still shows that the input was understood.

        Flat numbers can hardly be misread, so there it need only follow the predictions. Any
        other input must also get a perfect score for a perfect prediction.
        """
        perfect = self._value(found, _perfect)
        follows = distance(self._value(found), perfect) > SAME
        if not found.call.layout and found.call.takes not in (*WORDS, "tags"):
            return follows or not self._is_steady(found)
        is_full = any(distance(perfect, best) < probes.CLOSE for best in (1, 100, 0))
        return follows and is_full and self._is_steady(found)

    def _is_insisted_on(self) -> bool:
        clues = self.clues
        is_declared = Capabilities().narrowed(clues.declared) != Capabilities()
        return any(clues.hints) or is_declared or clues.signature.is_like_sklearn

    def _ignores_its_input(self) -> bool:
        """Whether the result is constant. A constant 0 may only mean unexpected labels."""
        values = {repr(result.values) for _, result in self._ran}
        return len(values) == 1 and bool(self._ran[0][1].values.get((), [0])[0])

    def _problem(self, guesses: list[Found]) -> str:
        if not (self._ran or self._failed):
            return "its names or the options ask for an average that does not apply to its input"
        start, name = "none of the usual calls returns a score", self.clues.signature.name
        if self._ran:
            call = guesses[0].call if guesses else self._ran[0][0].call
            tried = self.prober.attempt(call, case_of((guesses or self._ran)[0][0].probe))
            start = "none of the usual calls returns a score that f1spec recognises"
        else:
            # A result says more than an error, and an error on arrays more than one on lists.
            call, tried = min(
                self._failed, key=lambda x: (bool(x[1].error), x[0].container == "list")
            )
        error = tried.error and f"raises {type(tried.error).__name__}: {tried.error}"
        outcome = printable(error or f"returns {reprlib.repr(tried.result)}", 200)
        return f"{start}. Called as {call_text(name, call)}, it {outcome}"

    def _advice(self) -> str:
        text = as_option(self.clues.readings[0].arguments)
        return (
            f"Write the call yourself, starting from --call \"{text}\". Add [2] or ['f1'] to pick "
            "the score from the result. Set the kind of input with --takes, and its container "
            "with --container. For any other input, write a wrapper"
        )

    @property
    def was_turned_down(self) -> bool:
        """Whether the code may have rejected the probes only for their size or kind."""
        errors = (tried.error for _, tried in self._failed)
        limited = self.clues.declared.max_rows or self.clues.declared.max_label
        return bool(limited) or any(isinstance(each, NotImplementedError) for each in errors)

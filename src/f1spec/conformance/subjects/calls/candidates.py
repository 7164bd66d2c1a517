"""The calls that a signature and the user's options allow, the likeliest first."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from f1spec import notation, reference
from f1spec.conformance.subjects.calls import names
from f1spec.conformance.subjects.calls.call import SIDES, SUMMARIES, VALUES, WORDS, Call, Hints
from f1spec.conformance.subjects.calls.parsing import Written, read_call
from f1spec.conformance.subjects.calls.probes import FORM_OF, SHAPES, Probe
from f1spec.conformance.subjects.calls.signatures import Signature
from f1spec.conformance.subjects.capabilities import Capabilities

_ROWS = ("", "column", "batch", "image", "channel")
_CELLS = {"tall": ("", "batch", "image"), "wide": ("", "masks", "channel masks")}
_CLASS_SCORES = ("", "one-hot", "batch", "image", "one-hot image", "channel")
_ITEMS = ("", "sets", "spans", "sets of spans", "numbers", "sets of numbers")
_BAGS = ("binary", "tall", "wide")
# For each input: the shapes of probe that it can present, each with its layouts.
_LAYOUTS: dict[str, dict[str, Sequence[str]]] = {
    "labels": {"classes": _ROWS, "binary": (*_ROWS, "signs"), **_CELLS},
    "probabilities": {"binary": (*_ROWS, "two columns"), **_CELLS},
    "logits": {"binary": (*_ROWS, "two columns"), **_CELLS},
    "class-scores": {"classes": _CLASS_SCORES, "binary": _CLASS_SCORES},
    "sets": dict.fromkeys(_BAGS, _ITEMS),
    "tokens": dict.fromkeys(_BAGS, ("",)),
    "text": dict.fromkeys(_BAGS, ("", "references")),
    "tags": {"tall": ("", "flat")},
    "counts": {"classes": ("",), "binary": ("",)},
    "ratios": {"classes": ("",), "binary": ("",)},
    "matrix": {"classes": ("",), "binary": ("",)},
}
_MOST_FIXED, _MOST_GUESSES = 100, 8


class Candidate(NamedTuple):
    call: Call
    probe: Probe  # the first of the two to try it on
    allowed: Sequence[str | None]  # the averages that its result may be


@dataclass(frozen=True)
class Clues:
    """Everything known about a function before it is called."""

    signature: Signature
    declared: Capabilities
    hints: Hints

    @cached_property
    def written(self) -> Written:
        return read_call(self.hints.call) if self.hints.call else Written((), ())

    @cached_property
    def readings(self) -> list[Call]:
        """A call for each interpretation of the names, with what defaults and literals fix."""
        found = []
        for arguments in self.signature.arguments(self.written.arguments):
            call = Call(arguments)
            threshold = self.signature.default(arguments, "threshold")
            fill = self.signature.default(arguments, "zero_division")
            count = self.literal(call, "K")
            beta = None if call.passes("beta", "beta ** 2") else names.beta_in(self.signature.name)
            call = replace(
                call,
                threshold=threshold if isinstance(threshold, float) else 0.5,
                fill=0 if isinstance(fill, int | float) else "warn",
                none="none" if "none" in self.signature.constants else None,
                knows_classes=bool(count) or call.passes("K", "classes", "cm", "cm.T"),
                class_count=count if isinstance(count, int) and 2 <= count <= 1000 else None,
                beta=_positive(self.literal(call, "beta")) or beta,
            )
            found.append(call)
        return found

    def literal(self, call: Call, option: str) -> Any:
        """The literal that `--call` passes for this option, if any."""
        named = {each.name for each in self.signature.named if option in names.option_of(each)[:1]}
        texts = [x.value for x in call.arguments if x.name in named and x.value not in VALUES]
        return notation.read_value(texts[0]) if texts else None

    @cached_property
    def sides(self) -> list[str]:
        return [each.name for each in self.readings[0].arguments if each.value in SIDES]

    @cached_property
    def inputs(self) -> Sequence[str]:
        call = self.readings[0]
        if summary := _summary(call):
            return [summary]
        if self.hints.takes:
            return [self.hints.takes]
        has_threshold = call.is_told_threshold
        found = names.inputs_of(self.signature.name, self.sides, has_threshold)
        if found == names.NEUTRAL and self.declared.states("label_values"):
            return [each for each in found if each not in (*WORDS, "tags")]
        if call.passes("logit(threshold)") and "logits" in found:
            return ["logits", *(each for each in found if each not in ("logits", "probabilities"))]
        return found

    @cached_property
    def named_averages(self) -> list[str | None]:
        """The averages named by the options, the call or the function's name, if any."""
        call, name = self.readings[0], self.signature.name
        if tuple(self.declared.averages) != reference.AVERAGES:
            return list(self.declared.averages)
        if (fixed := self.literal(call, "average")) in reference.AVERAGES[2:]:
            return [fixed]
        found = [] if call.passes("average") else names.averages_in(name)
        if not (found or call.passes("average")) and names.has("mean|avg|average", name):
            found = ["macro", "weighted", "samples"]
        # `weighted_f1` may weigh its rows, and `per_class_f1` may be told which class.
        return [*found, "binary"] if found and call.passes("pos_label", "sample_weight") else found

    def shapes(self, takes: str) -> list[str]:
        name = self.signature.name
        found = [shape for shape in _LAYOUTS[takes] if FORM_OF[shape] in self.declared.forms]
        if takes in (*WORDS, "tags"):
            return list(_LAYOUTS[takes])  # whose forms are not those of the rows
        if names.has("multi_?label", name) and takes in ("labels", "probabilities", "logits"):
            return [shape for shape in found if FORM_OF[shape] == "matrix"]
        return found

    def containers(self, takes: str) -> list[tuple[str, str]]:
        """The containers to try, each with a dtype. Torch is tried only if already imported."""
        if takes in (*WORDS, "tags"):
            return [("list", "int")]
        usual = ["list", "numpy", "torch"] if "torch" in sys.modules else ["list", "numpy"]
        found = product(
            ["int", "float", "bool"], [self.hints.container] if self.hints.container else usual
        )
        return [(name, dtype) for dtype, name in found if name != "list" or dtype == "int"]

    def modes(self, call: Call, shape: str) -> Iterator[Candidate]:
        """A candidate for each average that it can be asked for, or one for them all."""
        allowed = [x for x in SHAPES[shape] if x in (self.named_averages or reference.AVERAGES)]
        if call.takes in ("counts", "ratios") and not self.named_averages:
            allowed = list(filter(None, allowed))  # a formula on arrays is checked on one class
        if not call.passes("average"):
            groups = [allowed] if allowed else []
        else:
            default = self.signature.default(call.arguments, "average") or "binary"
            groups = [[each] for each in sorted(allowed, key=lambda each: each != default)]
        for group in groups:
            yield Candidate(call, Probe(shape, 0, group[0], call.class_count, call.beta), group)

    def candidates(self, inputs: Sequence[str]) -> Iterator[Candidate]:
        """The calls to try. Flat input of every kind comes before any other layout."""
        for is_flat, (takes, reading) in product([True, False], self._pairings(inputs)):
            default = self.signature.default(reading.arguments, "average") or "binary"
            shapes = self.shapes(takes)
            if reading.passes("average"):
                shapes.sort(key=lambda shape: default not in SHAPES[shape])
            for shape in shapes:
                layouts = [each for each in _LAYOUTS[takes][shape] if (each == "") == is_flat]
                for layout, (container, dtype) in product(layouts, self.containers(takes)):
                    call = replace(reading, takes=takes, layout=layout, container=container)
                    if dtype != "bool" or (shape != "classes" and takes not in SUMMARIES):
                        for each in self._variants(replace(call, dtype=dtype), shape):
                            yield from list(self.modes(each, shape))[:2]

    def _pairings(self, inputs: Sequence[str]) -> list[tuple[str, Call]]:
        """Pair each input with a call. A single parameter may be (pred, gold) or a matrix."""
        sided = product(inputs, (each for each in self.readings if not _summary(each)))
        summed = ((_summary(each), each) for each in self.readings if _summary(each))
        return [*sided, *(pair for pair in summed if inputs == self.inputs)]

    def _variants(self, call: Call, shape: str) -> Iterator[Call]:
        if call.takes == "class-scores":
            name = " ".join([self.signature.name, *self.sides])
            kinds = [(True, "logits?"), (False, r"y?prob\w*")]
            named = [logits for logits, pattern in kinds if names.has(pattern, name)]
            yield from (replace(call, logits=logits) for logits in named[:1] or (True, False))
        elif call.takes == "tags":
            yield from (replace(call, scheme=scheme) for scheme in ("lenient", "iobes"))
        elif call.takes in SUMMARIES and shape == "classes":
            yield replace(call, knows_classes=True)
        else:
            yield replace(call, logits=call.takes == "logits")

    def with_fixed_classes(self) -> Iterator[Candidate]:
        """The calls to try on code with a hard-coded number of classes."""
        inputs = [each for each in self.inputs if each in ("labels", "class-scores")]
        numbers = sorted(each for each in self.signature.constants if isinstance(each, int))
        counts = dict.fromkeys([2, 3, *numbers, *(each + 1 for each in numbers)])
        guesses = [each for each in counts if 2 <= each <= _MOST_FIXED][:_MOST_GUESSES]
        for candidate in self.candidates(inputs):
            call, probe, _ = candidate
            if probe.shape == "classes" and not call.knows_classes:
                for count in guesses if call.layout in ("", "one-hot") else ():
                    fixed = replace(call, knows_classes=True, class_count=count)
                    yield candidate._replace(call=fixed, probe=probe._replace(classes=count))


def _summary(call: Call) -> str:
    """What the call passes instead of rows (counts, ratios or matrix), if anything."""
    return next((takes for takes, values in SUMMARIES.items() if call.passes(*values)), "")


def _positive(value: object) -> float | None:
    return value if isinstance(value, int | float) and 0 < value < 1e6 else None

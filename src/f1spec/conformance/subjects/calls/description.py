"""A call in words, for the report."""

from collections.abc import Iterator

from f1spec.conformance.subjects.calls import names, results
from f1spec.conformance.subjects.calls.call import PAIRS, THRESHOLDED, VALUES, WORDS, Call
from f1spec.conformance.subjects.calls.presenters import arrays, tags, words

_CONTAINERS = {"numpy": "NumPy arrays", "torch": "torch tensors", "list": "lists"}
_OF_TAGS = {
    "lenient": "an I tag after O begins an entity, as in the CoNLL scorer",
    "iob2": "only a B tag begins an entity, as in strict IOB2",
    "iobes": "its tags are IOBES",
}


def _placeholders(call: Call) -> dict[str, str]:
    averages = {average for _, average in call.places}
    gold = "labels"
    if call.takes in (*WORDS, "tags"):
        gold = call.takes
    elif call.takes in THRESHOLDED or (averages == {"binary"} and not call.any_input):
        gold = "0/1"
    predicted = gold if call.takes == "labels" else call.takes.replace("-", " ")
    shown = {"y_true": f"<gold {gold}>", "y_pred": f"<predicted {predicted}>"}
    return shown | {pair: f"({shown[a]}, {shown[b]})" for pair, (a, b) in PAIRS.items()}


def call_text(name: str, call: Call, methods: tuple[str, str] = ("", "")) -> str:
    """A call as text, such as `f(pred=<predicted logits>, target=<gold 0/1>)[2]`."""
    shown = _placeholders(call)
    passed: list[str] = []
    settings: list[str] = []
    for each in (each for each in call.arguments if call.is_fitted or not each.optional):
        text = shown.get(each.value, f"<{each.value}>" if each.value in VALUES else each.value)
        (settings if each.builds else passed).append(f"{each.name}={text}" if each.name else text)
    pick = results.written(next(iter(call.places.values()), ()))
    update, compute = methods
    callee = f"{name}({', '.join(settings)}).{update}" if update else name
    ending = f", then {compute}()" if compute else ""
    return f"{callee}({', '.join(passed)}){ending}{pick}"


def assumptions(call: Call, is_written: bool, says_scale: bool) -> Iterator[str]:
    """What the verdict assumes. `says_scale` is whether logits or probabilities were stated."""
    sides = [each for each in call.arguments if each.value in ("y_true", "y_pred")]
    if sides and not is_written:
        is_named = len({names.leaning(each.name) for each in sides}) > 1
        by_name = "the parameter names tell gold from predictions"
        yield by_name if is_named else "the first argument is the gold labels"
    if call.passes("cm", "cm.T") and not is_written:
        yield 'the rows of the matrix are the gold labels (if not, pass --call "f(cm.T)")'
    layouts = tags.LAYOUTS if call.takes == "tags" else words.LAYOUTS | arrays.LAYOUTS
    if call.takes in (*WORDS, "tags"):
        if layouts[call.layout]:
            yield f"it takes {call.takes} {layouts[call.layout]}"
    elif call.container not in ("", "list") or call.layout:
        dtype = {"float": " with float labels", "bool": " with boolean labels"}.get(call.dtype, "")
        yield f"it takes {_CONTAINERS[call.container]}{dtype} {layouts[call.layout]}".rstrip()
    if call.takes in THRESHOLDED:
        yield from _of_thresholds(call, says_scale)
    if call.takes == "tags":
        yield _OF_TAGS[call.scheme]
    if call.class_count:
        yield f"it always scores the classes 0 to {call.class_count - 1}"
    if call.beta:
        yield f"its beta is {call.beta:g}"


def _of_thresholds(call: Call, says_scale: bool) -> Iterator[str]:
    if not says_scale:
        yield f"its predictions are {call.takes} (if not, pass --takes)"
    if not call.is_told_threshold:
        yield f"its threshold is a probability of {call.threshold:g}"
    if call.inclusive is not None:
        yield f"a score at the threshold counts as {'positive' if call.inclusive else 'negative'}"

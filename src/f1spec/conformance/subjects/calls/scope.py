"""Find a function's call, and the part of the specification that it must support."""

from collections.abc import Iterator
from dataclasses import replace

from f1spec import reference
from f1spec.conformance.cases.expectation import METRICS
from f1spec.conformance.subjects.calls import description
from f1spec.conformance.subjects.calls.call import ANY_AVERAGE, Call
from f1spec.conformance.subjects.calls.candidates import Clues
from f1spec.conformance.subjects.calls.probes import Prober
from f1spec.conformance.subjects.calls.refinements import Refinements
from f1spec.conformance.subjects.calls.results import Path
from f1spec.conformance.subjects.calls.score_paths import Places
from f1spec.conformance.subjects.calls.search import Found, Search
from f1spec.conformance.subjects.calls.signatures import Signature, Unclear
from f1spec.conformance.subjects.capabilities import FORMS, ZERO_DIVISION, Capabilities

_HIGHEST_CLASS = 99  # clear of 255, which segmentation code often ignores


def plain_call(
    signature: Signature, role: str, declared: Capabilities
) -> tuple[Call, Capabilities]:
    """The call in scikit-learn's style. Code with no `average` gets the declared average."""
    call = Call(signature.plain, {(role, ANY_AVERAGE): ()})
    if not call.passes("average") and METRICS[role]:
        default = None if len(METRICS[role]) > 1 else "binary"
        (own,) = declared.averages if len(declared.averages) == 1 else [default]
        call = replace(call, places={(role, own): ()})
    return call, Capabilities(functions=[role], keywords=call.keywords)


def find_call(clues: Clues, prober: Prober, role: str) -> tuple[Call, Capabilities]:
    """Work out the call and what the code supports. Raises `Unclear`."""
    signature, declared = clues.signature, clues.declared
    if len(METRICS[role]) != 1:
        return plain_call(signature, role, declared)
    search = Search(clues, prober, METRICS[role][0])
    try:
        found = search.find()
    except Unclear:
        if search.was_turned_down and clues.readings[0].is_plain:
            return plain_call(signature, role, declared)
        raise
    if signature.is_like_sklearn and found.call.is_plain and not (found.path or clues.hints.call):
        return plain_call(signature, role, declared)
    refinements = Refinements(search, found)
    call = refinements.settled()
    forms, places = refinements.modes(call)
    call = replace(call, places=_by_function(places, call, role, declared))
    call = _with_reach(call, search, found)
    bits = 64 if call.is_plain or declared.states("float_bits") else refinements.float_bits(call)
    call = replace(call, assumptions=tuple(_assumptions(call, clues, found, bits)))
    if declared.states("forms") and call.takes == "labels":
        forms = set(FORMS)  # which the declaration narrows
    return call, replace(_offered(call, forms), float_bits=bits)


def _by_function(
    places: Places, call: Call, role: str, declared: Capabilities
) -> dict[tuple[str, str | None], Path]:
    """Code that takes a beta is checked both as F1 and as F-beta."""
    functions = {"precision": ["precision_score"], "recall": ["recall_score"]}
    functions["f-score"] = ["fbeta_score"] if call.beta else ["f1_score"]
    if call.passes("beta", "beta ** 2"):
        functions["f-score"].append("fbeta_score")
    if len(declared.functions) == 1 and role not in functions["f-score"][:1]:
        functions[METRICS[role][0]] = [role]
    return {
        (function, average): path
        for (metric, average), path in places.items()
        for function in functions[metric]
    }


def _with_reach(call: Call, search: Search, found: Found) -> Call:
    """Require only the input that the code was written for, unless it or the user claims more."""
    clues = search.clues
    is_declared = any(map(clues.declared.states, ["label_values", "label_types", "refusal"]))
    promises = call.passes("pos_label", "labels", "average") and not call.knows_classes
    any_input = call.takes == "labels" and not call.layout and (is_declared or promises)
    is_class = clues.signature.settings is not None  # which might keep its caller's arrays
    if call.is_bare and not clues.hints.container and (is_declared or is_class):
        in_arrays = search.result(found.candidate._replace(call=replace(call, container="numpy")))
        in_lists = search.result(found.candidate)
        if in_arrays and in_lists and in_arrays.places() == in_lists.places():
            call = replace(call, container="")
    return replace(call, any_input=any_input, is_fitted=True)


def _assumptions(call: Call, clues: Clues, found: Found, bits: int) -> Iterator[str]:
    says_scale = not {"probabilities", "logits"} <= set(clues.inputs)
    yield from description.assumptions(call, bool(clues.hints.call), says_scale)
    averages = {average for _, average in call.places}
    is_named = len(clues.named_averages) == 1 or call.passes("average") or len(averages) > 1
    if not is_named and found.average not in ("binary", None):
        average = "a mean over rows or images" if found.average == "samples" else found.average
        yield f"the average is {average} (a guess; pass --averages to set it)"
    default = clues.signature.default(call.arguments, "beta")
    if isinstance(default, int | float) and default != 1:
        yield f"its default beta is {default:g}"
    if bits == 32:
        yield "it computes in float32"


def _offered(call: Call, forms: set[str]) -> Capabilities:
    averages = [each for each in reference.AVERAGES if any(x == each for _, x in call.places)]
    is_free = call.any_input and not call.knows_classes
    values = "any" if is_free else "0/1" if averages == ["binary"] else "indices"
    highest = call.class_count - 1 if call.class_count else _HIGHEST_CLASS
    return Capabilities(
        functions={function for function, _ in call.places},
        averages=averages,
        forms=forms,
        keywords=call.keywords,
        zero_division=[each for each in ZERO_DIVISION if each != "warn" or call.fill == "warn"],
        label_types=["integer", "string"] if is_free and call.container != "torch" else ["integer"],
        label_values=values,
        max_label=highest if values == "indices" else None,
        warning=Capabilities.warning if call.is_plain else None,
    )

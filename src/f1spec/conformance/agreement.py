"""Compare one value with the oracle, for a function of any signature."""

import warnings
from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Literal, TypedDict, Unpack

import numpy as np

from f1spec import oracle, reference
from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION, METRICS
from f1spec.conformance.cases.judging import Observation, Standard
from f1spec.conformance.cases.writing import map_leaves
from f1spec.conformance.subjects.capabilities import Capabilities, FunctionName
from f1spec.notation import Call, write_call, write_value
from f1spec.text import printable

_LONGEST_LINE = 2000


class Keywords(TypedDict, total=False):
    average: reference.Average | None
    beta: reference.Number
    labels: reference.Labels
    pos_label: reference.PosLabel
    sample_weight: reference.Weights
    samplewise: bool
    warn_for: Collection[reference.Metric]
    zero_division: reference.Fill


def assert_agrees(
    got: object,
    y_true: reference.Rows,
    y_pred: reference.Rows,
    *,
    function: FunctionName = "f1_score",
    float_bits: Literal[32, 64] = 64,
    **options: Unpack[Keywords],
) -> None:
    """Raise `AssertionError` unless `got` matches the oracle's `function` for this call.

    It must have the right shape and be within the tolerance for floats of `float_bits` bits.
    A call that the oracle refuses raises its `Refusal`. [ROUND-TOLERANCE]
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    if function not in METRICS:
        raise ValueError(f"Unknown function {function!r}. Choose one of {', '.join(METRICS)}.")
    standard = Standard(Capabilities(float_bits=float_bits).precision)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exact = getattr(reference, function)(y_true, y_pred, **options)
    observation = Observation(
        _case(function, y_true, y_pred, options),
        Outcome("result", _plain(exact)),
        Outcome("result", map_leaves(_exact, _plain(got))),
        standard,
    )
    if observation.symptom is None:
        return
    written = {name: _plain(value) for name, value in options.items()}
    facts = {
        "Call": write_call(Call(function, _plain(y_true), _plain(y_pred), written)),
        "Exact": write_value(exact) + (f" = {float(exact)}" if type(exact) is Fraction else ""),
        "Got": write_value(_plain(got)),
        "Tolerance": f"{_tolerance(observation)}, for {float_bits}-bit floats [ROUND-TOLERANCE]",
    }
    fault = "has the wrong type or shape" if observation.symptom == "shape" else "is wrong"
    if (
        replace(observation, standard=Standard(Capabilities(float_bits=32).precision)).symptom
        is None
    ):
        fault = "is only as precise as a float32; if that is intended, pass float_bits=32"
    lines = (f"  {name:<9}  {printable(text, _LONGEST_LINE)}" for name, text in facts.items())
    raise AssertionError("\n".join([f"The value {fault}.", *lines]))


def _case(function: str, y_true: object, y_pred: object, options: Mapping[str, object]) -> Case:
    """The same call on plain lists, whatever the containers. A matrix becomes label sets."""
    weights = options.get("sample_weight")
    data = oracle.read_data(y_true, y_pred, weights)
    plain = {**options, "sample_weight": None if weights is None else data.weights}
    if data.form == "1-D":
        return Case(function, [x for (x,) in data.truth], [x for (x,) in data.predicted], plain)
    if options.get("labels") is None:
        plain["labels"] = list(data.present)
    return Case(function, data.truth, data.predicted, plain)


def _plain(value: object) -> object:
    """Arrays, tensors and tuples as nested lists of Python's own values."""
    if hasattr(type(value), "tolist"):
        value = value.tolist()  # type: ignore[attr-defined]
    elif hasattr(type(value), "__array__"):
        value = np.asarray(value).tolist()
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _exact(value: object) -> object:
    """The exact value of a number. A bool is not a score, so it becomes text, which fails."""
    if isinstance(value, bool):
        return str(value)
    number = oracle.read_number(value)
    return value if number is None else number


def _tolerance(observation: Observation) -> str:
    rule, function, exact = observation.rule, observation.case.function, observation.expected.value
    if isinstance(exact, Fraction):
        return f"{float(rule.of_score(exact)):.2g}"
    scores = f"{float(rule.e):.2g} * x + {float(rule.of_score(0)):.2g} on a score x"
    counts = f"{float(rule.of_count(1, 0)):.2g} * c + {float(rule.of_count(0, 1)):.2g} * W"
    counts += " on a count c, where W = TP + FP + FN + TN"
    return {CONFUSION: counts, ALL_SCORES: f"{scores}; {counts}"}.get(function, scores)

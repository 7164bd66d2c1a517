"""The features of a case, and the clause that covers each one.

The features that trigger a bug are its conditions. They determine its clause, and which other
failures have the same cause.
"""

from collections.abc import Iterator
from typing import Any

from f1spec.conformance.cases import Case, styles
from f1spec.conformance.cases.containers import SPARSE_FORMATS
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION, Reading
from f1spec.conformance.cases.rows import is_compact
from f1spec.spec import AVERAGE_CLAUSES

FUNCTION_CLAUSES = {
    "f1_score": "DEF-F",
    "fbeta_score": "DEF-F",
    "precision_score": "DEF-PRECISION",
    "recall_score": "DEF-RECALL",
    ALL_SCORES: "DEF-FUNCTIONS",
    CONFUSION: "COUNT-MATRIX",
}
FORM_CLAUSES = {"1-D": "INPUT-1D", "matrix": "INPUT-MATRIX", "label sets": "INPUT-SETS"}
MANY_ROWS, TINY_WEIGHTS, WEAK = "many rows", "tiny weights", "weak"
# Removing rows tends to produce these features, whatever the bug is.
INCIDENTAL = frozenset({"a label on one side", "P or R undefined", "no hits"})

# The features that a finding may state and a deviation may list under `when`, in plain words.
WORDS = {
    "undefined": "a score of 0/0",
    "no hits": "errors and no true positive",
    "P or R undefined": "an undefined precision or recall",
    "no support": "no true label",
    "labels that do not count from 0": "labels that do not count from 0",
    "strings": "string labels",
    "a column": "a single column",
    "booleans or floats": "labels that are not plain integers",
    "a label on one side": "a label on one side only",
    "weights": "sample_weight",
    "a weight of 0": "a weight of 0",
    "fractional weights": "fractional weights",
    TINY_WEIGHTS: "weights below 0.01",
    "large weights": "weights above 100",
    "labels": "labels given",
    "pos_label": "pos_label given",
    "zero_division": "zero_division given",
    "beta": "beta other than 1",
    MANY_ROWS: "more than 20 rows",
    "many labels": "more than 8 labels",
    WEAK: "low precision and recall",
    **{words: words for words in (*styles.STYLES, *styles.SCORE_FEATURES)},
}

Features = dict[str, str]  # each feature with its clause, the most specific first


def features(case: Case, reading: Reading) -> Features:
    """The features of a valid case, apart from its mode."""
    parts = (_presentation, _containers, _bulk, _undefined, _weights, _options, _labels)
    return dict(pair for part in parts for pair in part(case, reading))


def mode(case: Case, reading: Reading) -> Features:
    """The function, average and form, where they differ from binary F1 of 1-D input.

    Every average is built from the labels' counts, so a bug under `None` affects them too.
    """
    average, found = reading.options.average, {}
    if case.function == CONFUSION:
        found[CONFUSION] = "COUNT-ROW" if average == "samples" else "COUNT-MATRIX"
    if average not in ("binary", None):
        found[average or ""] = AVERAGE_CLAUSES[average]
    if average not in ("binary", "samples"):
        found["by label"] = AVERAGE_CLAUSES[average]
    if average is None:
        found["listed"] = "AVG-NONE"
    if reading.data.form != "1-D":
        found["multilabel"] = FORM_CLAUSES[reading.data.form]
    if case.function != "f1_score":
        found.setdefault(case.function, FUNCTION_CLAUSES[case.function])
    return found


def _presentation(case: Case, reading: Reading) -> Iterator[tuple[str, str]]:
    if case.style:
        yield case.style, styles.STYLES[case.style]
    for words in styles.features_of(case.scores) if case.scores else ():
        yield words, styles.SCORE_FEATURES[words]


def _containers(case: Case, reading: Reading) -> Iterator[tuple[str, str]]:
    form = reading.data.form
    clauses = {
        "zero_division": "ZERO-DIVISION",
        "beta": "DEF-BETA",
        "labels": "LABELS-GIVEN",
        "pos_label": "AVG-BINARY",
        "sample_weight": "ROUND-EXACT",
    }
    for name, container in case.containers.items() if not is_compact(case) else ():
        clause = clauses.get(name, FORM_CLAUSES[form])
        if container.startswith(SPARSE_FORMATS):
            clause, container = "INPUT-SPARSE", "sparse"
        elif container == "pandas-series-reversed":
            clause = "INPUT-PAIRING"
        yield f"{name} as {container}", clause
    sides: list[Any] = [case.y_true, case.y_pred]
    if form == "label sets":
        yield "label sets", "INPUT-SETS"
    elif form == "1-D" and not is_compact(case):
        if any(isinstance(side[0], list) for side in sides):
            yield "a column", "INPUT-COLUMN"
        elif {type(label) for side in sides for label in side} & {bool, float}:
            yield "booleans or floats", "INPUT-LABEL"


def _bulk(case: Case, reading: Reading) -> Iterator[tuple[str, str]]:
    by_row = reading.options.average == "samples"
    if not reading.weighted and any(0 < 9 * c.tp < min(c.fp, c.fn) for c in reading.scored):
        yield WEAK, "DEF-F"
    if reading.size > 20:
        yield MANY_ROWS, "COUNT-ROW" if by_row else "COUNT-LABEL"
    if len(reading.data.present) > 8:
        yield "many labels", "COUNT-ROW" if by_row else "LABELS-DEFAULT"


def _undefined(case: Case, reading: Reading) -> Iterator[tuple[str, str]]:
    options = reading.options
    gaps = [reading.undefined(metric) for metric in options.metrics]
    is_nan = options.fill != options.fill
    if options.average == "weighted":
        for gap in gaps:
            pairs = zip(reading.terms, gap, strict=True)
            left = [weight for (_, weight), undefined in pairs if not (undefined and is_nan)]
            if left and not any(left):
                yield "no support", "AVG-NO-SUPPORT"
    if any(map(any, gaps)):
        if is_nan and options.average in ("macro", "weighted", "samples"):
            yield "nan in a mean", "ZERO-NAN"
        yield "undefined", "ZERO-DIVISION"
    if "zero_division" in case.options:
        yield "zero_division", "ZERO-DIVISION"


def _weights(case: Case, reading: Reading) -> Iterator[tuple[str, str]]:
    if reading.weighted:
        weights, unit = reading.in_units  # integers compare far faster than fractions
        if 0 in weights:
            yield "a weight of 0", "WEIGHT-ZERO"
        if 0 < min(filter(None, weights), default=0) * unit < 0.01:
            yield TINY_WEIGHTS, "WEIGHT-VALID"
        if max(weights) * unit > 100:
            yield "large weights", "ROUND-EXACT"
        clause = {"samples": "AVG-SAMPLES", "weighted": "AVG-WEIGHTED"}
        yield "weights", clause.get(reading.options.average or "", "COUNT-LABEL")
        if not reading.whole_weights:
            yield "fractional weights", "ROUND-EXACT"


def _options(case: Case, reading: Reading) -> Iterator[tuple[str, str]]:
    binary, squared = reading.options.average == "binary", reading.options.beta_squared
    if "pos_label" in case.options:
        yield "pos_label", "AVG-BINARY" if binary else "AVG-POS-LABEL"
    if "labels" in case.options:
        yield "labels", "AVG-BINARY" if binary else "LABELS-GIVEN"
    if 0 in (squared.numerator, squared.denominator):
        yield "beta at an end", "DEF-BETA"
    if squared.numerator != squared.denominator:
        yield "beta", "DEF-F"
    if "warn_for" in case.options:
        yield "warn_for", "ZERO-WARNING"


def _labels(case: Case, reading: Reading) -> Iterator[tuple[str, str]]:
    present, average = list(reading.data.present), reading.options.average
    if present != list(range(len(present))) and present != [1]:
        clause = "AVG-BINARY" if average == "binary" else "LABELS-DEFAULT"
        if any(isinstance(label, str) for label in present):
            yield "strings", "AVG-BINARY" if average == "binary" else "INPUT-LABEL"
        yield "labels that do not count from 0", clause
    missed = [c for c in reading.scored if c.tp == 0 and (c.fp or c.fn)]
    by_label = average not in ("binary", "samples")
    if by_label and any(not c.tp and bool(c.fp) != bool(c.fn) for c in reading.label_counts):
        yield "a label on one side", "LABELS-DEFAULT"
    if any(not (counts.fp and counts.fn) for counts in missed):
        yield "P or R undefined", "ZERO-UNDEFINED"
    if missed:
        yield "no hits", "ZERO-UNDEFINED"

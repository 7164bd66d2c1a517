"""Whatever a case is presented as, reading that back gives the counts that the oracle scores."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from f1spec import reference, spans, spec
from f1spec.conformance.cases import Case, styles
from f1spec.conformance.cases.expectation import read
from f1spec.conformance.subjects.calls.call import Argument, Call
from f1spec.conformance.subjects.calls.presenters import arrays, presented, tags
from f1spec.notation import read_value

SIDES = Argument("y_true"), Argument("y_pred")


def cases(row, **options):
    rows = st.lists(st.tuples(row, row), min_size=1, max_size=12)
    return rows.map(lambda x: Case("f1_score", *map(list, zip(*x, strict=True)), options))


BINARY = cases(st.integers(0, 1))
MATRICES = cases(st.lists(st.integers(0, 1), min_size=6, max_size=6), average="macro")


def in_every_way(call, case):
    for scores, style in call.presentations():
        yield presented(call, replace(case, scores=scores, style=style))


def multiset_counts(true, predicted):
    """[COUNT-TOKENS]"""
    hits = (Counter(true) & Counter(predicted)).total()
    return reference.Counts(hits, len(predicted) - hits, len(true) - hits)


def test_the_example_of_the_clause_on_tokens():
    (example,) = spec.worked("counts.md")
    counts = multiset_counts(example["true"].split(), example["pred"].split())
    assert counts == reference.Counts(*read_value(example["counts"]))
    assert reference.score_counts([counts], average="binary")[2] == read_value(example["gives"])


@given(BINARY)
def test_text(case):
    for shown in in_every_way(Call(SIDES, takes="text"), case):
        assert [multiset_counts(shown.y_true.split(), shown.y_pred.split())] == read(case).scored


def test_repeats_repeat():
    case = Case("f1_score", [1, 1, 0, 1, 1], [1, 1, 1, 0, 0], style=styles.REPEATS)
    shown = presented(Call(SIDES, takes="tokens"), case)
    assert (sorted(shown.y_true), shown.y_pred) == (["cat", "cat", "dog", "dog"], ["cat"] * 3)


@pytest.mark.parametrize("scheme", ["lenient", "iob2", "iobes"])
@given(MATRICES)
def test_tags(scheme, case):
    due = {tags.type_name(j): c for j, c in enumerate(read(case).scored) if c.tp + c.fp + c.fn}
    for shown in in_every_way(Call(SIDES, takes="tags", scheme=scheme), case):
        assert spans.count_spans(shown.y_true, shown.y_pred, scheme=scheme) == due


@pytest.mark.parametrize("inclusive", [False, True])
@pytest.mark.parametrize("logits", [False, True])
@given(BINARY)
def test_scores_fall_on_their_side_even_in_float32(logits, inclusive, case):
    arguments = (*SIDES, Argument("threshold"))
    call = Call(arguments, takes="probabilities", logits=logits, inclusive=inclusive, threshold=0.3)
    for shown in in_every_way(call, case):
        scores, cut = np.array(shown.y_pred, np.float32), np.float32(shown.options["threshold"])
        scores = 1 / (1 + np.exp(-scores)) if logits else scores
        assert (scores >= cut if inclusive else scores > cut).tolist() == case.y_pred


@pytest.mark.parametrize("logits", [False, True])
@given(cases(st.integers(0, 3), average="macro"))
def test_class_scores(logits, case):
    for shown in in_every_way(Call(SIDES, takes="class-scores", logits=logits), case):
        assert np.array(shown.y_pred, np.float32).argmax(axis=1).tolist() == case.y_pred


@pytest.mark.parametrize(
    ("layout", "shape"), [("batch", (3, 4, 6)), ("image", (2, 6, 2, 3)), ("masks", (12, 2, 3))]
)
def test_layouts_keep_each_cell_beside_its_partner(layout, shape):
    gold, predicted = np.random.default_rng(0).integers(0, 2, (2, 12, 6))
    case = Case("f1_score", gold.tolist(), predicted.tolist(), {"average": "micro"})
    shown = presented(Call(SIDES, layout=layout, container="numpy"), case)
    assert layout in arrays.LAYOUTS
    assert np.shape(shown.y_true) == shape
    hits = np.sum(np.multiply(shown.y_true, shown.y_pred))
    assert Fraction(2 * int(hits), int(gold.sum() + predicted.sum())) == reference.f1_score(
        gold, predicted, average="micro"
    )


def test_a_confusion_matrix_has_gold_in_its_rows_and_every_declared_class():
    case = Case("f1_score", [0, 0, 1], [0, 1, 1], {"average": "macro", "labels": [0, 1, 2]})
    shown = presented(Call((Argument("cm"),), takes="matrix"), case)
    assert shown.options == {"cm": [[1, 1, 0], [0, 1, 0], [0, 0, 0]]}

"""The figures of a file are the oracle's."""

import json
import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from f1spec import reference
from tests.audit.support import (
    GOLD,
    PREDICTED,
    counts,
    counts_in,
    exact,
    lines,
    oracle_counts,
    report,
    stops,
)
from tests.support import comparable

FILE = "f.jsonl --true-column t --pred-column p --weight-column w"


def agrees(rows, zero_division, beta="1", labels=None):
    lines(
        "f.jsonl", *(json.dumps({"t": t, "p": p, "w": float(w)}, default=list) for t, p, w in rows)
    )
    listed = ["--labels", *labels] if labels else []
    document = report(f"score {FILE} --zero-division {zero_division} --beta {beta}", *listed)
    y_true, y_pred, weights = zip(*rows, strict=True)
    options = {"labels": labels, "sample_weight": weights}
    assert counts_in(document) == oracle_counts(y_true, y_pred, **options)
    for average in [None, *document["averages"]]:
        *expected, _ = reference.precision_recall_fscore_support(
            y_true, y_pred, beta=float(beta), average=average, zero_division=float(zero_division),
            **options,
        )  # fmt: skip
        found = [
            exact(document["averages"][average][name])
            if average
            else [exact(label[name]) for label in document["labels"]]
            for name in ("precision", "recall", "f1" if beta == "1" else "fbeta")
        ]
        assert comparable(found) == comparable(expected), average
    return document


@settings(max_examples=80)
@given(st.data())
def test_any_file_and_options(data):
    """[AVG-NONE] [AVG-MICRO] [AVG-MACRO] [AVG-WEIGHTED] [AVG-SAMPLES] [WEIGHT-ZERO] [DEF-BETA]"""
    label = st.sampled_from("abc")
    is_multilabel = data.draw(st.booleans())
    cell = st.sets(label) if is_multilabel else label
    rows = data.draw(st.lists(st.tuples(cell, cell, st.sampled_from([0, 1, 3, Fraction(1, 4)]))))
    rows.append(({"a"} if is_multilabel else "a", data.draw(cell), 1))
    others = data.draw(st.none() | st.lists(st.sampled_from("bcd"), unique=True))
    document = agrees(
        rows,
        data.draw(st.sampled_from(["0", "1", "nan"])),
        data.draw(st.sampled_from(["1", "0", "0.5", "2", "inf"])),
        None if others is None else [*others, "a"],
    )
    assert (
        list(document["averages"]) == ["micro", "macro", "weighted"] + ["samples"] * is_multilabel
    )


@pytest.mark.parametrize("zero_division", ["0", "1", "nan"])
def test_a_thousand_labels_and_more(zero_division):
    draw = random.Random(0).randrange
    rows = [(f"x{draw(1200)}", f"x{draw(1200)}", 1) for _ in range(1500)]
    assert len(agrees([*rows, ("x1", "x1", 1)], zero_division)["labels"]) > 1000


def test_how_much_zero_division_moves_each_figure():
    """[ZERO-DIVISION] [ZERO-NAN]"""
    document = report(f"score {lines('g.txt', *'aab')} {lines('p.txt', *'aaa')}")
    assert [label["undefined"] for label in document["labels"]] == [[], ["precision"]]
    assert {
        (each["average"], each["metric"], each["count"]): [
            score["exact"] for score in each["zero_division"].values()
        ]
        for each in document["undefined"]
    } == {
        ("macro", "precision", 1): ["1/3", "5/6", "2/3"],
        ("weighted", "precision", 1): ["4/9", "7/9", "2/3"],
    }


def test_nan_is_null_and_so_is_a_fraction_past_a_thousand_digits():
    lines("f.csv", "t,p,w", "0,0,1")
    line = "score f.csv --true-column t --pred-column p --weight-column w --zero-division nan"
    assert report(line)["averages"]["binary"]["f1"] == {"value": None, "exact": None}
    lines("f.csv", "t,p,w", "1,1,1", "0,1,0.01e-999")
    assert report(line)["averages"]["binary"]["f1"] == {"value": 1.0, "exact": None}


def test_leaving_a_label_out_and_dropping_its_rows_are_apart():
    """[LABELS-GIVEN]"""
    files = f"{lines('g.txt', *GOLD)} {lines('p.txt', *PREDICTED)}"
    assert counts(f"{files} --exclude-label bird") == {"cat": (2, 1, 1), "dog": (1, 1, 1)}
    dropped = {"cat": (2, 1, 1), "dog": (1, 0, 1)}
    assert counts(f"{files} --drop-rows-of bird") == {"bird": (0, 1, 0)} | dropped
    assert counts(f"{files} --drop-rows-of bird --exclude-label bird") == dropped


def test_the_positive_label():
    """[AVG-BINARY]"""
    files = f"{lines('g.txt', 'yes', 'yes', 'no')} {lines('p.txt', 'yes', 'no', 'no')}"
    assert "binary" not in report(f"score {files}")["averages"]
    for label, recall in (("yes", "1/2"), ("no", "1")):
        found = report(f"score {files} --pos-label {label}")
        assert found["averages"]["binary"]["recall"]["exact"] == recall


@pytest.mark.parametrize(
    ("options", "part"),
    [
        ("--exclude-label fish", "'bird', 'cat', 'dog'"),
        ("--drop-rows-of fish", "--drop-rows-of"),
        ("--labels cat,dog", "spaces"),
        ("--labels cat cat", "[LABELS-VALID]"),
        ("--labels cat --exclude-label cat", "No label is left"),
        ("--pos-label cat", "[AVG-BINARY]"),
        ("--beta -1", "[DEF-BETA]"),
        ("--zero-division warn", "0 or 1 or nan"),
        ("--header --no-header", "Keep only one"),
        ("--inclusive", "--threshold"),
        ("--weight-column w", "no column 'w'"),
        ("--encoding rot13", "not a text encoding"),
    ],
)
def test_an_option_that_cannot_apply_stops(options, part):
    stops(f"{lines('g.txt', *GOLD)} {lines('p.txt', *PREDICTED)} {options}", part)

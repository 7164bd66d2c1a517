"""`f1spec.audit.score`, `audit` and `verify`."""

import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from typer.testing import CliRunner

from f1spec import reference
from f1spec.audit import DoubtWarning, audit, score, verify
from f1spec.cli import app

GOLD, PREDICTED = [0, 1, 2, 2, 1, 0], [0, 1, 1, 2, 0, 0]
MACRO = reference.f1_score(GOLD, PREDICTED, average="macro")
ORDER = [3, 0, 5, 1, 4, 2]
pytestmark = pytest.mark.filterwarnings("error::f1spec.audit.DoubtWarning")


def f1(*data, average="macro", **options):
    return score(*data, **options).averages[average]["f1"]


def saved(name, labels):
    Path(name).write_text("".join(f"{each}\n" for each in ["label", *labels]))
    return name


@pytest.mark.parametrize(
    "make",
    [
        tuple,
        np.array,
        pd.Series,
        pl.Series,
        lambda y: np.array(y, float),
        lambda y: np.array(y, object)[:, None],
        lambda y: [str(y[0]), np.int8(y[1]), float(y[2]), *y[3:]],
        lambda y: pd.Series(y, dtype="Int64", name="y"),
        lambda y: pd.Series(y, dtype="category"),
        lambda y: pd.DataFrame({"label": y, "spare": [object(), 1, "a", None, {}, 0.5]}),
        lambda y: pl.DataFrame({"label": y}).lazy(),
        lambda y: Path(saved("y.csv", y)),
    ],
)
def test_any_container_goes_with_any_other(make):
    assert f1(make(GOLD), PREDICTED) == f1(GOLD, make(PREDICTED)) == MACRO


def in_pandas(array):
    return pd.Series(pd.arrays.ArrowExtensionArray(array))


@pytest.mark.parametrize(
    "make",
    [
        pa.array,
        lambda y: pa.chunked_array([y]),
        lambda y: pa.chunked_array([pa.array(y).dictionary_encode()]),
        lambda y: pa.chunked_array([pa.array(y).dictionary_encode("encode")]),
        pd.array,
        pd.Categorical,
        lambda y: pd.Index(pd.array(y)),
        lambda y: in_pandas(pa.array(y)),
        lambda y: in_pandas(pa.array(y).dictionary_encode("encode")),
        lambda y: pd.Index(in_pandas(pa.array(y).dictionary_encode("encode"))),
        lambda y: pc.run_end_encode(pa.array(y)),
        lambda y: in_pandas(pc.run_end_encode(pa.array(y))),
    ],
)
@pytest.mark.parametrize(("a", "b"), [("a", "b"), (2**53, 2**53 + 1)])
def test_a_missing_label_stays_missing_and_alters_no_other(make, a, b):
    assert f1(make([a, b, None]), [b, b, b], average="micro", drop_unlabelled=True) == 0.5


@pytest.mark.parametrize("make", [lambda array: array, in_pandas])
def test_a_missing_label_in_an_arrow_list_is_refused_and_alters_no_other(make):
    with pytest.raises(ValueError, match=f"{2**53 + 1}.* has an empty item"):
        score(make(pa.array([[2**53 + 1, None]])), [[1]])


def test_a_frame_gives_what_it_gives_saved():
    frame = pd.DataFrame({"y_true": GOLD, "y_pred": PREDICTED, "w": [0.1] * 5 + [3]}, index=ORDER)
    frame.to_parquet("both.parquet")
    ours, theirs = (score(each, weight_column="w").to_dict() for each in (frame, "both.parquet"))
    assert {key for key in ours if ours[key] != theirs[key]} == {"inputs", "reading"}


@pytest.mark.parametrize("name", [None, "doc"])
def test_a_shuffled_index_stops_the_run(name):
    gold, predicted = (pd.Series(y).rename_axis(name) for y in (GOLD, PREDICTED))
    with pytest.raises(
        ValueError, match=r"another order.*\n  Where: predictions, row 1\n"
    ) as error:
        score(gold, predicted.iloc[ORDER])
    assert "by_position=True" in error.value.__notes__[0]
    assert f1(gold, predicted.iloc[ORDER], id=name or "__index_level_0__") == MACRO
    assert f1(gold.iloc[ORDER], predicted.iloc[ORDER]) == MACRO


def test_an_index_named_id_joins():
    gold, predicted = (pd.Series(y).rename_axis("id") for y in (GOLD, PREDICTED))
    assert f1(gold, predicted.iloc[ORDER]) == MACRO


@pytest.mark.parametrize(
    "gold",
    [GOLD, pd.Series(GOLD, pd.Index(list("abcdef"), name="doc")), pd.Series(GOLD, range(9, 15))],
)
def test_an_index_that_may_be_out_of_step_warns(gold):
    predicted = pd.Series(PREDICTED, ORDER)
    with pytest.warns(DoubtWarning) as caught:
        score(gold, predicted)
    assert caught[0].filename == __file__


def test_shuffled_gold_beside_a_list_warns_but_a_split_does_not():
    with pytest.warns(DoubtWarning, match="by_position=True"):
        score(pd.Series(GOLD, ORDER), PREDICTED)
    assert f1(pd.Series(GOLD, ORDER), PREDICTED, by_position=True) == MACRO
    assert f1(pd.Series(GOLD, [9, 2, 7, 4, 0, 12]), PREDICTED) == MACRO


@pytest.mark.parametrize("gap", [None, float("nan"), pd.NA, pd.NaT, np.float32("nan")])
def test_a_missing_value_is_no_label(gap):
    with pytest.raises(ValueError, match=r"Where: gold, row 2\n"):
        score(["a", gap, "b"], ["a", "a", "b"])
    assert f1(["a", "a"], pd.Series(["a", gap], dtype=object), missing="wrong") == Fraction(2, 3)


def test_sets_are_never_rows_of_a_matrix():
    gold, predicted = [{0}, {1}, {0, 1}], [{0, 1}] * 3
    assert f1(gold, predicted, average="micro") == Fraction(4, 5)
    assert f1(np.array([[1, 0], [0, 1], [1, 1]]), [[1, 1]] * 3, average="micro") == Fraction(4, 5)


@pytest.mark.parametrize("make", [np.array, list, lambda rows: [list(row) for row in rows]])
def test_scores_keep_their_width(make):
    scores = np.array([[0.1, 0.9], [0.7, 0.1]], np.float32)
    np.save("scores.npy", scores)
    gold = np.array([[0, 1], [1, 0]])
    assert f1(gold, make(scores), threshold=0.1) == f1(gold, "scores.npy", threshold=0.1)


@pytest.mark.parametrize(
    "make",
    [
        pd.array,
        pd.Categorical,
        pd.arrays.SparseArray,
        lambda scores: pd.Series(pd.array(scores)).astype("category"),
        lambda scores: in_pandas(pa.array(scores, from_pandas=True)).astype("category"),
        lambda scores: pa.array(scores, from_pandas=True).dictionary_encode(),
        lambda scores: pa.chunked_array([pa.array(scores).dictionary_encode()]),
        lambda scores: in_pandas(pa.array(scores, from_pandas=True).dictionary_encode("encode")),
        lambda scores: in_pandas(pc.run_end_encode(pa.array(scores, from_pandas=True))),
    ],
)
def test_coded_scores_keep_their_width_and_their_gaps(make):
    """[DECIDE-THRESHOLD]: widened, the 0.1 would be above the threshold."""
    assert f1([0, 1, 1], make(np.array([0.1, 0.9, 0.9], np.float32)), threshold=0.1) == 1
    with pytest.raises(ValueError, match=r"Where: predictions, row 2\n"):
        score([0, 1, 1], make(np.array([0.1, np.nan, 0.9], np.float32)), threshold=0.1)


def test_lists_of_tags():
    gold, predicted = [["B-X", "I-X", "O"], ["B-Y"]], [["B-X", "O", "O"], ["B-Y"]]
    assert f1(gold, predicted, spans="iob2", average="micro") == Fraction(1, 2)


def test_a_confusion_matrix():
    table = pd.crosstab(
        pd.Series(GOLD).map("abc".__getitem__), pd.Series(PREDICTED).map("abc".__getitem__)
    )
    for matrix in (table, table.to_numpy(), table.iloc[::-1]):
        assert f1(matrix, confusion_matrix="true-rows") == MACRO


def test_slices_and_a_map():
    Path("map.json").write_text('{"2": "1"}')
    gold = pd.DataFrame({"label": GOLD, "lang": ["de"] * 3 + ["en"] * 3})
    slices = score(gold, PREDICTED, by="lang", map=Path("map.json")).slices
    assert [slices[lang]["micro"]["f1"] for lang in ("de", "en")] == [1, Fraction(2, 3)]


def test_options_are_python_values():
    report = score(GOLD, PREDICTED, labels=np.array([2, 7]), zero_division=1.0, beta=0.5, id=None)
    assert report.signature.endswith(",labels=2,labels=7,zero-division=1,beta=0.5")
    assert (report.labels["2"]["fn"], report.labels["7"]["recall"]) == (1, 1)
    assert str(score(GOLD, PREDICTED, signature=report.signature)) == str(report)
    with pytest.raises(TypeError, match="Did you mean 'threshold'"):
        score(GOLD, PREDICTED, treshold=0.5)


@pytest.mark.parametrize(
    ("gold", "options", "message"),
    [
        ([], {}, "^There are no rows.*\n  Where: gold$"),
        (pd.DataFrame(), {}, "^There are no rows.*\n  Where: gold$"),
        ({0, 1}, {}, "of type set.\n  Where: gold\n"),
        (np.zeros((6, 2, 2)), {}, "array of float64.*\n  Where: gold\n"),
        ([object()] * 6, {}, "Where: gold, row 1\n"),
        ("absent.csv", {}, "File not found"),
        (GOLD, {"labels": []}, "labels is empty"),
        (GOLD, {"argmax": "no"}, "True or False"),
        (GOLD, {"record": "record.json"}, "record needs files"),
        (GOLD, {"claims": {"macro-f1": 0.70}}, "trailing zeros"),
        (GOLD, {"claims": []}, "claims is empty"),
    ],
)
def test_bad_input(gold, options, message):
    with pytest.raises(ValueError, match=message):
        audit(gold, PREDICTED, **{"claims": "macro-f1=0.5"} | options)


def test_the_report_is_that_of_the_command():
    files = saved("g.csv", GOLD), saved("p.csv", PREDICTED)
    report = audit(*files, claims={"macro-f1": "0.656", "micro-f1": "0.70"}, title="Table 3")
    words = ["audit", *files, "--claim=macro-f1=0.656", "--claim=micro-f1=0.70", "--title=Table 3"]
    assert f"{report}\n" == f"{report!r}\n" == CliRunner().invoke(app, words).stdout
    assert report.to_dict() == json.loads(CliRunner().invoke(app, [*words, "--format=json"]).stdout)
    assert report.claims == {"macro-f1=0.656": True, "micro-f1=0.70": False}
    assert not report
    assert not report.is_reproduced


def test_a_notebook_gets_a_fragment_without_styles():
    report = score(["<style>", "<b>"], ["<style>", "<style>"])
    html = report._repr_html_()
    assert html.startswith("<div")
    assert "<table" in html
    assert "&lt;style&gt;" in html
    assert not any(tag in html for tag in ("<style", "<html", "<body", "<script"))
    assert report.render("html").startswith("<!doctype")


def test_a_record_verifies_until_a_file_changes():
    audit(saved("g.csv", GOLD), saved("p.csv", PREDICTED), claims="macro-f1=0.656", record="r.json")
    assert verify("r.json")
    saved("p.csv", GOLD)
    assert not (verification := verify(Path("r.json")))
    assert "sha256" in str(verification)


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "polars", None)
    with pytest.raises(ImportError, match=r"\[audit\]"):
        score(GOLD, PREDICTED)


def test_polars_loads_late_and_pandas_needs_no_pyarrow():
    code = """if True:
        import sys, f1spec
        sys.modules["pyarrow"] = None
        score = f1spec.audit.score
        assert "polars" not in sys.modules
        import pandas as pd
        frame = pd.DataFrame({"y_true": ["a", "b"], "y_pred": pd.Categorical(["a", "a"])})
        print(score(frame).averages["micro"]["f1"])"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1/2\n"

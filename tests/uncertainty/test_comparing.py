"""The paired test, against every swap and against SciPy; and the command."""

import json
import math
import shutil
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats

from f1spec import reference
from f1spec.audit import compare, score
from f1spec.conventions import Question
from f1spec.uncertainty import paired
from tests.audit.support import lines, refusal, run, validator_of, write
from tests.support import ROOT
from tests.uncertainty.support import counted, systems_of


def compared(rows, q, draws=200):
    return paired.compared(*systems_of(counted(rows), q), draws, 0, 0.95)


def by_every_swap(rows, q):
    def difference(swaps):
        truth, *systems = zip(
            *((t, *[a, b][::s]) for (t, a, b), s in zip(rows, swaps, strict=True)), strict=True
        )
        options = {"labels": q.labels, "average": q.average.replace("binary", "micro")}
        a, b = (
            reference.precision_recall_fscore_support(truth, x, zero_division=q.fill, **options)
            for x in systems
        )
        return abs(a[reference.METRICS.index(q.metric)] - b[reference.METRICS.index(q.metric)])

    observed = difference([1] * len(rows))
    hits = sum(not difference(each) < observed for each in product([1, -1], repeat=len(rows)))
    return observed, hits / 2 ** len(rows)


ROWS = st.lists(st.tuples(*[st.sampled_from("aabc")] * 3), min_size=1, max_size=6)
METRICS = st.sampled_from(reference.METRICS)
FILLS = st.sampled_from([Fraction(0), Fraction(1), math.nan])


@settings(max_examples=150)
@given(ROWS, METRICS, FILLS, st.sampled_from([("binary", ["a"]), ("micro", ["a", "b", "c"])]))
def test_the_exact_test_equals_every_swap(rows, metric, fill, mode):
    """[COMPARE-TEST] [COMPARE-EXACT]"""
    q = Question(metric, mode[0], {}, mode[1], 0, fill=fill)
    observed, due = by_every_swap(rows, q)
    assume(not math.isnan(observed))
    found = compared(rows, q)
    assert (found.is_exact, abs(found.a - found.b)) == (True, observed)
    assert found.p_value >= found.p_of_swaps == pytest.approx(due, abs=1e-14)


@settings(max_examples=25)
@given(ROWS, METRICS, FILLS, st.sampled_from(["macro", "weighted", "micro"]))
def test_the_drawn_test_is_near_every_swap_with_all_its_ties(rows, metric, fill, average):
    """[COMPARE-DRAWS]"""
    q = Question(metric, average, {}, ["a", "b"], 0, fill=fill)
    observed, due = by_every_swap(rows, q)
    assume(not math.isnan(observed))
    assert compared(rows, q, 3000).p_of_swaps == pytest.approx(due, abs=0.04)


def of_kinds(kinds):
    return list(map(list, zip(*Counter(kinds).elements(), strict=True)))


def test_the_worked_example():
    kinds = {"111": 19, "110": 28, "101": 6, "100": 50, "011": 5, "010": 43, "001": 9}
    found = compare(*of_kinds(kinds), metric="f1")
    assert (found.a, found.b) == (Fraction(47, 99), Fraction(25, 71))
    assert found.p_value == pytest.approx(0.02955137150557705, rel=1e-14)
    assert "A has a higher f1 than B" in str(found)


def test_systems_that_always_agree_may_still_differ():
    """[COMPARE-DIFFERENCE]"""
    found = compare(*of_kinds({"111": 24, "100": 6}), metric="accuracy")
    assert (found.interval, found.p_value) == (pytest.approx((-0.092930, 0.092930), abs=5e-7), 1)


def test_few_predictions_make_a_precision_unsure():
    """[COMPARE-UNLIKE]"""
    rows = of_kinds({"111": 8, "101": 62, "001": 40, "100": 30, "000": 60})
    found = compare(*rows, metric="precision").to_dict()
    assert (found["p_of_swaps"], found["p_value"]) == pytest.approx((1.1e-5, 0.053347), abs=5e-7)


def test_a_mean_that_leaves_rows_out_is_as_unsure_as_the_pooled_figure():
    kinds = {"ppp": 8, "p p": 62, "n p": 40, "p  ": 30, "n  ": 60}
    rows = [[x.split() for x in side] for side in of_kinds(kinds)]
    found = compare(
        *rows, metric="samples-precision", zero_division="nan", cells="lists", draws=500
    )
    assert found.p_value > 0.05


@pytest.mark.parametrize("changed", [0, 1])
def test_one_system_s_empty_columns_are_no_evidence_against_it(changed):
    gold = [["x"], ["y"], ["x", "y"], []] * 50
    flags = pl.DataFrame({label: [int(label in row) for row in gold] for label in "xyz"})
    found = compare(gold, flags, [["y"]] * changed + gold[changed:], metric="macro-f1", draws=200)
    assert (found.a, found.to_dict()["p_of_swaps"]) == (Fraction(2, 3), 1)


def test_one_rare_label_does_not_hide_a_clear_difference():
    rows = of_kinds({"aaa": 400, "aba": 80, "bbb": 400, "bab": 80, "caa": 1})
    found = compare(*rows, metric="macro-f1", fail_if_worse=True, draws=500)
    assert (bool(found), found.p_value) == (False, 1 / 501)
    assert "cannot be trusted" in found.to_dict()["conclusion"]
    unreachable = compare(*rows, metric="macro-f1", draws=500, level=0.999)
    assert "no result can be significant" in unreachable.notes[0]


def test_equal_precisions_are_seldom_called_different():
    """Both are 0.7, on about 40 predictions and 400. Swaps alone reject far too often."""
    kinds = counted(["111", "101", "100", "011", "001", "000"])
    chances = np.array([28, 252, 120, 12, 108, 480]) / 1000
    q, alarms = Question("precision", "binary", {}, ["1"], 0), Counter()
    for times in np.random.RandomState(0).multinomial(1000, chances, 200).tolist():
        systems = systems_of(dict(zip(kinds, times, strict=True)), q)
        found = paired.compared(*systems, 1, 0, 0.95)
        alarms.update(swaps=int(found.p_of_swaps <= 0.05), test=int(found.p_value <= 0.05))
    assert alarms["test"] <= 16 < alarms["swaps"]


def test_the_conclusion_says_when_the_interval_and_the_test_disagree():
    found = compare(*of_kinds({"110": 5, "111": 5, "100": 5}), metric="accuracy")
    assert found.interval[0] > 0
    assert "The interval excludes 0, so it and the test disagree" in str(found)
    assert "disagree:" not in str(compare(*of_kinds({"110": 15, "111": 20}), metric="accuracy"))


@settings(max_examples=15)
@given(st.lists(st.tuples(*map(st.sampled_from, ["ab", "abc", "abd"])), min_size=1, max_size=6))
@pytest.mark.filterwarnings("ignore::f1spec.audit.DoubtWarning")
def test_each_system_and_each_swap_has_the_labels_that_are_present(rows):
    def difference(swaps):
        pairs = ((t, *[a, b][::s]) for (t, a, b), s in zip(rows, swaps, strict=True))
        truth, *both = zip(*pairs, strict=True)
        a, b = (reference.f1_score(truth, x, average="macro", zero_division=0) for x in both)
        return abs(a - b)

    truth, a, b = map(list, zip(*rows, strict=True))
    found = compare(truth, a, b, metric="macro-f1", draws=3000)
    assert [found.a, found.b] == [score(truth, x).averages["macro"]["f1"] for x in (a, b)]
    every = [difference(each) for each in product([1, -1], repeat=len(rows))]
    due = np.mean([each >= every[0] for each in every])
    assert found.to_dict()["p_of_swaps"] == pytest.approx(due, abs=0.04)


@pytest.mark.parametrize("metric", ["recall", "fnr", "iou"])
def test_only_a_significantly_worse_system_fails(metric):
    rows = of_kinds({"110": 15, "111": 20, "101": 2, "000": 9})
    for name, labels in zip(("g", "good", "bad"), rows, strict=True):
        lines(f"{name}.txt", *labels)
    statuses = [
        run(f"compare g.txt {pair} --metric {metric} --fail-if-worse").exit_code
        for pair in ("bad.txt good.txt", "good.txt bad.txt", "bad.txt bad.txt")
    ]
    assert statuses == [1, 0, 0]
    line = f"compare g.txt bad.txt good.txt --metric {metric}"
    assert run(line).exit_code == run(f"{line} --fail-if-worse --level 0.9999").exit_code == 0
    worse = rows[0], rows[2], rows[1]
    assert compare(*worse, metric=metric).is_a_worse
    assert compare(*worse, metric=metric)
    assert not compare(*worse, metric=metric, fail_if_worse=True)


@pytest.mark.parametrize("names", ["both.csv", "g.csv both.csv", "--labels a b c both.csv"])
def test_the_systems_may_be_columns_of_one_file(files, names):
    lines("both.csv", "id,label,new,old", "1,a,a,a", "2,b,b,a", "3,a,a,a", "4,b,b,c")
    line = f"compare --pred-column new --pred-column old --metric micro-f1 --record r.json {names}"
    assert "Column" in run(line).stdout
    validator_of("comparison").validate(found := json.loads(Path("r.json").read_bytes()))
    assert (found["a"]["exact"], found["b"]["exact"], found["p_value"]) == ("1", "1/2", 0.5)
    assert run("verify r.json").exit_code == 0
    assert "name each with --pred-column" in refusal("compare both.csv --metric micro-f1")


@pytest.mark.parametrize("threshold", ["-0.2", "1", "50", "0 --inclusive"])
def test_a_threshold_must_not_flatten_the_other_system_s_labels(threshold):
    lines("g.txt", 1, 0, 1, 0), lines("a.txt", 60, -3, 70, 0.5), lines("b.txt", 1, 0, 0, 0)
    line = "compare g.txt a.txt b.txt --metric f1 --threshold"
    assert "The predictions of B are 0/1 labels" in refusal(f"{line} {threshold}")
    assert run(f"{line} 0.7").exit_code == 0
    lines("b.txt", 1, 0, 0.4, 0)
    assert run(f"{line} {threshold}").exit_code == 0


def test_a_long_sign_test_is_scipy_s():
    rows = Counter({"aab": 5200, "aba": 4900, "bbb": 30}).elements()
    found = compared(list(rows), Question("recall", "micro", {}, ["a", "b"], 0))
    assert found.p_value == pytest.approx(stats.binomtest(5200, 10100).pvalue, rel=1e-9)


def macro_f1(truth, predicted):
    hits = [((truth == k) & (predicted == k)).sum(axis=-1) for k in range(3)]
    sizes = [(truth == k).sum(axis=-1) + (predicted == k).sum(axis=-1) for k in range(3)]
    return np.mean(2 * np.array(hits) / sizes, axis=0)


@pytest.fixture(scope="module")
def systems():
    random = np.random.RandomState(1)
    truth = random.randint(3, size=200)
    return truth, *(
        np.where(random.rand(200) < x, truth, random.randint(3, size=200)) for x in (0.7, 0.6)
    )


def test_the_draws_agree_with_scipy(systems):
    """[COMPARE-DIFFERENCE]"""
    truth, a, b = systems
    found, seeded = compare(truth, a, b, metric="macro-f1"), {"vectorized": True, "random_state": 0}
    due = stats.permutation_test(
        (a, b),
        lambda a, b, axis: macro_f1(truth, a) - macro_f1(truth, b),
        permutation_type="samples",
        **seeded,
    )
    assert 0.02 < found.p_value == pytest.approx(due.pvalue, abs=0.025)
    due = stats.bootstrap(
        systems,
        lambda t, a, b, axis: macro_f1(t, a) - macro_f1(t, b),
        paired=True,
        method="percentile",
        **seeded,
    )
    assert found.interval == pytest.approx(tuple(due.confidence_interval), abs=0.005)


@pytest.mark.parametrize("average", ["macro", "samples"])
def test_the_order_of_rows_changes_no_result(systems, average):
    rows = list(zip(*(map(str, each) for each in systems), strict=True))
    q = Question("f-score", average, {}, list("012"), 0)
    due = compared(rows, q)
    assert compared(rows[::-1], q) == due
    if average == "samples":  # of one label a row, it is accuracy
        assert due.a == compared(rows, replace(q, average="micro")).a


@pytest.fixture
def files():
    lines("g.csv", "id,label", "1,a", "2,b", "3,a", "4,b")
    lines("a.csv", "id,label", "4,b", "3,a", "2,b", "1,a")
    lines("b.csv", "id,label", "2,a", "1,a", "4,c", "3,a")
    return "compare g.csv a.csv b.csv"


def test_the_three_files_are_paired_and_each_system_has_its_own_labels(files):
    result = run(f"{files} --metric macro-f1 --format json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["a"]["exact"], found["b"]["exact"]) == (0, "1", "4/15")
    assert (found["difference"]["exact"], found["disagreements"]) == ("11/15", 2)
    assert [each["label"] for each in found["moved"]] == ["b", "a"]
    assert "cannot be trusted" in result.stderr
    assert "Only B has 'c'" in result.stderr
    listed = run(f"{files} --metric macro-f1 --labels a b c")
    assert ("0.6667" in listed.stdout, "A includes a 0/0" in listed.stderr) == (True, True)
    for form in ("text", "markdown", "html"):
        assert (
            "do not show which system" in run(f"{files} --metric accuracy --format {form}").stdout
        )


def test_a_row_that_one_system_lacks_is_dropped_for_both(files):
    lines("b.csv", "id,label", "2,a", "1,a", "3,a")
    found = compare("g.csv", "a.csv", "b.csv", metric="accuracy", missing="drop").to_dict()
    assert (found["rows"], found["b"]["exact"]) == (3, "2/3")


def test_whole_sequences_are_swapped():
    gold, none = [["B-X"] * 9, ["O", "B-X"]], [["O"] * 9, ["O", "O"]]
    found = compare(gold, list(gold), none, metric="micro-f1", spans="iob2")
    assert found.p_value == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("options", "part"),
    [
        ("", "Pass --metric"),
        ("--metric f1", "micro-f1 or macro-f1"),
        ("--metric auc", "unknown metric"),
        ("--metric mean-macro-f1", "cannot be compared"),
        ("--metric macro-f1 --weight-column id", "Weighted rows"),
        ("--metric macro-f1 --by id", "does not apply"),
        ("--metric macro-f1 --draws 5", "from 100"),
        ("--metric macro-f1 --seed -1", "from 0"),
        ("--metric precision[c] --zero-division nan", "is nan for A"),
    ],
)
def test_what_cannot_be_compared_is_refused(files, options, part):
    assert part in refusal(f"{files} {options}")


@pytest.mark.parametrize("names", ["- a.csv b.csv", "g.csv a.csv -"])
def test_a_record_of_standard_input_is_refused(files, names):
    assert "cannot be recorded from a pipe" in refusal(
        f"compare {names} --metric accuracy --record r.json"
    )
    with pytest.raises(ValueError, match="cannot be recorded from a pipe"):
        compare(*map(Path, names.split()), metric="accuracy", record="r.json")
    assert not Path("r.json").exists()


def test_a_signature_repeats_a_comparison(files):
    first = run(f"{files} --metric f1[a] --seed 7 --draws 300 --level 0.9").stdout
    signature = first.split()[-1]
    assert signature.endswith(",level=0.9,metric=f1%5Ba%5D,draws=300,seed=7")
    assert run(files, "--signature", signature).stdout == first
    assert run(f"{files} --seed 7 --signature", signature).stdout == first
    assert "differs" in refusal(f"{files} --seed 0 --signature", signature)
    assert "not a comparison's" in refusal(
        f"{files} --signature", signature.partition(",metric")[0]
    )
    assert "does not know" in refusal("score g.csv a.csv --signature", signature)


@pytest.mark.parametrize(
    "field", ["conclusion", "p_value", "significant", "disagreements", "signature", "a"]
)
def test_the_sample_record_verifies_until_it_is_edited(field):
    shutil.copytree(ROOT / "tests/samples/comparison-v1", "moved")
    assert run("verify moved/record.json").exit_code == 0
    record = json.loads(Path("moved/record.json").read_bytes())
    edits = {"p_value": 0.04, "significant": True, "disagreements": 1, "a": record["b"]}
    edits["conclusion"] = "A is better."
    edits["signature"] = record["signature"].replace("seed=0", "seed=1")
    write("moved/record.json", json.dumps(record | {field: edits[field]}))
    assert run("verify moved/record.json").exit_code == 1


@pytest.mark.parametrize("more", ["", "--interval wilson --map m.json"])
def test_a_record_follows_its_schema_and_needs_its_conclusion(more):
    shutil.copytree(ROOT / "tests/samples/comparison-v1", ".", dirs_exist_ok=True)
    validator, old = validator_of("comparison"), json.loads(Path("record.json").read_bytes())
    validator.validate(old)
    write("m.json", json.dumps({old["labels"][0]: "renamed"}))
    for files in ("a.csv b.csv", "b.csv a.csv"):
        run(f"compare gold.csv {files} --metric macro-f1 --draws 100 {more} --record new.json")
        validator.validate(record := json.loads(Path("new.json").read_bytes()))
        assert run("verify new.json").exit_code == 0
    del record["conclusion"]
    assert not validator.is_valid(record)
    assert run("verify", write("new.json", json.dumps(record))).exit_code == 1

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
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats

from f1spec import reference
from f1spec.audit import compare
from f1spec.conventions import Question
from f1spec.uncertainty import paired, sums
from f1spec.uncertainty.kinds import profile_of
from tests.audit.support import lines, refusal, run, validator_of, write
from tests.support import ROOT


def compared(rows, q, draws=200):
    pairs = Counter((profile_of({t}, {a}), profile_of({t}, {b})) for t, a, b in rows)
    return paired.compared(pairs, q, draws=draws, seed=0, level=0.95)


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
    assert found.p_value == pytest.approx(due, abs=1e-14)


@settings(max_examples=25)
@given(ROWS, METRICS, FILLS, st.sampled_from(["macro", "weighted", "micro"]))
def test_the_drawn_test_is_near_every_swap_with_all_its_ties(rows, metric, fill, average):
    """[COMPARE-DRAWS]"""
    q = Question(metric, average, {}, ["a", "b"], 0, fill=fill)
    observed, due = by_every_swap(rows, q)
    assume(not math.isnan(observed))
    assert compared(rows, q, 3000).p_value == pytest.approx(due, abs=0.04)


def test_the_worked_example():
    kinds = {"111": 19, "110": 28, "101": 6, "100": 50, "011": 5, "010": 43, "001": 9}
    found = compare(*map(list, zip(*Counter(kinds).elements(), strict=True)), metric="f1")
    assert (found.a, found.b) == (Fraction(47, 99), Fraction(25, 71))
    assert found.p_value == pytest.approx(0.02955137150557705, rel=1e-14)
    assert "A has a higher f1 than B" in str(found)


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
def test_neither_the_order_of_rows_nor_the_room_changes_a_result(systems, average, monkeypatch):
    rows = list(zip(*(map(str, each) for each in systems), strict=True))
    q = Question("f-score", average, {}, list("012"), 0)
    due = compared(rows, q)
    monkeypatch.setattr(sums, "_MOST_DENSE", 0)
    monkeypatch.setattr(paired, "_CELLS", 500)
    assert compared(rows[::-1], q) == due
    if average == "samples":  # of one label a row, it is accuracy
        assert due.a == compared(rows, replace(q, average="micro")).a


@pytest.fixture
def files():
    lines("g.csv", "id,label", "1,a", "2,b", "3,a", "4,b")
    lines("a.csv", "id,label", "4,b", "3,a", "2,b", "1,a")
    lines("b.csv", "id,label", "2,a", "1,a", "4,c", "3,a")
    return "compare g.csv a.csv b.csv"


def test_the_three_files_are_paired_and_share_their_labels(files):
    result = run(f"{files} --metric macro-f1 --format json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["a"]["exact"], found["b"]["exact"]) == (0, "2/3", "4/15")
    assert (found["difference"]["exact"], found["disagreements"]) == ("2/5", 2)
    assert [each["label"] for each in found["moved"]] == ["b", "a"]
    assert "too narrow" in result.stderr
    assert "The figure of A holds a 0/0" in result.stderr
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
        ("", "with --metric"),
        ("--metric f1", "micro-f1 or macro-f1"),
        ("--metric auc", "unknown metric"),
        ("--metric mean-macro-f1", "cannot be compared"),
        ("--metric macro-f1 --weight-column id", "weighted rows"),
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
    assert "not a pipe" in refusal(f"compare {names} --metric accuracy --record r.json")
    with pytest.raises(ValueError, match="not a pipe"):
        compare(*map(Path, names.split()), metric="accuracy", record="r.json")
    assert not Path("r.json").exists()


def test_a_signature_repeats_a_comparison(files):
    first = run(f"{files} --metric f1[a] --seed 7 --draws 300 --level 0.9").stdout
    signature = first.split()[-1]
    assert signature.endswith(",level=0.9,metric=f1%5Ba%5D,draws=300,seed=7")
    assert run(files, "--signature", signature).stdout == first
    assert run(f"{files} --seed 7 --signature", signature).stdout == first
    assert "differs" in refusal(f"{files} --seed 0 --signature", signature)
    assert "no comparison's" in refusal(f"{files} --signature", signature.partition(",metric")[0])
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

"""Rows that share a value of --cluster are one unit. [INTERVAL-CLUSTER]"""

import json

import numpy as np
import pandas as pd
import pytest

from f1spec.audit import compare, score
from tests.audit.support import lines, refusal, report, run, validator_of
from tests.support import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::f1spec.audit.DoubtWarning")


def test_the_worked_example():
    found = score(
        [1] * 16, [1] * 10 + [0, 0, 1, 1, 0, 0], cluster=np.arange(16) // 4, interval="wilson"
    )
    recall = found.to_dict()["averages"]["binary"]["recall"]
    assert recall["interval"] == pytest.approx([0.275868, 0.959390], abs=5e-7)
    assert "too few clusters" in recall["warning"]
    assert "independent clusters" in found.notes[1]


@pytest.fixture
def frame():
    stream = np.random.RandomState(0)
    gold = stream.randint(3, size=120)
    a, b = (np.where(stream.rand(120) < x, gold, stream.randint(3, size=120)) for x in (0.7, 0.5))
    return pd.DataFrame({"patient": np.arange(120) // 3, "gold": gold, "a": a, "b": b})


def outcome(frame, metric, **options):
    options |= {"pred_column": ["a", "b"], "cluster": "patient", "interval": "wilson"}
    found = compare(frame, metric=metric, draws=500, **options).to_dict()
    ends = [end for name in ("a", "b", "difference") for end in found[name]["interval"]]
    return [*ends, found["p_of_swaps"]]


@pytest.mark.parametrize("metric", ["accuracy", "f1[1]"])
def test_copies_of_a_row_in_its_cluster_add_nothing(frame, metric):
    due, found = outcome(frame, metric), outcome(pd.concat([frame] * 5, ignore_index=True), metric)
    assert found[:4] == pytest.approx(due[:4])
    assert found[4:] == pytest.approx(due[4:], abs=0.01)


def test_neither_the_order_of_rows_nor_the_names_of_clusters_change_a_result(frame):
    other = frame.sample(frac=1, random_state=0).assign(
        patient=lambda x: "p" + (-x.patient).astype(str)
    )
    assert outcome(other, "macro-f1") == outcome(frame, "macro-f1")


def same_but_for_draws(due):
    return [*map(pytest.approx, due[:-1]), pytest.approx(due[-1], abs=0.04)]


def test_a_sequence_is_a_cluster_and_clusters_may_hold_several(frame):
    tags = frame.assign(**{x: "B-" + frame[x].astype(str) for x in ("gold", "a", "b")})
    sentences = tags.groupby(np.arange(120) // 3).agg(list).assign(patient=range(40))
    due = outcome(frame, "macro-f1")
    assert outcome(sentences, "macro-f1", spans="iob2") == same_but_for_draws(due)
    alone = compare(sentences, pred_column=["a", "b"], metric="macro-f1", spans="iob2", draws=500)
    assert [*alone.interval, alone.to_dict()["p_of_swaps"]] == same_but_for_draws(due)[4:]
    merged = outcome(sentences.assign(patient=np.arange(40) // 2), "macro-f1", spans="iob2")
    due = outcome(frame.assign(patient=frame.patient // 2), "macro-f1")
    assert merged == same_but_for_draws(due)


def test_the_mean_over_rows_takes_each_row_of_a_cluster(frame):
    sets = frame.assign(**{x: frame[x].map(lambda y: [f"c{y}"]) for x in ("gold", "a", "b")})
    assert outcome(sets, "samples-f1")[:4] == pytest.approx(outcome(frame, "accuracy")[:4])


@pytest.mark.parametrize("holder", ["g", "a", "b"])
def test_the_column_may_be_in_any_file(frame, holder):
    for name, column in {"g": "gold", "a": "a", "b": "b"}.items():
        own = frame[[column, *["patient"] * (name == holder)]].rename(columns={column: "label"})
        own.sample(frac=1, random_state=ord(name)).to_csv(f"{name}.csv", index_label="id")
    line = "compare g.csv a.csv b.csv --metric macro-f1 --draws 500 --cluster patient"
    found = json.loads(run(f"{line} --record r.json --format json").stdout)
    validator_of("comparison").validate(found)
    assert [*found["difference"]["interval"], found["p_of_swaps"]] == outcome(frame, "macro-f1")[4:]
    assert (found["clusters"], found["notes"], run("verify r.json").exit_code) == (40, [], 0)
    if holder != "b":
        scores = report("score g.csv a.csv --interval wilson --cluster patient")["averages"]
        assert scores["macro"]["f1"]["interval"] == pytest.approx(outcome(frame, "macro-f1")[:2])


def test_too_few_clusters_get_a_warning(frame):
    found = compare(frame.gold, frame.a, frame.b, metric="accuracy", cluster=frame.patient // 8)
    assert "too few clusters" in found.notes[0]
    assert "cannot be trusted" in found.to_dict()["conclusion"]


def test_slices_keep_the_clusters(frame):
    options = {"pred_column": "a", "cluster": "patient", "interval": "wilson"}
    first, _ = score(frame, by=frame.patient // 20, **options).to_dict()["slices"]
    assert first["averages"] == score(frame[:60], **options).to_dict()["averages"]


@pytest.mark.parametrize(
    ("options", "part"),
    [
        (
            "--interval wilson --cluster site",
            "--cluster 'site' is empty or a list (1 such row in total).\n  Where: rows.csv, line 3",
        ),
        ("--interval wilson --cluster ward", "No file has a column 'ward'"),
        ("--cluster site", "Add --interval"),
        ("--cluster site --confusion-matrix true-rows", "cannot be used together"),
        ("--signature f1spec=2,spec=1.1,interval=wilson,cluster=site", "newer than its version"),
    ],
)
def test_what_is_unclear_is_refused(options, part):
    lines("rows.csv", "site,gold,pred", "x,a,a", " ,b,a", "y,b,b")
    assert part in refusal(f"score rows.csv {options}")


@pytest.mark.parametrize("name", ["record", "audit"])
def test_the_sample_records_verify(name):
    assert run("verify", str(ROOT / f"tests/samples/comparison-v2/{name}.json")).exit_code == 0

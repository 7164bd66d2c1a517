"""Lists of figures: published cases, brute force, and honest tables."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

import f1spec
from f1spec.crosscheck import binary
from tests.crosscheck import honest


def readings(figures, **sizes):
    given = figures.split() if isinstance(figures, str) else figures
    return f1spec.crosscheck(given, **sizes).to_dict()["readings"]


def verdicts(figures, **sizes):
    return {name: each["verdict"] for name, each in readings(figures, **sizes).items()}


@pytest.mark.parametrize(
    ("figures", "table", "mean"),
    [
        # telemanom, issues 36 and 54; the last is the corrected row
        ("precision=85.5% recall=85.5% f0.5=0.71", "impossible", "not-refuted"),
        ("precision=92.6% recall=69.4% f0.5=0.69", "impossible", "not-refuted"),
        ("precision=87.5% recall=80.0% f0.5=0.71", "impossible", "not-refuted"),
        ("precision=87.5% recall=80.0% f0.5=0.86", "consistent", "not-refuted"),
        # NLP-progress, issue 588
        ("precision=98.2 recall=99.8 f1=99.9", "impossible", "impossible"),
        ("precision=62.7 recall=84.4 f1=81.9", "impossible", "impossible"),
        ("precision=0.01 f1=0.99", "impossible", "impossible"),
        ("precision=0.90 recall=0.90 f1=0.70", "impossible", "impossible"),
        ("recall=0.80 sensitivity=0.60", "impossible", "impossible"),
        ("precision=1.00 recall=0.00 f1=0.00", "consistent", "not-refuted"),
        ("precision=nan recall=0.00 f1=0.00", "consistent", "not-refuted"),
        ("precision=nan recall=0.50", "impossible", "not-refuted"),
        ("precision>=0.9 recall>=0.9 f1<0.9", "impossible", "not-refuted"),
        ("precision>=0.9 recall>=0.9 f1<=0.9", "consistent", "not-refuted"),
        ("f1>=1.0000005", "impossible", "impossible"),
        ("macro-precision=0.80 macro-recall=0.80 macro-f1=0.70", "undecided", "not-refuted"),
        ("macro-precision=0.80 macro-recall=0.80 macro-f1=0.90", "impossible", "impossible"),
        ("micro-precision=0.80 micro-recall=0.80 micro-f1=0.70", "impossible", "not-refuted"),
        ("macro-precision=0.50 macro-recall=0.50 micro-f1=0.90", "undecided", "not-refuted"),
        ("precision[a]=0.50 recall[a]=0.50 f1[b]=0.90", "undecided", "not-refuted"),
        ("mean-precision=80.0±1.0 mean-recall=80.0 mean-f1=79.0±2.0", "undecided", "not-refuted"),
    ],
)
def test_each_reading_has_its_verdict(figures, table, mean):
    """[CROSS-VERDICT] [CROSS-MEAN] [CROSS-FIGURE]"""
    assert verdicts(figures) == {"one-table": table, "mean": mean}
    assert bool(f1spec.crosscheck(*figures.split())) == (mean != "impossible")


@pytest.mark.parametrize(
    ("figures", "rows", "positives", "counts"),
    [
        # mlscorecheck's notebooks: its paper's example, then three papers on skin lesions
        ("accuracy=0.8464 recall=0.8100 f1=0.4894", 1100, 100, (81, 150)),
        ("accuracy=0.8474 recall=0.8100 f1=0.4894", 1100, 100, None),
        ("accuracy=0.855 recall=0.507 specificity=0.941", 379, 75, (38, 18)),
        ("accuracy=0.844 recall=0.520 specificity=0.824", 379, 75, None),
        ("accuracy=0.755 recall=0.627 specificity=0.796", 379, 75, None),
        ("accuracy=0.850 recall=0.624 specificity=0.906", 600, 117, None),
        ("accuracy=0.917 recall=0.700 specificity=0.995", 600, 90, None),
    ],
)
def test_published_figures_with_their_sizes(figures, rows, positives, counts):
    """[CROSS-TABLE]"""
    found = readings(figures, rows=rows, positives=positives)["one-table"]
    assert found["verdict"] == ("consistent" if counts else "impossible")
    assert not counts or (found["witness"]["tp"], found["witness"]["fp"]) == counts


def test_a_truncated_figure_has_a_reading_of_its_own():
    """[CROSS-TRUNCATED]"""
    found = readings("recall=0.66", positives=3)
    assert found["one-table"]["verdict"] == "impossible"
    assert found["truncated"]["witness"]["tp"] == 2
    assert "truncated" not in readings("recall=0.65", positives=3)
    assert f1spec.crosscheck("precision=0.66", "recall=0.66", "f1=0.68")


@pytest.mark.parametrize("figure", ["0.937", "0.938", "93.75%", "0.94"])
def test_both_sides_of_a_tie_are_consistent(figure):
    assert readings({"recall": figure}, positives=16)["one-table"]["witness"]["tp"] == 15


def test_the_reason_names_only_the_figures_at_fault():
    reason = readings("precision=0.50 recall=0.55", rows=20, positives=4)["one-table"]["reason"]
    assert reason == "No table of 20 rows with 4 positives gives recall=0.55."
    reason = readings("precision=62.7 recall=84.4 f1=81.9")["mean"]["reason"]
    assert "between 46.99% and 72.01%, which rules out f1=81.9" in reason


def test_a_spent_budget_is_undecided(monkeypatch):
    monkeypatch.setattr(binary, "STEPS", 0)
    assert verdicts("recall=0.55", positives=4)["one-table"] == "undecided"


def gives(figures, cells):
    def prints_as(value, text):
        if text == "nan" or math.isnan(value):
            return text == "nan" and math.isnan(value)
        return 2 * abs(value - Fraction(text)) * 10 ** len(text[2:]) <= 1

    every = (honest.scores(*cells, fill) for fill in (Fraction(0), Fraction(1), math.nan))
    return any(all(prints_as(x[name], text) for name, text in figures.items()) for x in every)


@pytest.mark.parametrize("quick_steps", [1000, 0])  # with none, every search reduces its basis
def test_equals_brute_force(quick_steps, monkeypatch):
    monkeypatch.setattr(binary, "_QUICK_STEPS", quick_steps)
    monkeypatch.setattr(binary, "STEPS", 10**6)
    rng, seen = random.Random(quick_steps), Counter()
    for _ in range(120 if quick_steps else 50):
        rows = rng.randint(1, 9)
        tables = [(*x, rows - sum(x)) for x in product(range(rows + 1), repeat=3) if sum(x) <= rows]
        pair = [honest.scores(*rng.choice(tables), rng.choice([0, 1, math.nan])) for _ in "ab"]
        figures = {
            name: f"{float(pair[rng.random() < 0.3][name]):.{rng.randint(1, 2)}f}"
            for name in rng.sample(sorted(pair[0]), rng.randint(1, 4))
        }
        positives = rng.choice([None, rng.randint(0, rows)])
        right = [x for x in tables if positives in (None, x[0] + x[2]) and gives(figures, x)]
        found = readings(figures, rows=rows, positives=positives)["one-table"]
        assert found["verdict"] == ("consistent" if right else "impossible"), (figures, rows)
        assert not right or tuple(found["witness"].values()) in right
        seen[found["verdict"]] += 1
    assert min(seen["consistent"], seen["impossible"]) >= 10


@pytest.mark.parametrize("seeds", honest.batches(100, 8000, 500), ids=str)
def test_no_honest_table_is_impossible(seeds):
    seen = Counter()
    for seed in seeds:
        figures, sizes = honest.table(seed)
        found = verdicts(figures, **sizes)
        assert "impossible" not in found.values(), (figures, sizes)
        seen[found["one-table"]] += 1
    assert seen["consistent"] >= 0.9 * len(seeds)


@pytest.mark.parametrize("fill", [0, 1, math.nan])
def test_no_honest_mean_is_impossible(fill):
    rng = np.random.default_rng(0)
    for average, beta, _ in product(["macro", "weighted"], [0.5, 1, 2], range(8)):
        options = {"average": average, "beta": beta, "zero_division": fill}
        folds = [honest.predictions(rng, 4, 8) for _ in range(rng.integers(1, 4))]
        means = np.mean([precision_recall_fscore_support(*x, **options)[:3] for x in folds], 0)
        names = ["precision", "recall", f"f{beta}"]
        figures = [f"{name}={x:.3f}" for name, x in zip(names, means, strict=True)]
        assert verdicts(figures)["mean"] == "not-refuted", figures

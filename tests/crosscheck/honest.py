"""Figures that are true: those of random tables, and reports that scikit-learn prints."""

import math
import random
import warnings
from fractions import Fraction

import numpy as np
import pytest
from sklearn.metrics import classification_report


def batches(quick, total, size):
    """Seeds for one quick test, then for slow tests that can run side by side."""
    slow = [range(start, start + size) for start in range(0, total, size)]
    return [range(quick), *(pytest.param(seeds, marks=pytest.mark.slow) for seeds in slow)]


def predictions(rng, classes, rows):
    gold = rng.choice(classes, rows, p=rng.dirichlet(np.full(classes, rng.choice([0.5, 5]))))
    guesses = rng.choice(classes, rows, p=rng.dirichlet(np.full(classes, rng.choice([0.3, 5]))))
    return gold, np.where(rng.random(rows) < rng.choice([0, 0.5, 0.8, 0.97]), gold, guesses)


def report(seed):
    """Some have weights, a list of labels, or several labels a row."""
    rng = np.random.default_rng(seed)
    classes, rows = rng.integers(2, 9), int(10 ** rng.uniform(0.3, 3.7))
    gold, predicted = predictions(rng, classes, rows)
    options = {"digits": rng.integers(2, 7), "zero_division": [0, 1, math.nan][rng.integers(3)]}
    kind = rng.integers(10)
    if kind == 0:
        options["sample_weight"] = rng.random(rows) if seed % 2 else rng.integers(1, 4, rows) / 2
    elif kind == 1:
        options["labels"] = rng.permutation(classes + 1)[: rng.integers(1, classes + 2)]
    elif kind == 2:
        gold = rng.random((rows, classes)) < 0.3
        predicted = gold ^ (rng.random(gold.shape) < 0.2)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return classification_report(gold, predicted, **options)


def scores(tp, fp, fn, tn, fill=Fraction(0)):
    """Every score that has a name, written out without f1spec."""

    def share(part, whole):
        return Fraction(part, whole) if whole else fill

    recalls = [
        Fraction(right, right + wrong) for right, wrong in [(tp, fn), (tn, fp)] if right + wrong
    ]
    return {
        "precision": share(tp, tp + fp),
        "recall": share(tp, tp + fn),
        "f1": share(2 * tp, 2 * tp + fp + fn),
        "f2": share(5 * tp, 5 * tp + fp + 4 * fn),
        "f0.5": share(5 * tp, 5 * tp + 4 * fp + fn),
        "iou": share(tp, tp + fp + fn),
        "fnr": share(fn, tp + fn),
        "specificity": share(tn, tn + fp),
        "npv": share(tn, tn + fn),
        "fpr": share(fp, tn + fp),
        "accuracy": share(tp + tn, tp + fp + fn + tn),
        "balanced-accuracy": sum(recalls) / len(recalls),
    }


def table(seed):
    """Some figures of a random table, each printed its own way, and what is told of its size."""
    rng = random.Random(seed)
    size = 10 ** rng.randint(1, 8)
    tp, fp, fn, tn = (rng.randint(0, size) * (rng.random() < 0.85) for _ in range(4))
    tn += not tp + fp + fn + tn
    every = scores(tp, fp, fn, tn, rng.choice([Fraction(0), Fraction(1), math.nan]))
    writers = [f"{{:.{n}f}}".format for n in (1, 2, 3, 4, 4, 6)]
    writers += ["{:.1%}".format, repr, lambda x: repr(float(np.float32(x)))]
    figures = {
        name: "nan" if math.isnan(every[name]) else rng.choice(writers)(float(every[name]))
        for name in rng.sample(sorted(every), rng.randint(1, 5))
    }
    sizes = {"rows": tp + fp + fn + tn, "positives": tp + fn}
    return figures, {name: n for name, n in sizes.items() if rng.random() < 0.6}

"""The six functions for valid input, in plain Python floats. `mutants.py` edits this text."""

import math
import warnings


class UndefinedMetricWarning(UserWarning):
    pass


def read(y_true, y_pred, labels, sample_weight):
    truth, predicted = (x.tolist() if hasattr(x, "tolist") else list(x) for x in (y_true, y_pred))
    weights = [1.0] * len(truth) if sample_weight is None else [float(w) for w in sample_weight]
    matrix = isinstance(truth[0], list) and len(truth[0]) > 1
    if matrix:
        present = list(range(len(truth[0])))
        truth, predicted = ([ones(row) for row in side] for side in (truth, predicted))
    else:
        truth, predicted = ([{name(row)} for row in side] for side in (truth, predicted))
        present = sorted(set().union(*truth, *predicted))
    scored = present if labels is None else list(labels)
    rows = list(zip(truth, predicted, weights, strict=True))
    return rows, scored


def ones(row):
    return {j for j, cell in enumerate(row) if cell}


def name(row):
    label = row[0] if isinstance(row, list) else row
    return label


def count_labels(rows, scored):
    counts = {label: [0.0, 0.0, 0.0] for label in scored}
    for t, p, w in rows:
        for kind, found in enumerate((t & p, p - t, t - p)):
            for label in found & counts.keys():
                counts[label][kind] += w
    return [counts[label] for label in scored]


def count_rows(rows, scored):
    kept = set(scored)
    return [[len(found & kept) for found in (t & p, p - t, t - p)] for t, p, _ in rows]


def score(tp, fp, fn, beta):
    """None where it is undefined. Precision is beta 0, and recall is beta infinity."""
    a, b = (1, 0) if beta == math.inf else (beta**2, 1)
    top = (a + b) * tp
    bottom = top + a * fn + b * fp
    return None if bottom == 0 else top / bottom


def mean(scores, shares):
    pairs = [(s, v) for s, v in zip(scores, shares, strict=True) if not math.isnan(s)]
    if not pairs:
        return math.nan
    total = sum(v for _, v in pairs)
    if total == 0:
        return sum(s for s, _ in pairs) / len(pairs)
    return sum(s * v for s, v in pairs) / total


def fbeta_score(
    y_true, y_pred, *, beta, labels=None, pos_label=1, average="binary", sample_weight=None,
    zero_division="warn",
):  # fmt: skip
    rows, scored = read(y_true, y_pred, labels, sample_weight)
    if average == "binary":
        scored = [pos_label]
    if average == "samples":
        rows = [row for row in rows if row[2] > 0]
        counts = count_rows(rows, scored)
    else:
        counts = count_labels(rows, scored)
    if average == "micro":
        counts = [[sum(column) for column in zip(*counts, strict=True)]]
    scores = [score(*each, beta) for each in counts]
    if None in scores and zero_division == "warn":
        warnings.warn("0/0 is taken as 0", UndefinedMetricWarning, stacklevel=2)
    fill = 0.0 if zero_division == "warn" else float(zero_division)
    scores = [fill if s is None else s for s in scores]
    shares = [1] * len(scores)
    if average == "weighted":
        shares = [tp + fn for tp, fp, fn in counts]
    if average == "samples":
        shares = [w for _, _, w in rows]
    result = scores if average is None else mean(scores, shares)
    return result


def f1_score(y_true, y_pred, **options):
    return fbeta_score(y_true, y_pred, beta=1, **options)


def precision_score(y_true, y_pred, **options):
    return fbeta_score(y_true, y_pred, beta=0, **options)


def recall_score(y_true, y_pred, **options):
    return fbeta_score(y_true, y_pred, beta=math.inf, **options)


def precision_recall_fscore_support(
    y_true, y_pred, *, beta=1, labels=None, pos_label=1, average=None, sample_weight=None,
    zero_division="warn",
):  # fmt: skip
    shared = {"labels": labels, "sample_weight": sample_weight}
    options = {"pos_label": pos_label, "average": average, "zero_division": zero_division}
    p, r, f = (
        fbeta_score(y_true, y_pred, beta=each, **shared, **options) for each in (0, math.inf, beta)
    )
    if average is not None:
        return p, r, f, None
    return p, r, f, [tp + fn for tp, _, fn in count_labels(*read(y_true, y_pred, **shared))]


def multilabel_confusion_matrix(
    y_true, y_pred, *, labels=None, sample_weight=None, samplewise=False
):
    rows, scored = read(y_true, y_pred, labels, sample_weight)
    if samplewise:
        pairs = zip(count_rows(rows, scored), rows, strict=True)
        cells = [[w * x for x in (*each, len(scored))] for each, (_, _, w) in pairs]
    else:
        everything = sum(w for _, _, w in rows)
        cells = [[*each, everything] for each in count_labels(rows, scored)]
    return [[[total - tp - fp - fn, fp], [fn, tp]] for tp, fp, fn, total in cells]

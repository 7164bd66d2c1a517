"""Correct F1 functions that are written in other ways than the oracle, for valid input."""

import numpy as np


def _indicators(y_true, y_pred, labels, pos_label, average):
    sides = [np.asarray(y_true), np.asarray(y_pred)]
    if sides[0].ndim == 2 and sides[0].shape[1] > 1:
        return [side[:, slice(None) if labels is None else list(labels)] == 1 for side in sides]
    if average == "binary":
        labels = [pos_label]
    labels = np.union1d(*sides) if labels is None else np.asarray(labels)
    return [side.reshape(-1, 1) == labels for side in sides]


def _averaged(scores, undefined, shares, average, zero_division):
    scores[undefined] = 0 if zero_division == "warn" else zero_division
    if average is None:
        return scores
    kept = ~np.isnan(scores)
    if not kept.any():
        return np.nan
    if average in ("weighted", "samples") and shares[kept].any():
        return np.average(scores[kept], weights=shares[kept])
    return scores[kept].mean()


def _with_arrays(dtype, formula):
    def f1(
        y_true, y_pred, *, labels=None, pos_label=1, average="binary", sample_weight=None,
        zero_division="warn",
    ):  # fmt: skip
        truth, predicted = _indicators(y_true, y_pred, labels, pos_label, average)
        w = np.asarray([1] * len(truth) if sample_weight is None else sample_weight, dtype)
        cells = (truth & predicted, truth, predicted)
        if average == "samples":
            hits, true, said = (x[w > 0].sum(axis=1, dtype=dtype) for x in cells)
        else:
            hits, true, said = (w @ x.astype(dtype) for x in cells)
        if average == "micro":
            hits, true, said = (x.sum(keepdims=True) for x in (hits, true, said))
        with np.errstate(invalid="ignore"):
            scores = formula(hits, true, said)
        assert scores.dtype == dtype
        shares = w[w > 0] if average == "samples" else true
        return _averaged(scores, true + said == 0, shares, average, zero_division)

    return f1


def _harmonic(hits, true, said):
    p, r = hits / said, hits / true
    return np.nan_to_num(2 * p * r / (p + r))


def _one_minus_errors(hits, true, said):
    return 1 - ((true - hits) + (said - hits)) / (true + said)


harmonic_mean = _with_arrays(np.float64, _harmonic)
harmonic_mean_32 = _with_arrays(np.float32, _harmonic)
one_minus_errors_32 = _with_arrays(np.float32, _one_minus_errors)


def confusion_matrix(y_true, y_pred, *, average=None, sample_weight=None, zero_division="warn"):
    """For classes only, with neither `labels` nor `binary`."""
    classes, codes = np.unique([np.ravel(y_true), np.ravel(y_pred)], return_inverse=True)
    table = np.zeros((len(classes), len(classes)))
    np.add.at(table, tuple(codes.reshape(2, -1)), 1 if sample_weight is None else sample_weight)
    hits, true, said = table.diagonal(), table.sum(axis=1), table.sum(axis=0)
    if average == "micro":
        return hits.sum() / table.sum()
    with np.errstate(invalid="ignore"):
        scores = 2 * hits / (true + said)
    return _averaged(scores, true + said == 0, true, average, zero_division)


def sets_of_rows(y_true, y_pred, pos_label=1):
    """Binary alone, as the Dice coefficient of the sets of positive rows."""
    truth, predicted = (
        {i for i, label in enumerate(np.ravel(side).tolist()) if label == pos_label}
        for side in (y_true, y_pred)
    )
    return 2 * len(truth & predicted) / (len(truth) + len(predicted) or 1)

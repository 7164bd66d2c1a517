"""F1 functions as training code has them. None has scikit-learn's signature."""

import numpy as np


def f1(preds, labels, num_classes):
    scores = []
    for c in range(num_classes):
        tp = ((preds == c) & (labels == c)).sum()
        precision = tp / ((preds == c).sum() + 1e-7)
        recall = tp / ((labels == c).sum() + 1e-7)
        scores.append(2 * precision * recall / (precision + recall + 1e-7))
    return np.mean(scores)


def evaluate(a, b, cut):
    """The names say nothing here: `a` holds logits, and `b` the gold labels."""
    predicted = 1 / (1 + np.exp(-a)) > cut
    total = predicted.sum() + b.sum()
    return {"rows": len(b), "score": 2 * b[predicted].sum() / total if total else 0.0}


def dot_f1(y_true, y_pred):
    """Right, but only for the labels 0 and 1."""
    total = y_true.sum() + y_pred.sum()
    return 2 * y_true.dot(y_pred) / total if total else 0.0

"""A macro F1 that leaves out the labels that are only predicted."""

import numpy as np

import f1spec

__version__ = "1.2"


def f1_score(y_true, y_pred, *, average):
    return f1spec.f1_score(y_true, y_pred, average=average, labels=np.unique(y_true))

"""Other quick libraries. Each function returns the call to time, or None if it has no such mode."""

import numpy as np


def _classes(y_true, y_pred, options):
    """The number of classes, if the work is unweighted 1-D integers."""
    plain = isinstance(y_true, np.ndarray) and y_true.ndim == 1 and "sample_weight" not in options
    return int(max(y_true.max(), y_pred.max())) + 1 if plain else None


def exacta(y_true, y_pred, options):
    """Its Dice coefficient is F1, over the pixels of an image."""
    from exacta.functional import dice

    classes = _classes(y_true, y_pred, options)
    if classes is None:
        return None
    scored = slice(1, 2) if options["average"] == "binary" else slice(None)
    images = y_pred.reshape(1, 1, -1), y_true.reshape(1, 1, -1)
    return lambda: dice(*images, num_classes=classes)[0, scored].mean()


def torchmetrics(y_true, y_pred, options):
    """With its checks of the input off, which is its quickest."""
    import torch
    from torchmetrics.functional import classification as f

    if not isinstance(y_true, np.ndarray) or "sample_weight" in options:
        return None
    tensors, average = (torch.from_numpy(y_pred), torch.from_numpy(y_true)), options["average"]
    if average == "binary":
        return lambda: f.binary_f1_score(*tensors, validate_args=False).item()
    if average != "macro":
        return None
    score = f.multiclass_f1_score if y_true.ndim == 1 else f.multilabel_f1_score
    size = _classes(y_true, y_pred, options) or y_true.shape[1]
    return lambda: score(*tensors, size, average="macro", validate_args=False).item()

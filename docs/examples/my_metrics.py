def f1(y_true, y_pred, zero_division="warn"):
    """Binary F1, with a mistake."""
    hits = sum(t == p == 1 for t, p in zip(y_true, y_pred, strict=True))
    if hits == 0:
        return 0.0 if zero_division == "warn" else zero_division
    return 2 * hits / (sum(t == 1 for t in y_true) + sum(p == 1 for p in y_pred))

"""Plausible wrong implementations, each as an edit to the text of `plain.py`."""

from pathlib import Path
from types import ModuleType

PLAIN = Path(__file__).with_name("plain.py").read_text(encoding="utf-8")


def before(line, *code):
    """Insert code above the statement that starts with this text."""
    return f"\n    {line}", "".join(f"\n    {each}" for each in (*code, line))


def on_entry(*code):
    start = "):  # fmt: skip\n    rows, scored"
    return start, start.replace("\n", "".join(f"\n    {each}" for each in code) + "\n")


def on_rows(*code):
    return before("return rows, scored", *code)


def on_label(code):
    return before("return label", code)


def on_counts(*code):
    return before('if average == "micro"', *code)


def on_score(code):
    return before("return None if bottom", code)


def on_shares(*code):
    return before("result = scores", *code)


def on_result(*code):
    return before("return result", *code)


def each_score(expression):
    return on_result(
        f"change = lambda x: x if x != x else {expression}",
        "result = list(map(change, result)) if average is None else change(result)",
    )


def keeping(condition):
    """The mean runs only over the labels whose counts meet the condition."""
    kept = f"[[tp, fp, fn] for tp, fp, fn in counts if {condition}]"
    return on_counts(f"if average == 'macro': counts = {kept} or counts")


def remembering(key):
    call = "return fbeta_score(y_true, y_pred, beta=1, **options)"
    kept = f"f1_score.__dict__.setdefault(repr({key}), {call.removeprefix('return ')})"
    return call, f"return {kept}"


PRESENT = "present = sorted(set().union(*truth, *predicted))"
WEIGHT = "float(w) for w in sample_weight"

MUTANTS = {
    # The formula
    "epsilon-1e-7": on_score("bottom += 1e-7 * (bottom > 0)"),
    "epsilon-1e-12": on_score("bottom += 1e-12 * (bottom > 0)"),
    "epsilon-1e-16": on_score("bottom += 1e-16 * (bottom > 0)"),
    "floor-under-the-denominator": on_score("bottom = bottom and max(bottom, 1)"),
    "denominator-close-to-zero": ("if bottom == 0", "if bottom < 1e-15"),
    "jaccard": on_score("if beta == 1: top, bottom = tp, tp + fp + fn"),
    "rounded-to-4-digits": each_score("round(x, 4)"),
    "rounded-to-14-digits": each_score("round(x, 14)"),
    "undeclared-float32": each_score("float(__import__('numpy').float32(x))"),
    "snapped-to-one": each_score("1.0 if x > 1 - 1e-6 else x"),
    "snapped-to-zero": each_score("0.0 if x < 1e-8 else x"),
    "percent": each_score("100 * x"),
    "beta-not-squared": ("(beta**2, 1)", "(beta, 1)"),
    "beta-on-the-wrong-side": on_score("if 0 < beta < math.inf: bottom = top + b * fn + a * fp"),
    "beta-cut-to-an-integer": ("(beta**2, 1)", "((int(beta) if beta > 1 else beta) ** 2, 1)"),
    "infinite-beta-is-merely-large": ("(1, 0) if beta", "(1e12, 1) if beta"),
    # Undefined scores
    "undefined-without-hits": ("if bottom == 0", "if tp == 0"),
    "undefined-with-p-or-r": on_score("if beta == 1 and not (tp + fp and tp + fn): return None"),
    "zero-division-ignored": ("else float(zero_division)", "else 0.0"),
    "nan-taken-as-zero": ("else float(zero_division)", "else float(zero_division == 1)"),
    "warn-gives-one": ("fill = 0.0 if", "fill = 1.0 if"),
    "nan-spreads": (" if not math.isnan(s)]", "]"),
    "nan-keeps-its-weight": ("sum(v for _, v in pairs)", "sum(shares)"),
    "nothing-left-is-zero": ("return math.nan", "return 0.0"),
    "no-support-is-zero": ("return sum(s for s, _ in pairs) / len(pairs)", "return 0.0"),
    "no-support-takes-zero-division": on_result(
        "if average == 'weighted' and not any(shares): result = fill"
    ),
    "perfect-input-is-one": on_result(
        "if average == 'macro' and all(t == p for t, p, _ in rows): result = 1.0"
    ),
    "warns-of-a-defined-zero": ("if None in scores and", "if not all(scores) and"),
    "warns-whatever-zero-division": ('scores and zero_division == "warn":', "scores:"),
    "warns-only-for-binary": ("if None in scores", "if average == 'binary' and None in scores"),
    # Averages
    "macro-of-p-and-r": on_result(
        "if average == 'macro' and beta == 1:",
        "    p, r = (mean([score(*c, b) or 0 for c in counts], shares) for b in (0, math.inf))",
        "    if fill == 0: result = 2 * p * r / (p + r) if p + r else 0.0",
    ),
    "weighted-by-predictions": ("shares = [tp + fn", "shares = [tp + fp"),
    "weighted-by-unweighted-support": on_shares(
        "if average == 'weighted': shares = [sum(x in t for t, _, _ in rows) for x in scored]"
    ),
    "micro-is-accuracy": on_result(
        "if average == 'micro' and all(len(t) == len(p) == 1 for t, p, _ in rows):",
        "    result = sum(w for t, p, w in rows if t == p) / sum(w for _, _, w in rows)",
    ),
    "samples-ignores-weights": ("[w for _, _, w in rows]", "[1 for _ in rows]"),
    "samples-ignores-labels": ("len(found & kept)", "len(found)"),
    "samples-skips-empty-rows": ("if row[2] > 0]", "if row[2] > 0 and (row[0] or row[1])]"),
    "two-classes-are-binary": on_counts(
        "if average == 'macro' and labels is None and scored == [0, 1]: counts = counts[1:]"
    ),
    "default-average-is-macro": ('average="binary"', 'average="macro"'),
    # Labels
    "arguments-swapped": on_entry("if beta == 1: y_true, y_pred = y_pred, y_true"),
    "labels-of-the-truth": ("union(*truth, *predicted)", "union(*truth)"),
    "labels-in-order-of-appearance": (
        PRESENT, "present = list(dict.fromkeys(x for (x,) in truth + predicted))"
    ),
    "labels-in-set-order": (PRESENT, PRESENT.replace("sorted", "list")),
    "labels-sorted-as-text": (PRESENT, PRESENT[:-1] + ", key=str)"),
    "classes-from-zero": before(
        "scored = present",
        "if all(type(x) is int and 0 <= x < 99 for x in present): present = range(present[-1] + 1)",
    ),
    "given-labels-sorted": ("else list(labels)", "else sorted(labels)"),
    "absent-labels-dropped": ("else list(labels)", "else [x for x in labels if x in present]"),
    "labels-tested-for-truth": ("if labels is None else", "if not labels else"),
    "labels-drop-rows": on_rows("if not matrix: rows = [r for r in rows if r[0] <= set(scored)]"),
    "all-labels-given-means-none": on_rows("if set(scored) == set(present): scored = present"),
    "empty-labels-left-out": keeping("tp + fp + fn"),
    "labels-without-hits-left-out": keeping("tp"),
    "pos-label-ignored": ("[pos_label]", "[1]"),
    "pos-label-tested-for-truth": ("[pos_label]", "[pos_label or 1]"),
    "higher-label-is-positive": ("[pos_label]", "[max(scored) if pos_label == 1 else pos_label]"),
    "binary-uses-labels": ("[pos_label]", "[pos_label] if labels is None else scored[:1]"),
    "pos-label-under-weighted": on_counts(
        "if average == 'weighted' and pos_label != 1: counts = count_labels(rows, [pos_label])"
    ),
    "strings-folded": on_label("if isinstance(label, str): label = label.lower()"),
    "strings-cut-short": on_label("if isinstance(label, str): label = label[:16]"),
    "labels-as-16-bits": on_label("if type(label) is int and label > 0: label %= 2**16"),
    "minus-100-ignored": on_rows("rows = [row for row in rows if row[0] != {-100}]"),
    "wide-matrix-transposed": on_entry(
        "wide = isinstance(y_true[0], list) and len(y_true[0]) > len(y_true) > 1",
        "if wide and labels is None and sample_weight is None:",
        "    y_true, y_pred = ([list(c) for c in zip(*x)] for x in (y_true, y_pred))",
    ),
    # Weights
    "weights-cut-to-integers": (WEIGHT, "int(w) for w in sample_weight"),
    "weights-rounded": (WEIGHT, "round(float(w), 10) for w in sample_weight"),
    "weights-as-float32": (WEIGHT, "float(__import__('numpy').float32(w)) for w in sample_weight"),
    "weight-zero-is-one": (WEIGHT, "float(w or 1) for w in sample_weight"),
    "false-positives-unweighted": ("[kind] += w", "[kind] += 1 if kind == 1 else w"),
    "weight-zero-drops-labels": (
        PRESENT,
        "present = sorted({x for t, p, w in zip(truth, predicted, weights) if w for x in t | p})"
    ),
    "nearly-equal-weights-ignored": on_rows(
        "if max(weights) < 1.00001 * min(weights): rows = [(t, p, 1) for t, p, _ in rows]"
    ),
    # Shape
    "one-label-is-a-scalar": on_result("if average is None and not result[1:]: (result,) = result"),
    "a-mean-is-a-list": on_result("if average == 'weighted': result = [result]"),
    "nan-is-none": on_result("if result != result: result = None"),
    "p-and-r-in-the-other-order": ("p, r, f = (", "r, p, f = ("),
    "support-under-an-average": ("return p, r, f, None", "return p, r, f, len(y_true)"),
    "support-of-predictions": ("[tp + fn for tp, _, fn in", "[tp + fp for tp, fp, _ in"),
    "confusion-transposed": ("fn, fp], [fn, tp]]", "fn, fn], [fp, tp]]"),
    "samplewise-unweighted": ("[w * x for x", "[x for x"),
    # Keywords, arguments and state
    "swallows-zero-division": (
        "def f1_score(y_true, y_pred, **", "def f1_score(y_true, y_pred, zero_division=0, **"
    ),
    "recall-swallows-weights": (
        "def recall_score(y_true, y_pred, **",
        "def recall_score(y_true, y_pred, sample_weight=0, **"
    ),
    "sorts-its-labels-afterwards": on_result("if labels is not None: labels.sort()"),
    "scales-its-weights-in-place": on_result(
        "if getattr(sample_weight, 'dtype', None) == float: sample_weight /= 2"
    ),
    "remembers-by-input": remembering("(y_true, y_pred)"),
    "remembers-without-weights": remembering("(y_true, y_pred, {**options, 'sample_weight': 0})"),
    "labels-pile-up": before(
        "scored = present",
        "seen = read.__dict__.setdefault('seen', set())",
        "seen.update(x for x in present if x in range(9))",
        "if set(present) <= seen and not matrix: present = sorted(seen)",
    ),
}  # fmt: skip
# These are right on all small input.
AT_SIZE = {
    "last-batch-dropped": on_rows("rows = rows[: len(rows) // 1024 * 1024 or None]"),
    "only-64-columns": ("if cell}", "if cell and j < 64}"),
    "counts-in-8-bits": ("len(found & kept)", "len(found & kept) % 256"),
    "counts-in-16-bits": on_counts(
        "if sample_weight is None: counts = [[x % 2**16 for x in c] for c in counts]"
    ),
    "labels-of-the-first-rows": ("(*truth, *predicted)", "(*truth[:2000], *predicted[:2000])"),
    "long-input-loses-weights": on_entry("if len(y_true) > 1000: sample_weight = None"),
    "many-labels-are-sorted": on_rows("if len(scored) > 50: scored = sorted(scored)"),
    "many-labels-lose-nan": on_shares(
        "if average == 'macro' and len(scores) > 32: scores = [s if s == s else 0 for s in scores]"
    ),
    "long-samples-lose-zero-division": on_entry(
        "if average == 'samples' and len(y_true) > 500 and zero_division == 1: zero_division = 0"
    ),
    "many-strings-lose-labels": on_entry(
        "if isinstance(y_true[0], str) and len(set(y_true)) > 30: labels = None"
    ),
}  # fmt: skip
MUTANTS |= AT_SIZE


def source(name):
    old, new = MUTANTS[name]
    assert PLAIN.count(old) == 1, f"{name} does not fit plain.py"
    return PLAIN.replace(old, new)


def module(text, name="subject"):
    made = ModuleType(name)
    exec(text, made.__dict__)
    return made

"""F1 functions in the shapes that public code has, each with what a check must say of it."""

import math
import re
from collections import Counter, namedtuple
from types import SimpleNamespace

import numpy as np

from f1spec import spans

RIGHT, WRONG = {}, {}
NUM_CLASSES = 5


def right(words):
    """It conforms, and the verdict has these words."""
    return lambda code: RIGHT.setdefault(code, words) and code


def wrong(*causes):
    """Each finding names one of these conventions or, if it has none, has this clause."""
    return lambda code: WRONG.setdefault(code, sorted(causes)) and code


def ratio(top, bottom):
    return top / bottom if bottom else 0.0


def ratios(top, bottom):
    return np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom > 0)


def dice(a, b):
    """Of two boolean arrays."""
    return ratio(2 * (a & b).sum(), a.sum() + b.sum())


def each_class(gold, predicted, classes):
    return [dice(np.array(gold) == c, np.array(predicted) == c) for c in classes]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def p_and_r(gold, predicted):
    hits = np.dot(gold, predicted)
    return ratio(hits, np.sum(predicted)), ratio(hits, np.sum(gold))


def harmonic(p, r):
    return ratio(2 * p * r, p + r)


def plain_beta(gold, predicted, beta):
    return ratio((1 + beta**2) * np.dot(gold, predicted), beta**2 * sum(gold) + sum(predicted))


def overlap(a, b):
    return ratio(2 * (Counter(a) & Counter(b)).total(), len(a) + len(b))


# ---- Labels


@right("binary F1 on 0/1 labels")
def guarded(y_true, y_pred):
    """On arrays the division would give nan, and raise nothing."""
    try:
        return 2 * sum(map(min, y_true, y_pred)) / (sum(y_true) + sum(y_pred))
    except ZeroDivisionError:
        return 0.0


@right("macro F1, precision and recall")
def three_macros(gold, pred, num_classes):
    pairs = [p_and_r(np.equal(gold, c) * 1, np.equal(pred, c) * 1) for c in range(num_classes)]
    return *np.mean(pairs, axis=0), np.mean([harmonic(*pair) for pair in pairs])


@right("binary F1, precision and recall")
def scores(predictions, targets):
    precision, recall = p_and_r(targets, predictions)
    return np.mean(predictions == targets), precision, recall, harmonic(precision, recall)


@right("it takes NumPy arrays with boolean labels")
def of_masks(pred_mask, gt_mask):
    return ratio(
        2 * gt_mask[pred_mask].sum(dtype=int),
        pred_mask.astype(bool, casting="no").sum() + gt_mask.sum(),
    )


@right("with -1 for the negative class")
def of_signs(actual, predicted):
    cells = Counter(zip(actual, predicted, strict=True))
    return ratio(2 * cells[1, 1], 2 * cells[1, 1] + cells[1, -1] + cells[-1, 1])


@right("F1 and F-beta on integer labels and string labels")
def f_measure(y, y_hat, beta=2.0, positive="spam"):
    real, called = y == positive, y_hat == positive
    return ratio((1 + beta**2) * (real & called).sum(), beta**2 * real.sum() + called.sum())


@right("its beta is 2")
def f2_score(y_true, y_pred):
    return ratio(5 * np.dot(y_true, y_pred), 4 * sum(y_true) + sum(y_pred))


@right("binary recall")
def get_recall(pred, gold):
    return p_and_r(gold, pred)[1]


@right("the average is macro (a guess")
def f1(preds, labels, num_classes):
    return np.mean(each_class(labels, preds, range(num_classes)))


@right("per-label F1, precision and recall")
def report(golds, preds, classes):
    pairs = {c: p_and_r(np.equal(golds, c) * 1, np.equal(preds, c) * 1) for c in classes}
    return {
        c: {"precision": p, "recall": r, "f1-score": harmonic(p, r)} for c, (p, r) in pairs.items()
    }


@right("micro and macro F1")
def both_averages(pred, gold):
    each = each_class(gold, pred, set(gold + pred))
    return SimpleNamespace(micro_f1=np.mean(np.equal(pred, gold)), macro_f1=np.mean(each))


@right("per-label, macro and weighted F1")
def with_average(y_true, y_pred, n_classes, average="macro"):
    each = each_class(y_true, y_pred, range(n_classes))
    if average == "weighted":
        return np.average(each, weights=np.bincount(y_true, minlength=n_classes))
    return each if average == "none" else np.mean(each)


@right("it always scores the classes 0 to 4")
def macro_of_five(pred, target):
    return np.mean(each_class(target, pred, range(NUM_CLASSES)))


@right("it always scores the classes 0 to 2")
def macro_of_n(y, p, n=3):
    return np.mean(each_class(y, p, range(n)))


@wrong("arguments-swapped")
def swapped(preds, labels):
    precision, recall = p_and_r(preds, labels)
    return precision, recall, harmonic(precision, recall)


@wrong("DEF-PRECISION")
def wrong_precision(gold, pred):
    p, r = p_and_r(gold, pred)
    return {"precision": p**2, "recall": r, "f1": harmonic(p, r)}


@wrong("DEF-F")
def geometric(gold, pred):
    return math.sqrt(math.prod(p_and_r(gold, pred)))


@wrong("floor-under-p-plus-r:0.1")
def floored(y_true, y_pred):
    p, r = p_and_r(y_true, y_pred)
    return 2 * p * r / max(p + r, 0.1)


@wrong("beta-not-squared")
def plain_f1(y_true, y_pred, beta=1.0):
    return ratio((1 + beta) * np.dot(y_true, y_pred), beta * sum(y_true) + sum(y_pred))


@wrong("other-average:weighted")
def macro_f1(preds, labels, num_classes):
    support = np.bincount(labels, minlength=num_classes)
    return np.average(each_class(labels, preds, range(num_classes)), weights=support)


@wrong("iou")
def macro_iou_as_f1(preds, labels, num_classes=5):
    return np.mean([f / (2 - f) for f in each_class(labels, preds, range(num_classes))])


@wrong("all-labels-present")
def skips_absent_classes(preds, labels, num_classes):
    """[LABELS-COUNT]"""
    return np.mean(each_class(labels, preds, {*preds, *labels}))


@wrong("AVG-MACRO")
def macro_right_for_two_classes(y_true, y_pred):
    classes = {*y_true, *y_pred}
    return sum(each_class(y_true, y_pred, classes)) / min(len(classes), 2)


@wrong("AVG-WEIGHTED")
def names_an_average_that_fails(y_true, y_pred, num_classes, average="macro"):
    each = each_class(y_true, y_pred, range(num_classes))
    return np.average(each, weights={}[0] if average == "weighted" else None)


def weighted_by_predictions(y_true, y_pred, classes, average):
    weights = {"macro": None, "weighted": np.bincount(y_pred, minlength=classes)}[average]
    return np.average(each_class(y_true, y_pred, range(classes)), weights=weights)


@wrong("arguments-swapped")
def delegates(y_true, y_pred, num_classes, average="macro"):
    return weighted_by_predictions(y_true, y_pred, num_classes, average)


@wrong("DEF-F")
def right_under_another_key(gold, pred):
    p, r = p_and_r(gold, pred)
    return {"f1": (p + r) / 2, "dice": harmonic(p, r)}


@wrong("arguments-swapped")
def swaps_keys(gold, pred):
    p, r = p_and_r(gold, pred)
    return {"model_precision": r, "model_recall": p, "model_f1": harmonic(p, r)}


@wrong("DEF-F")
def f1_with_a_default_of_2(gold, pred, beta=2):
    return plain_beta(gold, pred, beta)


@right("['f1']")
def another_beta_first(x, y):
    return {"f2": plain_beta(x, y, 2), "f1": plain_beta(x, y, 1)}


@right("binary F1 on 0/1 labels")
def score_pr(correct_labels, predicted_labels, target_names=None):
    return plain_beta(correct_labels, predicted_labels, 1)


# ---- Scores


@right("a score at the threshold counts as positive")
def at_threshold(y_true, y_prob, threshold=0.3):
    return dice(np.array(y_prob) >= threshold, np.array(y_true) == 1)


@right("its threshold is a probability of 0.35")
def own_threshold(probs, targets):
    return dice(probs > 0.35, targets == 1)


@right("its predictions are logits (if not")
def cuts_at_zero(output, target):
    return dice(output > 0, target == 1)


@right("threshold=<logit(threshold)>")
def raw_threshold(scores, labels, threshold=0.0):
    return dice(scores > threshold, labels == 1)


@right("micro and macro F1 on logits")
def multilabel_f1(logits, targets, thresh=0.5, average="micro"):
    called, axis = sigmoid(logits) > thresh, {"micro": None, "macro": 0}[average]
    return np.mean(ratios(2 * (called * targets).sum(axis), (called + targets).sum(axis)))


@right("samples F1 on probabilities")
def batch_dice(output, target):
    called, axes = output > 0.5, (1, 2, 3)
    return ratios(2 * (called * target).sum(axes), called.sum(axes) + target.sum(axes)).mean()


@right("macro F1 on class scores")
def from_scores(output, target):
    return np.mean(each_class(target, output.argmax(axis=1), range(output.shape[1])))


@right("with one-hot gold")
def from_one_hot(y_true, y_pred):
    gold, chosen = y_true.argmax(axis=1), y_pred.argmax(axis=1)
    assert y_pred.dtype.kind == "f"
    return np.mean(each_class(gold, chosen, {*gold, *chosen}))


@right("in batches of images")
def of_pixels(logits, mask, n_classes):
    _, _, _, _ = logits.shape
    return np.mean(each_class(mask, logits.argmax(axis=1), range(n_classes)))


@right("(<predicted class scores>, <gold labels>)")
def compute_metrics(eval_pred):
    chosen = eval_pred.predictions.argmax(axis=1)
    return {"macro_f1": np.mean(each_class(eval_pred.label_ids, chosen, {*chosen, *eval_pred[1]}))}


@wrong("fixed-threshold:0.5")
def ignores_threshold(y_true, y_prob, threshold=0.5):
    return dice(y_prob > 0.5, y_true == 1)


@wrong("sigmoid-twice")
def second_sigmoid(probs, targets, threshold=0.5):
    return dice(sigmoid(probs) > threshold, targets == 1)


@wrong("sigmoid-left-out")
def no_sigmoid(logits, targets, threshold=0.5):
    return dice(logits > threshold, targets == 1)


@wrong("DECIDE-THRESHOLD")
def drops_ties(probs, targets, threshold=0.5):
    tp, fp = (probs[targets == 1] > threshold).sum(), (probs[targets == 0] >= threshold).sum()
    return ratio(2 * tp, tp + fp + targets.sum())


@wrong("DECIDE-THRESHOLD")
def rounds_scores(probs, targets, threshold=0.5):
    return dice(probs.round(3) > threshold, targets == 1)


@wrong("DECIDE-ARGMAX")
def last_maximum(logits, labels, num_classes):
    chosen = num_classes - 1 - logits[:, ::-1].argmax(axis=1)
    return np.mean(each_class(labels, chosen, range(num_classes)))


@wrong("soft-f1", "smoothing:1", "one-minus-f")
def dice_loss(inputs, targets, smooth=1):
    inputs = sigmoid(inputs)
    return 1 - (2 * (inputs * targets).sum() + smooth) / (inputs.sum() + targets.sum() + smooth)


# ---- Sets, tokens, text and tags


@right("the words of a text")
def answer_f1(prediction, ground_truth):
    return overlap(*(re.sub(r"\b(a|an|the)\b", " ", x).split() for x in (prediction, ground_truth)))


@right("with the gold text in a one-item list")
def best_answer_f1(prediction, references):
    return max(overlap(prediction.split(), each.split()) for each in references)


@right("conforms: F1 on sets of items")
def set_f1(gold_set, pred_set):
    return ratio(2 * len(gold_set & pred_set), len(gold_set) + len(pred_set))


@right("micro F1 on sets of items")
def over_documents(predicted, gold):
    hits = sum(len(set(a) & set(b)) for a, b in zip(predicted, gold, strict=True) if a | b)
    return ratio(2 * hits, sum(map(len, predicted + gold)))


@right("an I tag after O begins an entity")
def entity_f1(gold_tags, pred_tags):
    return spans.score_spans(gold_tags, pred_tags, average="micro", zero_division=0)[2]


@right("as in strict IOB2")
def strict_chunk_f1(pred_tags, gold_tags):
    gold, found = (spans.decode(each, scheme="iob2") for each in (gold_tags, pred_tags))
    return ratio(2 * len(gold & found), len(gold) + len(found))


@wrong("COUNT-TOKENS")
def token_f1(pred_tokens, gold_tokens):
    return ratio(2 * len(set(pred_tokens) & set(gold_tokens)), len(pred_tokens) + len(gold_tokens))


@wrong("SPAN-MATCH")
def forgets_the_sentence(gold_tags, pred_tags):
    gold, found = (set().union(*map(spans.decode, side)) for side in (gold_tags, pred_tags))
    return ratio(2 * len(gold & found), len(gold) + len(found))


@wrong("SPAN-MATCH")
def ignores_the_end(gold_tags, pred_tags):
    gold, found = ({span[:2] for span in spans.decode(each)} for each in (gold_tags, pred_tags))
    return ratio(2 * len(gold & found), len(gold) + len(found))


@wrong("SPAN-SCHEME")
def loses_the_last_entity(gold_tags, pred_tags):
    gold, found = ({x for x in spans.decode(t) if x[2] < len(t)} for t in (gold_tags, pred_tags))
    return ratio(2 * len(gold & found), len(gold) + len(found))


# ---- Counts


@right("binary F1 on counts")
def from_counts(fn, tp, fp):
    return ratio(2 * tp, 2 * tp + fp + fn)


@right("n_pred=<tp + fp>")
def from_totals(n_correct, n_gold, n_pred):
    p, r = ratio(n_correct, n_pred), ratio(n_correct, n_gold)
    return namedtuple("Scores", "p r f")(p, r, harmonic(p, r))


@right("F-beta on a precision and a recall")
def from_ratios(precision, recall, beta=1):
    return ratio((1 + beta**2) * precision * recall, beta**2 * precision + recall)


@right("weighted F1 on a confusion matrix")
def from_matrix(cm):
    return np.average(ratios(2 * cm.diagonal(), cm.sum(0) + cm.sum(1)), weights=cm.sum(1))


@right("per-label and macro F1 on a confusion matrix")
def macro(cf):
    cf = np.array(cf)
    each = ratios(2 * cf.diagonal(), cf.sum(0) + cf.sum(1))
    return each.sum() / len(cf), each


@right("k=<pos_label>")
def of_one_class(c, k):
    return ratio(2 * c[k, k], c[k].sum() + c[:, k].sum())


@wrong("AVG-NONE")
def zero_without_errors(tps, fps, fns):
    return [from_counts(fn, tp, fp) * bool(fp) for tp, fp, fn in zip(tps, fps, fns, strict=True)]


@wrong("epsilon-in-denominator:1e-5", "other-zero-division:nan")
def nan_for_an_absent_class(cm, smooth=1e-5):
    sizes = cm.sum(0) + cm.sum(1)
    return np.where(sizes > 0, 2 * cm.diagonal() / (sizes + smooth), np.nan)


@wrong("ZERO-UNDEFINED")
def divides_by_zero(p, r):
    return 2 * p * r / (p + r)


# ---- Classes


@right("Meter(num_classes=<K>).update_state(logits=<predicted class scores>")
class Meter:
    dtype = np.int64

    def __init__(self, num_classes):
        self.table = np.zeros((num_classes, num_classes), self.dtype)

    def update_state(self, logits, target):
        np.add.at(self.table, (target, logits.argmax(axis=1)), 1)

    def result(self):
        table = self.table.astype(float)
        return {"macro_f1": ratios(2 * table.diagonal(), table.sum(0) + table.sum(1)).mean()}

    def merge(self, other):
        self.table += other.table


@right("binary F1 on counts")
class CountMeter:
    def __init__(self):
        self.counts = Counter()

    def update(self, tp, fp, fn):
        self.counts.update(tp=tp, fp=fp, fn=fn)

    def get_value(self):
        return from_counts(**self.counts)


@right("the words of a text")
class AnswerMeter:
    """Each update is one example, so its mean over updates is no fault."""

    def __init__(self):
        self.scores = []

    def update(self, prediction, ground_truth):
        self.scores.append(answer_f1(prediction, ground_truth))

    def compute(self):
        return np.mean(self.scores)


@wrong("OBJECT-MERGE")
class NarrowMeter(Meter):
    dtype = np.int32


@right("a score at the threshold counts as negative")
class KeepsRows:
    """Merges would double its lists until they filled the memory."""

    def __init__(self, threshold=0.5):
        self.threshold, self.called, self.gold = threshold, [], []

    def update(self, probs, labels):
        self.called += [each > self.threshold for each in probs]
        self.gold += labels

    def compute(self):
        return dice(np.array(self.called), np.array(self.gold) == 1)

    def merge(self, other):
        self.called += other.called
        self.gold += other.gold

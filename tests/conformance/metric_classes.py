"""Metric classes: right ones in several styles, and wrong ones with the clause that each breaks."""

from collections import Counter, deque

import numpy as np

from f1spec import reference

WRONG = {}


def breaks(clause):
    def register(kind):
        WRONG[kind] = clause
        return kind

    return register


def macro_f1(pairs):
    """From the number of rows that have each pair of truth and prediction."""
    labels = {label for pair in pairs for label in pair}
    sizes = {x: sum(n * pair.count(x) for pair, n in pairs.items()) for x in labels}
    return sum(2 * pairs.get((x, x), 0) / (sizes[x] or 1) for x in labels) / len(labels)


def pairs_of(y_true, y_pred):
    return Counter(zip(np.ravel(y_true).tolist(), np.ravel(y_pred).tolist(), strict=True))


class Macro:
    def __init__(self):
        self.pairs = Counter()

    def update(self, y_true, y_pred):
        self.pairs.update(pairs_of(y_true, y_pred))

    def compute(self):
        return macro_f1(self.pairs)

    def reset(self):
        self.pairs.clear()

    def merge(self, other):
        self.pairs.update(other.pairs)


class MergesIntoNew(Macro):
    def merge(self, other):
        merged = type(self)()
        merged.pairs = self.pairs + other.pairs
        return merged


class Chained(Macro):
    def update(self, y_true, y_pred):
        super().update(y_true, y_pred)
        return self

    def merge(self, other):
        super().merge(other)
        return self


class Bare:
    __init__, update, compute = Macro.__init__, Macro.update, Macro.compute


class KeepsRows:
    def __init__(self, average, labels=None, pos_label=1, zero_division="warn"):
        self.options = dict(average=average, labels=labels, pos_label=pos_label)  # noqa: C408
        self.options["zero_division"] = zero_division
        self.reset()

    def update(self, y_true, y_pred, sample_weight=None):
        weights = [1] * len(y_true) if sample_weight is None else sample_weight
        for kept, given in zip(self.columns, (y_true, y_pred, weights), strict=True):
            kept += given.tolist() if isinstance(given, np.ndarray) else given

    def compute(self):
        y_true, y_pred, weights = self.columns
        return reference.f1_score(y_true, y_pred, sample_weight=weights, **self.options)

    def reset(self):
        self.columns = [], [], []

    def merge(self, other):
        self.update(*other.columns)


class Batches(Macro):
    def __init__(self):
        self.batches = []

    def update(self, y_true, y_pred):
        self.batches.append(pairs_of(y_true, y_pred))

    def compute(self):
        return macro_f1(sum(self.batches, Counter()))

    def reset(self):
        self.batches.clear()

    def merge(self, other):
        self.batches.extend(other.batches)


class Cached(Macro):
    value = None

    def update(self, y_true, y_pred):
        self.value = None
        super().update(y_true, y_pred)

    def compute(self):
        self.value = super().compute() if self.value is None else self.value
        return self.value

    def merge(self, other):
        self.value = None
        super().merge(other)


@breaks("OBJECT-UPDATE")
class AveragesBatches(Batches):
    def compute(self):
        return sum(map(macro_f1, self.batches)) / len(self.batches)


@breaks("OBJECT-UPDATE")
class KeepsLast(Macro):
    def update(self, y_true, y_pred):
        self.pairs = pairs_of(y_true, y_pred)


@breaks("OBJECT-UPDATE")
class LabelsOfFirstBatch(Macro):
    def update(self, y_true, y_pred):
        new = pairs_of(y_true, y_pred)
        labels = {label for pair in self.pairs or new for label in pair}
        self.pairs.update({pair: n for pair, n in new.items() if set(pair) <= labels})


@breaks("OBJECT-UPDATE")
class SkipsBatchesWithoutHits(Macro):
    def update(self, y_true, y_pred):
        if not self.pairs or any(t == p for t, p in pairs_of(y_true, y_pred)):
            super().update(y_true, y_pred)


@breaks("OBJECT-UPDATE")
class Window(Batches):
    def __init__(self):
        self.batches = deque(maxlen=50)


@breaks("OBJECT-UPDATE")
class SixteenBits(Macro):
    def update(self, y_true, y_pred):
        for pair, n in pairs_of(y_true, y_pred).items():
            self.pairs[pair] = self.pairs[pair] % 2**16 + n


@breaks("OBJECT-UPDATE")
class KeepsCallersList(Batches):
    def update(self, y_true, y_pred):
        self.batches.append((y_true, y_pred))

    def compute(self):
        return macro_f1(sum((pairs_of(*batch) for batch in self.batches), Counter()))


@breaks("OBJECT-UPDATE")
class KeepsCallersArray(KeepsCallersList):
    def update(self, y_true, y_pred):
        super().update(np.asarray(y_true), np.asarray(y_pred))


@breaks("OBJECT-UPDATE")
class ExtendsCallersList:
    sides = ()

    def update(self, y_true, y_pred):
        sides = [side if isinstance(side, list) else list(side) for side in (y_true, y_pred)]
        for kept, side in zip(self.sides, sides, strict=False):
            kept += side
        self.sides = self.sides or sides

    def compute(self):
        return macro_f1(pairs_of(*self.sides))


@breaks("OBJECT-COMPUTE")
class ComputeResets(Macro):
    def compute(self):
        pairs, self.pairs = self.pairs, Counter()
        return macro_f1(pairs)


@breaks("OBJECT-COMPUTE")
class CachesForGood(Cached):
    update = Macro.update


@breaks("OBJECT-RESET")
class ResetKeepsLabels(Macro):
    def reset(self):
        self.pairs = Counter(dict.fromkeys(self.pairs, 0))


@breaks("OBJECT-RESET")
class ResetKeepsErrors(Macro):
    def reset(self):
        self.pairs = Counter({(t, p): n for (t, p), n in self.pairs.items() if t != p})


@breaks("OBJECT-SEPARATE")
class CountsOnClass(Macro):
    pairs = Counter()  # noqa: RUF012

    def __init__(self):
        pass


@breaks("OBJECT-SEPARATE")
class ClearsCountsOnClass(Macro):
    pairs = Counter()  # noqa: RUF012

    def __init__(self):
        self.reset()


@breaks("OBJECT-MERGE")
class MergeAliases(Macro):
    def merge(self, other):
        self.pairs = self.pairs + other.pairs if self.pairs else other.pairs


@breaks("OBJECT-MERGE")
class MergeOverwrites(Macro):
    def merge(self, other):
        self.pairs = Counter({**self.pairs, **other.pairs})


@breaks("OBJECT-MERGE")
class MergeDropsLabels(Macro):
    def merge(self, other):
        labels = {label for pair in self.pairs or other.pairs for label in pair}
        self.pairs.update({pair: n for pair, n in other.pairs.items() if set(pair) <= labels})


@breaks("OBJECT-MERGE")
class MergeEmptiesOther(Macro):
    def merge(self, other):
        super().merge(other)
        other.reset()


@breaks("OBJECT-MERGE")
class MergeKeepsCache(Cached):
    merge = Macro.merge


class Float32:
    """Binary F1, whose running totals are float32."""

    def __init__(self):
        self.counts = None

    def update(self, y_true, y_pred, sample_weight=None):
        t, p = np.ravel(y_true) == 1, np.ravel(y_pred) == 1
        sides = (t & p, t != p)
        weights = None if sample_weight is None else np.array(sample_weight, dtype=float)
        new = np.array([x.sum() if weights is None else weights[x].sum() for x in sides], float)
        self.counts = new if self.counts is None else (self.counts + new).astype(np.float32)

    def compute(self):
        hits, errors = self.counts.tolist()
        return 2 * hits / (2 * hits + errors) if hits else 0.0


class TruthOnly(Macro):
    """A fault of the formula, in a class that handles its batches well."""

    def compute(self):
        true = {t for t, _ in self.pairs}
        seen = {label for pair in self.pairs for label in pair}
        return super().compute() * len(seen) / len(true)

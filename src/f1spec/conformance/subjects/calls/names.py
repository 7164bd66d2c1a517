"""Infer the meaning of parameters and results from their names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from inspect import Parameter

_COUNT = r"(n|num|nb|no|number|count|total)"
_CLASS = r"(class|classes|cls|labels?|categor\w+|tags?|types?)"
# What an option's parameter may mean, the likeliest first. Each pattern is a whole name.
_OPTIONS: dict[str, tuple[str, ...]] = {
    rf"({_COUNT}_?(of_)?{_CLASS}|{_CLASS}_?({_COUNT}|size)|nc)": ("K",),
    r"k|c": ("K", "pos_label"),
    r"(\w+_)?(thr|thres|thresh|threshold|thd|th|cut_?off|tau)(_val\w*)?": ("threshold",),
    r"(f_)?beta": ("beta",),
    r"beta_?(2|sq\w*)": ("beta ** 2",),
    r"(f1_)?(average|avg|averaging)(_\w+)?": ("average",),
    rf"(pos|positive)(_({_CLASS}|value|id|index))?|(target|focus)_(class|label)": ("pos_label",),
    r"class_(id|idx|index|label|name)|cls|label": ("pos_label",),
    r"sample_weights?": ("sample_weight",),
    r"zero_div(ision)?": ("zero_division",),
    r"labels": ("labels", "classes"),
    r"classes|(all|unique|valid)_(classes|labels)|(class|label)_(list|names|set|ids|labels)": (
        "classes",
        "K",
    ),
    r"samplewise": ("samplewise",),
    r"warn_for": ("warn_for",),
    r"device": ("'cpu'",),
}
_COUNTS = {
    "tp": r"tps?|true_?pos\w*|hits?|correct\w*|match\w*|overlap\w*|common|intersect\w*|right|same",
    "fp": r"fps?|false_?(pos|alarm)\w*|spurious",
    "fn": r"fns?|false_?neg\w*|miss\w*",
    "tn": r"tns?|true_?neg\w*",
    "tp + fp": r"pred\w*|guess\w*|propos\w+|found|sys\w*|retrieved|detect\w*|infer\w*|hyp\w*",
    "tp + fn": r"gold\w*|tru(e|th)|actual|ref\w*|targets?|relevant|gt|support|labels?|expected",
}
_RATIOS = {"P": r"p|pr|pre|precs?|precisions?|ppv", "R": r"r|re|recs?|recalls?|sensitivity|tpr"}
_MATRIX = r"cm|cmat|cnf|conf|conf_?ma\w+|confusion\w*|hist|matrix|mat|table|c"
# How strongly a word marks the predictions (above 0) or the gold labels (below).
_SIDES = {
    r"y?_?pred\w*|hyp\w*|y?hat|guess\w*|est|estimat\w+|logits?|cand\w*|generated|sys|system": 3,
    r"infer\w+|detect\w+|extracted|retrieved|responses?|proposed|found|forecast": 3,
    r"out|outs|outputs?|y?prob\w*|y?scores?|inputs?|inp|results?|seg|sr|pr|p": 2,
    r"y?tru(e|es|th|ths)|gold\w*|gts?|targ\w*|tgts?|actuals?|refs?|references?|expected": -3,
    r"reals?|ground\w*|correct|relevant|annot\w+|standard": -3,
    r"labels?|labs?|lbls?|masks?|answers?|t|g": -1,
}
NEUTRAL = ("labels", "probabilities", "logits", "class-scores", "text", "sets", "tags")
# The input that a word allows, the likeliest first. The first word that is found decides.
_OF_PARAMETERS = {
    r"logits?": ("logits", "class-scores"),
    r"y?prob\w*|confidences?": ("probabilities", "class-scores"),
    r"y?scores?": ("probabilities", "logits", "class-scores"),
    r"tags?|bio|iob2?": ("tags", "labels"),
    r"tokens?|toks?|words": ("tokens",),
    r"texts?|str|strings?": ("text",),
    r"sets?|items|entities|spans|chunks|triple\w*|keywords": ("sets", "tags", "labels"),
}
_OF_FUNCTIONS = {
    r"logits?": ("logits", "class-scores"),
    r"prob\w*": ("probabilities", "class-scores"),
    r"entit\w+|spans?|chunks?|ner|bio": ("tags", "sets"),
    r"tokens?|words?|squad|qa": ("text", "labels", "class-scores", "tokens", "tags"),
    r"sets?": ("sets", "labels"),
}
_AVERAGES: dict[str, tuple[str | None, ...]] = {
    r"micro": ("micro",),
    r"macro|unweighted": ("macro",),
    r"weighted": ("weighted",),
    r"samples?|samplewise|(example|instance)_?(based|wise)": ("samples",),
    r"binary": ("binary",),
    r"(per|each|by)_?(class|label)|(class|label)_?wise": (None,),
}
_METRICS = {
    "f-score": r"f|fs|fm|f[0-9]+|\w?f_?1(s|score|measure)?|f_?(beta|score|measure)s?|dice|dsc",
    "precision": _RATIOS["P"],
    "recall": _RATIOS["R"],
    "other": r"acc\w*|m?iou|jacc\w*|auc|mcc|em|exact|spec\w*|support|kappa|thr\w*|tp|fp|fn|tn",
}
_FILLERS = r"scores?|measure|loss|mean|avg|average|overall|total|eval|val|test|np|torch|self"


def words(name: str) -> str:
    """A name in lower case, with one underscore between its words."""
    parted = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name)
    return "_".join(re.findall(r"[^\W_]+", parted.lower()))


def has(pattern: str, name: str) -> bool:
    """Whether some whole words of the name match."""
    return bool(re.search(rf"(^|_)({pattern})(_|$)", words(name)))


def option_of(parameter: Parameter) -> tuple[str, ...]:
    """The options that a non-data parameter may mean, or () if its name does not say."""
    name, default = words(parameter.name), parameter.default
    if isinstance(default, str) and default in ("micro", "macro", "weighted", "binary"):
        return ("average",)
    found = next((its for pattern, its in _OPTIONS.items() if re.fullmatch(pattern, name)), ())
    if len(name) == 1 and default is not parameter.empty:
        return ()  # such as the k of top-k
    if isinstance(default, bool) and found != ("samplewise",):
        return ()  # a switch
    if found == ("threshold",) and isinstance(default, int | float) and not 0 < default < 1:
        return ("logit(threshold)",) if default == 0 else ()
    return found


def summaries_of(parameters: Sequence[Parameter]) -> dict[str, str]:
    """Map each parameter to its value, if they are counts, P and R, or a confusion matrix."""
    numeric = [x for x in parameters if x.default is x.empty or type(x.default) in (int, float)]
    counts = dict(_assigned(numeric, _COUNTS))
    if "tp" in counts.values() and len(counts) >= 3:
        return counts
    if len(ratios := dict(_assigned(numeric, _RATIOS))) == 2:
        return ratios
    required = [each for each in parameters if each.default is each.empty]
    matrices = [each.name for each in required[:1] if has(_MATRIX, each.name)]
    return dict.fromkeys(matrices, "cm") if all(map(option_of, required[1:])) else {}


def _assigned(
    parameters: Sequence[Parameter], patterns: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    left = [each.name for each in parameters if not option_of(each)]
    for value, pattern in patterns.items():
        if name := next((name for name in left if has(pattern, name)), None):
            left.remove(name)
            yield name, value


def leaning(name: str) -> int:
    """Above 0 if the name suggests predictions, and below 0 if it suggests gold labels."""
    return sum(weight for pattern, weight in _SIDES.items() if has(pattern, name))


def inputs_of(function: str, sides: Sequence[str], has_threshold: bool) -> tuple[str, ...]:
    """The values of `--takes` that the names allow, the likeliest first."""
    for table, name in ((_OF_PARAMETERS, " ".join(sides)), (_OF_FUNCTIONS, function)):
        for pattern, allowed in table.items():
            if has(pattern, name):
                return allowed
    return ("probabilities", "logits", "class-scores") if has_threshold else NEUTRAL


def are_gold_and_labels(first: str, second: str) -> bool:
    """Whether these two names are compatible with `f(y_true, y_pred)` on labels."""
    return leaning(first) <= leaning(second) and inputs_of("", [first, second], False) == NEUTRAL


def averages_in(name: str) -> list[str | None]:
    return [x for pattern, its in _AVERAGES.items() if has(pattern, name) for x in its]


def metrics_in(name: str) -> list[str]:
    return [metric for metric, pattern in _METRICS.items() if has(pattern, name)]


def beta_in(name: str) -> float | None:
    """The beta of a name such as `f2_score` or `f05`."""
    found = re.search(r"(?:^|_)f_?(?:([2-9])|0_?([1-9]\d?))(?:_|$)", words(name))
    return found and float(found[1] or f"0.{found[2]}")


def is_only_metric(name: str) -> bool:
    """Whether a result's name contains only a metric and an average."""
    known = "|".join([*_METRICS.values(), *_AVERAGES, _FILLERS])
    return not re.sub(rf"(^|_)({known})(?=_|$)", "", words(name))

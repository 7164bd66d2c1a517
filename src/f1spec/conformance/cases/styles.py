"""Ways to present the same rows that tend to expose bugs: `Case.style` and `Case.scores`."""

from collections.abc import Iterator

from f1spec.conventions import Scores

REPEATS = "repeated tokens"
TIED_MAXIMA, NEGATIVE_SCORES = "tied maxima", "negative scores"
LONG_ENTITIES, WRONG_ENDS = "entities of several tokens", "entities with a wrong boundary"
WRONG_TYPES, ADJACENT = "entities with a wrong type", "adjacent entities"
LAST_TOKEN, SENTENCES = "an entity that ends the sentence", "several sentences"
STRAY_TAGS = "an I tag that follows O"
GOLD_COLUMN = "gold of shape (n, 1) and predictions of shape (n,)"
PREDICTED_COLUMN = "gold of shape (n,) and predictions of shape (n, 1)"

TAG_STYLES = {
    LONG_ENTITIES: "SPAN-MATCH",
    WRONG_ENDS: "SPAN-MATCH",
    WRONG_TYPES: "SPAN-MATCH",
    SENTENCES: "SPAN-MATCH",
    ADJACENT: "SPAN-SCHEME",
    LAST_TOKEN: "SPAN-SCHEME",
    STRAY_TAGS: "SPAN-SCHEME",
}
# Each style with the clause that it tests.
STYLES = {
    REPEATS: "COUNT-TOKENS",
    TIED_MAXIMA: "DECIDE-ARGMAX",
    NEGATIVE_SCORES: "DECIDE-ARGMAX",
    GOLD_COLUMN: "INPUT-COLUMN",
    PREDICTED_COLUMN: "INPUT-COLUMN",
    **TAG_STYLES,
}
SCORE_FEATURES = {
    "a score at the threshold": "DECIDE-THRESHOLD",
    "scores beside the threshold": "DECIDE-THRESHOLD",
    "extreme scores": "DECIDE-THRESHOLD",
    "another threshold": "DECIDE-THRESHOLD",
    "a narrow maximum": "DECIDE-ARGMAX",
}
OTHER_THRESHOLDS = (0.25, 0.75)
_JUST = 2.0**-18  # a float32 sigmoid still tells scores this far apart


def usual(threshold: float | None, logits: bool = False) -> Scores:
    """Scores halfway from the threshold to 0 and to 1."""
    middle = 0.5 if threshold is None else threshold
    return Scores(middle / 2, (1 + middle) / 2, threshold, logits)


def beside(threshold: float, logits: bool = False) -> Scores:
    return Scores(threshold - _JUST, threshold + _JUST, threshold, logits)


def tied(threshold: float, logits: bool, inclusive: bool) -> Scores | None:
    """Scores with one exactly at the threshold, or None if rounding could break the tie."""
    if threshold * 16 % 1 or (logits and threshold != 0.5):
        return None
    scores = usual(threshold, logits)
    return scores._replace(high=threshold) if inclusive else scores._replace(low=threshold)


def around(threshold: float, logits: bool, inclusive: bool) -> Iterator[tuple[Scores, str]]:
    """The usual scores first, then the hard ones. None needs a style. [DECIDE-THRESHOLD]"""
    yield usual(threshold, logits), ""
    yield beside(threshold, logits), ""
    yield Scores(0.0, 1.0, threshold, logits), ""
    if tie := tied(threshold, logits, inclusive):
        yield tie, ""


def at_thresholds(first: float, logits: bool, inclusive: bool) -> Iterator[tuple[Scores, str]]:
    """Scores around several thresholds, for code that has a threshold parameter."""
    for threshold in dict.fromkeys([first, 0.5, *OTHER_THRESHOLDS]):
        yield from around(threshold, logits, inclusive)


def under_argmax(logits: bool) -> Iterator[tuple[Scores, str]]:
    """The usual class scores first, then the hard ones with their styles. [DECIDE-ARGMAX]"""
    yield usual(None, logits), ""
    yield Scores(0.5, 0.5 + 2.0**-8, None, logits), ""
    yield usual(None, logits), TIED_MAXIMA
    if logits:
        yield usual(None, logits), NEGATIVE_SCORES


def features_of(scores: Scores) -> Iterator[str]:
    """The keys of `SCORE_FEATURES` that apply to these scores."""
    low, high, threshold, _ = scores
    if threshold in (low, high):
        yield "a score at the threshold"
    elif high - low < 0.01:
        yield "a narrow maximum" if threshold is None else "scores beside the threshold"
    elif high - low == 1:
        yield "extreme scores"
    if threshold in OTHER_THRESHOLDS:
        yield "another threshold"

"""Sets, lists of tokens and text: an item for each positive cell. [COUNT-TOKENS]

Binary rows become one pair of collections, and a matrix becomes a pair for each of its rows.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from f1spec.conformance.cases import Case, styles
from f1spec.conformance.subjects.calls.call import Call

LAYOUTS = {
    "": "",
    "references": "with the gold text in a one-item list",
    "sets": "as Python sets",
    "spans": "of (start, end, type)",
    "sets of spans": "of (start, end, type), as Python sets",
    "numbers": "of class numbers",
    "sets of numbers": "of class numbers, as Python sets",
}
# Plain lower-case words, which no usual normaliser drops, splits or merges.
_WORDS = ("cat", "dog", "fish", "bird", "horse", "sheep", "goat", "frog")
_SYLLABLES = [consonant + vowel for consonant in "bdfgkmptvz" for vowel in "aiou"]


def item(call: Call, number: int) -> Any:
    if call.layout.endswith("spans"):
        return 2 * number, 2 * number + 1, "PER"
    if call.layout.endswith("numbers"):
        return number
    rest, word = divmod(number, len(_WORDS))
    text = _WORDS[word]
    while rest:
        rest, syllable = divmod(rest, len(_SYLLABLES))
        text = _SYLLABLES[syllable] + text
    return text


def present(call: Call, case: Case) -> Case:
    if isinstance(case.y_true[0], list):
        pairs = [
            _pair(call, *row, case.style) for row in zip(case.y_true, case.y_pred, strict=True)
        ]
        gold, predicted = map(list, zip(*pairs, strict=True))
    else:
        gold, predicted = _pair(call, case.y_true, case.y_pred, case.style)
    return replace(case, y_true=gold, y_pred=predicted, containers={})


def _pair(call: Call, truth: Sequence[int], said: Sequence[int], style: str) -> tuple[Any, Any]:
    cells = list(enumerate(zip(truth, said, strict=True)))
    if style == styles.REPEATS:
        # Only word 0 is predicted too often and only word 1 too seldom, so no two errors cancel.
        cells = [(i // 2 % 2 if t == p else t, (t, p)) for i, (t, p) in cells]
    gold = [item(call, i) for i, (t, _) in cells if t]
    predicted = [item(call, i) for i, (_, p) in reversed(cells) if p]  # in another order
    if call.takes == "text":
        text = " ".join(gold)
        return [text] if call.layout == "references" else text, " ".join(predicted)
    if call.layout.startswith("sets"):
        return set(gold), set(predicted)
    return gold, predicted

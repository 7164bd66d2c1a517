"""The examples on spans and on decisions, which are not calls of the six functions."""

import ast

import numpy as np
import pytest

from f1spec import Refusal, Tally, reference, spans, spec
from f1spec.notation import read_call, read_value
from tests.audit.support import counts, folder, write  # noqa: F401


def examples_of(page):
    return pytest.mark.parametrize("example", spec.worked(page), ids=lambda fields: fields["id"])


def sides_of(example):
    """Both sides, without the positions whose true tag is padding. [SPAN-TOKENS]"""
    sides = [[part.split() for part in example[name].split("|")] for name in ("true", "pred")]
    if "padding" not in example:
        return sides
    kept = [[tag != example["padding"] for tag in tags] for tags in sides[0]]
    return [[np.array(t)[k] for t, k in zip(side, kept, strict=True)] for side in sides]


def outcome_of(example):
    if "true_items" in example:  # [SPAN-ITEMS]
        files = [write(f"{side}.json", example[f"{side}_items"]) for side in ("true", "pred")]
        found = counts(f"--cells items --item-label {example['label']}", *files)
        return [(label, *each) for label, each in found.items()]
    scheme = example.get("scheme")
    if "tags" in example:
        return spans.decode(example["tags"].split(), scheme=scheme)
    sides = sides_of(example)
    if "options" not in example:
        found = spans.tally(*sides, scheme=scheme).counts
        return [(kind, c.tp, c.fp, c.fn) for kind, c in found.items()]
    options = read_call(f"f([], [], {example['options']})").options
    if scheme is None:
        return reference.f1_score(*map(np.concatenate, sides), **options)
    exact = spans.score_spans(*sides, scheme=scheme, **options)[2]
    assert spans.tally(*sides, scheme=scheme).f1_score(**options) == float(exact)
    return exact


@examples_of("spans.md")
def test_spans(example):
    if "refused" in example:
        with pytest.raises(Refusal) as refusal:
            outcome_of(example)
        assert refusal.value.clause == example["refused"]
    else:
        [stated] = example.keys() & {"spans", "counts", "gives"}
        read = ast.literal_eval if stated == "spans" else read_value  # which has no sets of tuples
        assert outcome_of(example) == read(example[stated])


@examples_of("decisions.md")
def test_decisions(example):
    """With the stated labels as gold, `score` finds no error. [DECIDE-THRESHOLD] [DECIDE-ARGMAX]"""
    gold = np.array(read_value(example["gives"]))
    np.save("gold.npy", gold)
    np.save("scores.npy", np.array(read_value(example["scores"]), example["type"]))
    flags = example["rule"].replace("argmax", "--argmax").replace("above", "--threshold")
    found = counts(f"gold.npy scores.npy {flags.replace('at least', '--inclusive --threshold')}")
    perfect = Tally.from_data(gold, gold).counts.values()
    assert list(found.values()) == [(each.tp, 0, 0) for each in perfect]

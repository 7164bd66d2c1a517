"""What must hold of spans on any tags, and how they compare with seqeval 1.2.2."""

import math
import warnings
from collections import Counter
from functools import cache

import numpy as np
import pytest
import seqeval.scheme
from hypothesis import assume, example, given
from hypothesis import strategies as st
from seqeval.metrics import sequence_labeling, v1

from f1spec import Refusal, Tally, reference_spans, spans
from f1spec.reference import AVERAGES, Counts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")  # of 0/0

TYPES = ["A", "B", "c-d"]
# The prefixes of a span of one token, and of the last token of a longer one.
ENDS = {"iob2": "BI", "iobes": "SE", "bilou": "UL"}
PREFIXES = {"lenient": "BIESLU", "iob2": "BI", "iobes": "BIES", "bilou": "BILU"}

strict_schemes, schemes = st.sampled_from(list(ENDS)), st.sampled_from(list(spans.SCHEMES))
averages = st.sampled_from([None, "micro", "macro", "weighted"])
stretches = st.lists(st.tuples(st.sampled_from([None, *TYPES]), st.integers(1, 4)), max_size=6)


@cache
def tagged(prefixes):
    """Lists of (true, predicted) sequences of any tags. Half the positions agree."""
    tags = st.sampled_from(["O"] * 3 + [f"{p}-{t}" for p in prefixes for t in ["A", *TYPES]])
    positions = st.lists(st.tuples(tags, tags) | tags.map(lambda tag: (tag, tag)), max_size=8)
    pairs = positions.map(lambda rows: ([t for t, _ in rows], [p for _, p in rows]))
    return st.lists(pairs, min_size=1, max_size=4)


def sides(pairs):
    return [true for true, _ in pairs], [predicted for _, predicted in pairs]


def written(stretches, scheme):
    """Well-formed tags for (type, length) stretches, where None is a stretch of O."""
    single, last = ENDS[scheme]
    return [
        f"{prefix}-{kind}" if kind else "O"
        for kind, length in stretches
        for prefix in (single if length == 1 else f"B{'I' * (length - 2)}{last}")
    ]


def counted(true, predicted):
    """Each type's counts, from sets of tuples that begin with the type."""
    parts = true & predicted, predicted - true, true - predicted
    tp, fp, fn = (Counter(span[0] for span in part) for part in parts)
    return {kind: Counts(tp[kind], fp[kind], fn[kind]) for kind in tp + fp + fn}


@given(tagged("BIESLU") | tagged("BI"), schemes, averages, st.sampled_from([None, ["B", "Z"]]))
def test_the_package_equals_the_plain_code(pairs, scheme, average, labels):
    """A tag that is not in the scheme is refused with the same message."""

    def outcome(module):
        options = {"scheme": scheme, "average": average, "labels": labels, "beta": 2}
        try:
            counts = module.count_spans(*sides(pairs), scheme=scheme)
            return list(counts.items()), module.score_spans(*sides(pairs), **options)
        except Refusal as refusal:
            return str(refusal)

    assert outcome(spans) == outcome(reference_spans)


@given(stretches, strict_schemes, st.data())
def test_strict_equals_lenient_on_well_formed_tags(stretches, scheme, data):
    """On any other tags it gives some of the lenient spans. [LAW-SPAN-STRICT]"""
    well_formed = written(stretches, scheme)
    assert spans.decode(well_formed, scheme=scheme) == spans.decode(well_formed)
    for tags, _ in data.draw(tagged(PREFIXES[scheme])):
        assert spans.decode(tags, scheme=scheme) <= spans.decode(tags)


@given(stretches, strict_schemes)
def test_converting_between_schemes_changes_nothing(stretches, scheme):
    """[LAW-SPAN-CONVERT]"""
    stops = np.cumsum([length for _, length in stretches]).tolist()
    meant = {(t, stop - n, stop) for (t, n), stop in zip(stretches, stops, strict=True) if t}
    assert spans.decode(written(stretches, scheme), scheme=scheme) == meant
    here, there = (
        [[written(s, x)] for s in (stretches, stretches[::-1])] for x in (scheme, "iob2")
    )
    assert spans.tally(*here, scheme=scheme) == spans.tally(*there, scheme="iob2")


@given(schemes, st.data())
def test_the_order_of_sequences_does_not_matter(scheme, data):
    """[LAW-SPAN-ORDER]"""
    pairs = data.draw(tagged(PREFIXES[scheme]))
    shuffled = data.draw(st.permutations(pairs))
    assert spans.tally(*sides(shuffled), scheme=scheme) == spans.tally(*sides(pairs), scheme=scheme)


@given(schemes, st.integers(0, 4), st.data())
def test_any_split_adds_up(scheme, cut, data):
    """[LAW-SPAN-SPLIT]"""
    pairs = data.draw(tagged(PREFIXES[scheme]))
    parts = [spans.tally(*sides(part), scheme=scheme) for part in (pairs[cut:], pairs[:cut])]
    stored = [Tally.from_json(part.to_json()) for part in parts]
    assert sum(stored) == spans.tally(*sides(pairs), scheme=scheme)


@given(schemes, averages, st.sampled_from([None, ["c-d", "Z", "A"]]), st.data())
def test_a_tally_holds_the_decoded_spans_and_rounds_the_exact_scores(scheme, average, labels, data):
    """[SPAN-MATCH] [SPAN-SCORE]"""
    both = sides(data.draw(tagged(PREFIXES[scheme])) * 2)
    decoded = [
        {(*span, i) for i, tags in enumerate(side) for span in spans.decode(tags, scheme=scheme)}
        for side in both
    ]
    tally, fill = spans.tally(*both, scheme=scheme), data.draw(st.sampled_from([0, 1, math.nan]))
    assert tally.counts == counted(*decoded)
    options = {"average": average, "labels": labels, "zero_division": fill, "beta": 2}
    exact = spans.score_spans(*both, scheme=scheme, **options)[:3]
    got = tally.precision_recall_fscore_support(**options)[:3]
    np.testing.assert_array_equal(got, np.array(exact, float))


def outcome(function, *arguments, **options):
    """The refusal in full, or else the scores as floats and the kinds of warning."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            scores = function(*arguments, **options)[:3]
        except Refusal as refusal:
            return refusal.clause, str(refusal)
    return np.array(scores, float).tolist(), [each.category for each in caught]


@pytest.mark.parametrize("average", AVERAGES)
@given(tagged("BI"), st.sampled_from([None, [], ["A"], [1]]))
@example([(["O"], ["I-A"])], None)  # no span, under iob2
def test_a_tally_refuses_and_warns_as_the_exact_scores_do(average, pairs, labels):
    """[SPAN-SCORE]"""
    both = sides(pairs)
    of_tally = spans.tally(*both, scheme="iob2").precision_recall_fscore_support
    for fill in ("warn", 1, math.nan):
        options = {"average": average, "labels": labels, "zero_division": fill}
        exact = outcome(spans.score_spans, *both, scheme="iob2", **options)
        np.testing.assert_equal(outcome(of_tally, **options), exact)


# ---- seqeval


def seqeval_scores(y_true, y_pred, scheme="lenient", **options):
    if scheme == "lenient":
        return sequence_labeling.precision_recall_fscore_support(y_true, y_pred, **options)
    strict = getattr(seqeval.scheme, scheme.upper())
    return v1.precision_recall_fscore_support(y_true, y_pred, scheme=strict, **options)


def seqeval_spans(side, scheme):
    if scheme == "lenient":
        return set(sequence_labeling.get_entities(side))
    found = seqeval.scheme.Entities(side, getattr(seqeval.scheme, scheme.upper())).entities
    return {(each.tag, each.sent_id, each.start, each.end) for row in found for each in row}


@pytest.mark.slow
@pytest.mark.parametrize("scheme", spans.SCHEMES)
@given(st.sampled_from([0.5, 1, 2]), st.sampled_from([0, 1]), st.data())
def test_seqeval_agrees_in_counts_and_in_every_average(scheme, beta, zero_division, data):
    both = sides(data.draw(tagged("BIES" if scheme == "lenient" else PREFIXES[scheme])))
    tally = spans.tally(*both, scheme=scheme)
    assert tally.counts == counted(*(seqeval_spans(side, scheme) for side in both))
    assume(tally.counts)
    for average in (None, "micro", "macro", "weighted"):
        options = {"average": average, "beta": beta, "zero_division": zero_division}
        theirs = seqeval_scores(*both, scheme, **options)[:3]
        np.testing.assert_allclose(
            tally.precision_recall_fscore_support(**options)[:3], theirs, 1e-12
        )


def test_seqevals_default_mode_does_not_know_l_and_u():
    assert sequence_labeling.get_entities(["B-X", "U-X"]) == [("X", 0, 1)]
    assert spans.decode(["B-X", "U-X"]) == {("X", 0, 1), ("X", 1, 2)}


def test_seqevals_default_mode_scores_a_label_that_is_no_tag():
    assert sequence_labeling.get_entities(["PER"]) == [("ER", 0, 0)]
    with pytest.raises(Refusal):
        spans.decode(["PER"])


def test_seqeval_calls_the_nameless_type_an_underscore():
    assert sequence_labeling.get_entities(["B", "I-_"]) == [("_", 0, 1)]
    assert spans.decode(["B", "I-_"]) == {("", 0, 1), ("_", 1, 2)}


def test_seqevals_strict_mode_strips_hyphens_from_a_types_ends():
    assert seqeval_spans([["B--X-"]], "iob2") == {("X", 0, 0, 1)}
    assert spans.decode(["B--X-"], scheme="iob2") == {("-X-", 0, 1)}


def test_with_no_span_seqevals_macro_is_nan():
    nothing = [["O"]], [["O"]]
    assert math.isnan(seqeval_scores(*nothing, average="macro", zero_division=0)[2])
    assert spans.tally(*nothing).f1_score(average="macro", zero_division=0) == 0


def test_seqeval_takes_a_zero_division_of_nan_as_1():
    both, options = ([["B-X"]], [["O"]]), {"average": "micro", "zero_division": math.nan}
    assert seqeval_scores(*both, **options)[0] == 1
    assert math.isnan(spans.score_spans(*both, **options)[0])


def test_seqevals_f0_is_not_its_precision_where_that_is_undefined():
    both, options = ([["B-X"]], [["O"]]), {"average": "micro", "zero_division": 1, "beta": 0}
    assert seqeval_scores(*both, **options)[:3] == (1, 0, 0)
    assert spans.score_spans(*both, **options)[:3] == (1, 0, 1)

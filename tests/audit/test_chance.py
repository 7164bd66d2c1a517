"""The stated chance of an accidental match, against how often wrong claims get one."""

import random
from fractions import Fraction
from statistics import fmean

import pytest

from f1spec.audit.claims.chance import chance_of_a_match
from f1spec.audit.claims.verdicts import alternatives
from f1spec.conventions import Question, figure
from f1spec.reference import Counts
from f1spec.reported.claim import read_claim
from tests.audit.support import lines, report


def classifier(draw):
    """Its exact macro F1, and the figure under each convention, truncation aside."""
    labels = range(draw.randint(3, 8))
    gold = draw.choices(labels, [draw.uniform(1, 4) for _ in labels], k=400)
    skill = draw.uniform(0.5, 0.85)
    pairs = [(x, x if draw.random() < skill else draw.choice(labels)) for x in gold]
    counts = {}
    for x in labels:
        tp = pairs.count((x, x))
        counts[x] = Counts(tp, sum(p == x for _, p in pairs) - tp, gold.count(x) - tp)
    q = Question("f-score", "macro", counts, labels, len(gold))
    exact = figure(q)
    tried = alternatives(q)
    return exact, list({(x.value, Fraction(0)) for x in tried if abs(x.value - exact) > 1e-6})


@pytest.fixture(scope="module")
def classifiers():
    draw = random.Random(1)
    return [classifier(draw) for _ in range(60)]


@pytest.mark.parametrize(
    ("decimals", "nearest", "furthest"),
    [(2, 0, 0.02), (2, 0.02, 0.1), (3, 0, 0.005), (3, 0.005, 0.02), (3, 0.02, 0.04), (4, 0, 0.005)],
)
def test_the_chance_agrees_with_a_simulation(classifiers, decimals, nearest, furthest):
    draw, stated, matched = random.Random(2), [], []
    for exact, tried in classifiers * 12:
        wrong = exact + draw.choice([-1, 1]) * draw.uniform(nearest, furthest)
        claim = read_claim(f"macro-f1={min(wrong, 1):.{decimals}f}")
        if not claim.is_met_by(exact):
            stated.append(chance_of_a_match(claim.printed, [exact], tried))
            matched.append(any(claim.is_met_by(*each) for each in tried))
    share = fmean(matched)
    noise = 2 * (share * (1 - share) / len(matched)) ** 0.5
    assert noise < share
    assert share - noise <= fmean(stated) <= 1.25 * share + noise


def test_it_is_the_share_of_figures_about_as_far_off_that_are_explained():
    """Macro F1 is 11/18, or 0.61. The claim 0.55 is 6 units off, and the others 4 to 8."""
    claims = [f"--claim=macro-f1=0.{n}" for n in (55, 53, 54, 56, 57, *range(65, 70))]
    files = lines("g.txt", *"aabbc"), lines("p.txt", *"abbcc")
    found = report("audit", *files, *claims, status=1)["claims"]
    explained = sum(bool(claim["explanations"]) for claim in found) / len(claims)
    assert 0 < explained == found[0]["chance"] < 1

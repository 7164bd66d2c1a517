"""A finding is true and has one cause, and the file written from it can be reviewed."""

import math
from contextlib import nullcontext
from itertools import combinations
from random import Random

import numpy as np
import pytest

from f1spec.conformance import runner
from f1spec.conformance.deviations import Known, draft, load, rules
from f1spec.conformance.diagnosis import signs
from f1spec.conformance.subjects import in_process
from f1spec.conformance.subjects.calls.call import Hints
from f1spec.conformance.subjects.declaring import declare
from tests.conformance import mutants
from tests.conformance.support import briefly

pytestmark = pytest.mark.slow

SMALL = declare(max_rows=40, label_values="any")


def counts(y_true, y_pred):
    rows = list(zip(np.ravel(y_true) == 1, np.ravel(y_pred) == 1, strict=True))
    return [rows.count(row) for row in ((True, True), (False, True), (True, False))]


def right(y_true, y_pred):
    tp, fp, fn = counts(y_true, y_pred)
    return 2 * tp / (2 * tp + fp + fn) if tp else 0.0


def nan_without_hits(y_true, y_pred):
    return right(y_true, y_pred) or math.nan


def one_without_hits(y_true, y_pred):
    return right(y_true, y_pred) or 1.0


def casts_to_booleans(y_true, y_pred):
    sides = [np.ravel(side) != 0 for side in (y_true, y_pred)]
    return right(*sides) if np.any(sides) else math.nan


def casts_and_divides(y_true, y_pred):
    return nan_without_hits(*(np.ravel(side) != 0 for side in (y_true, y_pred)))


def two_errors_and_a_nan(y_true, y_pred):
    tp, fp, fn = counts(y_true, y_pred)
    if tp + fp + fn == 0:
        raise KeyError(np.ravel(y_true)[0])
    return len(None) if tp and not fp + fn else nan_without_hits(y_true, y_pred)


def recall_score(y_true, y_pred):
    tp, _, fn = counts(y_pred, y_true)
    return tp / (tp + fn) if tp else 0.0


def percent(y_true, y_pred):
    return right(y_true, y_pred) * 100


def narrow(y_true, y_pred):
    return np.float32(right(y_true, y_pred))


def smoothed(y_true, y_pred):
    tp, fp, fn = counts(y_true, y_pred)
    p, r = tp / max(tp + fp, 1), tp / max(tp + fn, 1)
    return 2 * p * r / (p + r + 1e-6)


def check(function, **options):
    # The shared cases are nearly all for F1.
    with nullcontext() if function is recall_score else briefly(1):
        return runner.check(in_process(function, SMALL), **options)


def rules_of(finding):
    return [variant.rule for variant in finding.conventions]


def assert_true(findings, subject):
    failures = {each for finding in findings for each in finding.failures}
    all_named = [rule for finding in findings for rule in rules_of(finding)]
    for finding in findings:
        named, own = rules_of(finding), set(finding.failures)
        assert len(own) == len(finding.failures)
        assert finding.witness.family in {each.family for each in own}
        if not named:
            if finding.witness.expected.kind == "result" and finding.clause != "DEF-FUNCTIONS":
                # Beside its own kind, it may hold the warnings and nans that its conditions bring.
                kind = signs.kind(finding.witness)
                rest = [each for each in own if signs.kind(each) != kind]
                assert len(rest) < len(own)
                assert all(each.symptom == "warning" or signs.sign(each) for each in rest)
                assert not rest or any(finding.conditions)
            continue
        (rule,) = named
        assert list(finding.conventions.values()) == [len(own)]

        def shows(each, rule=rule):
            return rules.excusing([rule], each) or rule in rules.excusing(all_named, each)

        assert shows(finding.witness)
        assert set(filter(shows, failures)) == own
    known = Known([], subject)
    for finding in findings:
        known.accept(list(finding.conventions), [])
    others = {each for finding in findings if not finding.conventions for each in finding.failures}
    assert {each for each in failures if not known.excuse(each)} == others


@pytest.mark.parametrize(
    ("function", "causes"),
    [
        (
            nan_without_hits,
            {"ZERO-DIVISION": ["other-zero-division:nan"], "ZERO-UNDEFINED": ["no-hits-fixed:nan"]},
        ),
        (
            one_without_hits,
            {"ZERO-DIVISION": ["other-zero-division:1"], "ZERO-UNDEFINED": ["no-hits-fixed:1"]},
        ),
        (casts_to_booleans, {"ZERO-DIVISION": ["other-zero-division:nan"], "AVG-BINARY": []}),
        (
            two_errors_and_a_nan,
            {"ZERO-DIVISION": [], "DEF-F": [], "ZERO-UNDEFINED": ["no-hits-fixed:nan"]},
        ),
        (
            casts_and_divides,
            {
                "ZERO-DIVISION": ["other-zero-division:nan"],
                "ZERO-UNDEFINED": ["no-hits-fixed:nan"],
                "AVG-BINARY": [],
            },
        ),
        (recall_score, {"INPUT-PAIRING": ["arguments-swapped"]}),
        (percent, {"LAW-BOUNDS": ["percentage"]}),
    ],
)
def test_each_cause_is_a_finding_of_its_own(function, causes):
    report = check(function)
    assert sorted((x.clause, rules_of(x)) for x in report.findings) == sorted(causes.items())
    assert_true(report.findings, report.subject)
    for finding in (each for each in report.findings if each.conventions):
        left = check(function, conventions=list(finding.conventions)).findings
        others = [(x.clause, len(x.failures)) for x in report.findings if x is not finding]
        assert sorted((x.clause, len(x.failures)) for x in left) == sorted(others)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (recall_score, "arguments are swapped"),
        (percent, "percentage"),
        (narrow, "float32"),
        (nan_without_hits, "nan where it should be 0"),
        (casts_to_booleans, "labels that do not count from 0"),
    ],
)
def test_the_summary_says_the_cause(function, words):
    assert any(words in finding.summary for finding in check(function).findings)


def test_a_crash_is_a_fault_of_refusal_only_where_a_refusal_is_due():
    """[INPUT-REFUSAL]"""
    answers = [right]
    subject = in_process(lambda y_true, y_pred: answers[0](y_true, y_pred), SMALL)
    subject.find_call(Hints())
    answers.clear()  # so that every case raises IndexError
    findings = runner.check(subject, ["edge"]).findings
    blamed = {(x.witness.expected.kind, x.clause == "INPUT-REFUSAL") for x in findings}
    assert blamed == {("result", False), ("refusal", True)}


def written(findings, folder):
    (folder / "known.toml").write_text(draft(findings), encoding="utf-8")
    return load(folder / "known.toml")


@pytest.mark.parametrize("function", [nan_without_hits, two_errors_and_a_nan, smoothed])
def test_written_rules_need_no_hashes_and_hold_under_another_seed(function, tmp_path):
    deviations = written(check(function).findings, tmp_path)
    assert all(each.rule and not each.cases for each in deviations)
    report = runner.check(in_process(function, SMALL), seed=5, deviations=deviations)
    assert (report.findings, report.stale, report.conforms) == ([], [], True)
    assert not check(percent, deviations=deviations).conforms


def test_a_written_rule_leaves_out_the_averages_that_are_right(tmp_path):
    with briefly():
        subject = in_process(mutants.module(mutants.source("empty-labels-left-out")))
        first, *_ = written(runner.check(subject).findings, tmp_path)
    averages = first.when[0].split(" or ")
    assert first.rule == "labels-seen"
    assert ("macro" in averages, "None" in averages) == (True, False)


def test_a_few_cases_without_a_rule_are_written_as_witnesses(tmp_path):
    def f1(y_true, y_pred):
        tp, _, fn = counts(y_true, y_pred)
        return 0.1 * (1 + tp) if len(y_true) == 2 and tp + fn == 2 else right(y_true, y_pred)

    deviations = written(check(f1).findings, tmp_path)
    assert not any(each.cases or each.rule for each in deviations)
    assert check(f1, deviations=deviations).findings == []


def wrong_implementations():
    """Each of those that are wrong on small input, and some pairs whose edits do not collide."""
    names = [name for name in mutants.MUTANTS if name not in mutants.AT_SIZE]
    pairs = [
        (a, b)
        for a, b in combinations(names, 2)
        if mutants.source(a).count(mutants.MUTANTS[b][0]) == 1
    ]
    return [(name,) for name in names] + Random(11).sample(pairs, 20)


@pytest.mark.parametrize("names", wrong_implementations(), ids=" and ".join)
def test_every_finding_is_true(names, tmp_path):
    text = mutants.PLAIN
    for name in names:
        text = text.replace(*mutants.MUTANTS[name])
    with briefly(24):
        report = runner.check(in_process(mutants.module(text)))
    assert_true(report.findings, report.subject)
    if not any(finding.earlier for finding in report.findings):
        known = Known(written(report.findings, tmp_path), report.subject)
        assert all(review.status == "holds" for review in known.reviews)
        assert all(known.excuse(each) for x in report.findings for each in x.failures)

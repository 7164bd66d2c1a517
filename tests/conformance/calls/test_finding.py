"""Finding the call: what the options change, what is refused, and what is only a caution."""

import functools
import json
from collections import namedtuple

import numpy as np
import pytest
from typer.testing import CliRunner

from f1spec.cli import app
from f1spec.conformance import assert_conforms, runner
from f1spec.conformance.deviations import load
from f1spec.conformance.report import blocks
from f1spec.conformance.subjects import in_process
from f1spec.conformance.subjects.calls import names
from f1spec.conformance.subjects.calls.call import Hints
from f1spec.conformance.subjects.declaring import declare
from f1spec.conventions import Scores
from tests.conformance.calls import shapes
from tests.conformance.calls.shapes import dice, harmonic, p_and_r
from tests.conformance.support import briefly
from tests.support import ROOT

pytestmark = pytest.mark.slow


def called_as(code, **hints):
    subject = in_process(code)
    subject.find_call(Hints(**hints))
    return subject.called_as.partition("(")[2]


def f1(gold, predicted):
    return harmonic(*p_and_r(gold, predicted))


@pytest.mark.parametrize(
    ("gold", "predicted"),
    [
        ("y", "y_hat"), ("labels", "pred_labels"), ("true_scores", "scores"), ("y_test", "y_pred"),
        ("reference", "test"), ("gt", "seg"), ("groundTruth", "Output"), ("target", "input"),
    ],
)  # fmt: skip
def test_names_tell_the_sides_apart(gold, predicted):
    assert names.leaning(gold) < names.leaning(predicted)


def hidden(function):
    return functools.wraps(function)(lambda *sides: function(*sides))


@pytest.mark.parametrize(
    ("code", "call"),
    [
        (lambda a, b: f1(a, b), "a=<gold 0/1>, b=<predicted 0/1>)"),
        (lambda *, guess, truth: f1(truth, guess), "guess=<predicted 0/1>, truth=<gold 0/1>)"),
        (hidden(lambda preds, y: f1(y, preds)), "preds=<predicted 0/1>, y=<gold 0/1>)"),
        (lambda self, t, p: f1(t, p), "self=None, t=<gold 0/1>, p=<predicted 0/1>)"),
        (
            lambda t, p: {"n": 0, "F1-score": f1(t, p)},
            "t=<gold 0/1>, p=<predicted 0/1>)['F1-score']",
        ),
        (lambda t, p: (0, 0, f1(t, p)), "t=<gold 0/1>, p=<predicted 0/1>)[2]"),
        (lambda t, p: namedtuple("S", "f1 n")(f1(t, p), 0), "t=<gold 0/1>, p=<predicted 0/1>).f1"),
    ],
)
def test_the_call_that_is_found(code, call):
    assert called_as(code) == call


def test_the_options_override_it():
    def evaluate(a, b, cut, mode):
        return {"x": [dice(1 / (1 + np.exp(-a)) > cut, b == 1)], "mode": mode}

    call = "anything(pred, gold, threshold, mode='fast')['x'][0]"
    assert called_as(evaluate, call=call, takes="logits", container="numpy") == (
        "a=<predicted logits>, b=<gold 0/1>, cut=<threshold>, mode='fast')['x'][0]"
    )
    assert_conforms(evaluate, call=call)
    with pytest.raises(AssertionError, match="treated as logits"):
        assert_conforms(evaluate, call=call, takes="probabilities")


def test_a_literal_fixes_its_option():
    assert_conforms(shapes.f1, call="f(pred, gold, 4)")
    assert_conforms(shapes.at_threshold, call="f(gold, pred, threshold=0.7)")
    assert_conforms(shapes.from_ratios, call="f(P, R, beta=0.5)")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            lambda y_true, y_pred: print(1),
            r"returns None\.\n.*--call \"f\(y_true=gold, y_pred=pred",
        ),
        (lambda y_true, y_pred: {}[0], "raises KeyError: 0"),
        (lambda y_true, y_pred: str(f1(y_true, y_pred)), "returns '[0-9]"),
        (lambda gold, pred, tokenizer: 1, r"tokenizer=\.\.\."),
        (lambda preds, labels, num_classes: np.mean(preds == labels), "accuracy"),
        (lambda preds, labels: shapes.set_f1(set(preds), set(labels)), "--takes sets"),
        (lambda: 1, "no parameters for gold labels"),
        (
            lambda gold, pred: sum(g == p == "yes" for g, p in zip(gold, pred, strict=True)),
            "returns 0",
        ),
        (
            lambda y_true, y_pred: np.mean(np.equal(y_true, y_pred)),
            "(?s)accuracy.*--averages micro",
        ),
        (lambda y_true, y_pred: shapes.set_f1(set(y_true), set(y_pred)), "--takes sets"),
    ],
)
def test_code_that_cannot_be_called_does_not_deviate(code, message):
    with pytest.raises(TypeError, match=message):
        assert_conforms(code)


def test_an_average_that_is_ignored_deviates():
    with pytest.raises(AssertionError, match=r"deviates: .*1 finding \(AVG-MICRO\)"):
        assert_conforms(lambda y_true, y_pred, average="binary": dice(y_true == 1, y_pred == 1))


def test_a_constant_deviates():
    with pytest.raises(AssertionError, match="deviates"):
        assert_conforms(lambda y_true, y_pred: 1.0)


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs/examples/training.py").read_text(encoding="utf-8")
    text += "\ndef imports(pred, gold):\n    assert 'torch' not in __import__('sys').modules\n"
    (tmp_path / "mine.py").write_text(text + "    return dot_f1(gold, pred)\n", encoding="utf-8")
    return lambda *arguments: CliRunner().invoke(app, ["check", *arguments], catch_exceptions=False)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("f(pred, gold", "not a Python call"),
        ("", "not a Python call"),
        ("f(pred, gold, open('ran', 'w'))", "neither a literal nor one of gold, pred"),
        ("open('ran', 'w').write(f(pred, gold))", "one call"),
        ("f(pred, gold)[open('ran', 'w')]", "one call"),
        ("f(pred, gold).__class__", "public attributes"),
        ("f(*pred, gold)", "neither a literal"),
        ("f(pred, gold, **{})", "each keyword once"),
        ("f(pred)", "must pass gold and pred"),
        ("f(tp, gold, pred)", "must pass gold and pred"),
        ("f(" * 600, "longer than 1000"),
        (
            "f(pred, gold, k=K)",
            "needs the parameter k, but its parameters are preds, labels, num_classes",
        ),
        ("f(pred, gold, K, 1)", "more positional arguments"),
        ("f(pred, gold, preds=K)", "passes preds twice"),
    ],
    ids=lambda text: text[:40],
)
def test_a_malformed_call_is_status_2_and_runs_nothing(check, call, message, tmp_path):
    result = check("mine:f1", "--call", call)
    assert (result.exit_code, result.stdout, message in result.stderr) == (2, "", True)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mine:f1", "--takes", "logit"], "one of labels, probabilities"),
        (["mine:f1", "--container", "pandas"], "one of list, numpy, torch"),
        (["f1spec", "--takes", "labels"], "only apply to a single function or class"),
        (["mine:evaluate"], 'Replace the dots in --call "f(a=gold, b=pred, cut=...)"'),
    ],
)
def test_other_mistakes_are_status_2(check, arguments, message):
    result = check(*arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_the_json_has_the_call_and_the_cautions(check):
    result = check("mine:imports", "--format", "json")
    record = json.loads(result.stdout)
    assert (result.exit_code, record["call"]) == (
        0,
        "imports(pred=<predicted 0/1>, gold=<gold 0/1>)",
    )
    assert record["assumptions"] == [
        "the parameter names tell gold from predictions",
        "it takes NumPy arrays",
    ]
    assert "string labels" in record["not_tested"]
    summaries = [each["summary"] for each in record["cautions"]]
    assert "returns 0.0 instead of 2/3 for the labels -1 and 1" in summaries


def test_a_restarted_process_keeps_its_call(check, tmp_path):
    (tmp_path / "dies.py").write_text(
        "import os\nfrom mine import dot_f1\n"
        "def f1(pred, gold):\n    return dot_f1(gold, pred) if len(gold) != 1031 else os._exit(3)\n"
    )
    record = json.loads(check("dies:f1", "--format", "json").stdout)
    assert [(x["symptom"], x["cases"]) for x in record["findings"]] == [("failure", 1)]
    assert record["checked"] > 200


def broadcasts(y_true, y_pred):
    return shapes.ratio(2 * (y_true * y_pred).sum(), y_true.sum() + y_pred.sum())


def test_other_input_is_a_caution_unless_it_is_declared():
    with briefly():
        report = runner.check(in_process(broadcasts))
        declared = runner.check(in_process(broadcasts, declare(label_values="any")))
    texts = list(map(blocks.caution_text, report.cautions))
    assert (report.conforms, declared.conforms) == (True, False)
    assert (
        f"returns {24 / 7} instead of 4/7 for gold of shape (n, 1) and predictions of shape (n,)"
        in texts
    )


def test_edge_gives_only_cautions_to_code_that_promises_nothing():
    report = runner.check(in_process(shapes.guarded), ["edge"])
    assert (report.findings, "invalid input" in [x.input for x in report.cautions]) == ([], True)
    assert runner.check(in_process(shapes.guarded, declare(label_values="0/1")), ["edge"]).findings


def test_a_convention_is_no_caution():
    with briefly():
        report = runner.check(
            in_process(lambda t, p: 100 * f1(np.equal(t, 1) * 1, np.equal(p, 1) * 1))
        )
    assert not [each for each in report.cautions if "labels" in each.input]


def test_the_stored_deviations_of_version_2_open():
    scored, styled = (x.witnesses[0].case for x in load(ROOT / "tests/samples/deviations-v2.toml"))
    assert (scored.scores, styled.style) == (Scores(0.4, 0.6, 0.5, True), "repeated tokens")

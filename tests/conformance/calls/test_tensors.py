"""Code that takes torch tensors. `nox -s tensors` runs these, and fails without PyTorch."""

import importlib

import pytest

from f1spec.conformance import runner
from f1spec.conformance.report import blocks
from f1spec.conformance.subjects import in_process
from f1spec.render import render

pytestmark = pytest.mark.torch


@pytest.fixture
def torch():
    return importlib.import_module("torch")


def outcome(code):
    report = runner.check(in_process(code))
    named = ([x.rule for x in each.conventions] or [each.clause] for each in report.findings)
    verdict = render([*blocks.scope(report), blocks.verdict(report)])
    return sorted(cause for its in named for cause in its), verdict


def test_float32_results_are_held_to_float32(torch):
    def f1(logits, target, num_classes):
        predicted = torch.nn.functional.one_hot(logits.argmax(dim=1), num_classes)
        true = torch.nn.functional.one_hot(target, num_classes)
        return (2 * (predicted * true).sum(0) / (predicted + true).sum(0).clamp(min=1)).mean()

    causes, verdict = outcome(f1)
    assert (causes, "torch tensors" in verdict, "float32" in verdict) == ([], True, True)


def test_float32_ratios_in_a_float64_formula_are_too(torch):
    def f1(preds, labels):
        hits = (preds * labels).sum().float()
        p, r = ((hits / side.sum().clamp(min=1)).item() for side in (preds, labels))
        return 2 * p * r / (p + r) if hits else 0.0

    assert outcome(f1)[0] == []


def test_an_epsilon_shows_in_exact_counts(torch):
    def f1(probs, labels, threshold=0.5):
        called = (probs > threshold).long()
        hits = (called * labels).sum().item()
        p, r = (hits / (side.sum().item() + 1e-8) for side in (called, labels))
        return 2 * p * r / (p + r + 1e-8)

    assert outcome(f1)[0] == ["epsilon-in-p-r-and-f:1e-8"]


def test_a_loss_module(torch):
    class DiceLoss(torch.nn.Module):
        def __init__(self, smooth=1.0):
            super().__init__()
            self.smooth = smooth

        def forward(self, logits, targets):
            scores, targets = torch.sigmoid(logits).view(-1), targets.view(-1)
            shared = 2 * (scores * targets).sum()
            return 1 - (shared + self.smooth) / (scores.sum() + targets.sum() + self.smooth)

    assert outcome(DiceLoss)[0] == ["one-minus-f", "smoothing:1", "soft-f1"]
    assert outcome(DiceLoss())[0] == ["one-minus-f", "smoothing:1", "soft-f1"]


def test_a_changed_tensor_is_a_finding(torch):
    def f1(probs, labels):
        probs.gt_(0.5)
        return 2 * (probs * labels).sum() / (probs + labels).sum().clamp(min=1)

    assert outcome(f1)[0] == ["DEF-FUNCTIONS"]

"""Code as people write it gets its verdict with no wrapper and no option."""

from functools import cache

import numpy as np
import pytest

from f1spec.conformance import runner
from f1spec.conformance.deviations import draft, load
from f1spec.conformance.report import blocks
from f1spec.conformance.report.snippets import snippet
from f1spec.conformance.subjects import in_process
from f1spec.render import render
from tests.conformance.calls import shapes

pytestmark = pytest.mark.slow


@cache
def checked(code):
    return runner.check(in_process(code))


def causes(report):
    named = ([x.rule for x in each.conventions] or [each.clause] for each in report.findings)
    return sorted(cause for its in named for cause in its)


def each_of(table):
    return pytest.mark.parametrize("code", table, ids=lambda code: code.__name__)


@each_of(shapes.RIGHT)
def test_right_code_conforms(code):
    report = checked(code)
    assert (causes(report), report.conforms) == ([], True)
    assert shapes.RIGHT[code] in render([*blocks.scope(report), blocks.verdict(report)])


@each_of(shapes.WRONG)
def test_wrong_code_gets_its_causes_and_they_can_be_recorded(code, tmp_path):
    report = checked(code)
    assert causes(report) == shapes.WRONG[code]
    for finding in (each for each in report.findings if each.witness.got.kind == "result"):
        printed = []
        exec(snippet(finding, report.subject).text, {"print": printed.append})
        np.testing.assert_array_equal(np.asarray(printed, float), [finding.witness.got.value])
    (path := tmp_path / "known.toml").write_text(draft(report.findings), encoding="utf-8")
    assert runner.check(in_process(code), deviations=load(path)).conforms

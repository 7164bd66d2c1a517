"""Whatever a program replies, the run ends in findings that can be shown. [PROTOCOL-FAILURE]"""

import json
import sys
from pathlib import Path

import pytest

from f1spec.conformance import runner
from f1spec.conformance.report.views import render
from f1spec.conformance.subjects import open_subject

FUZZ = [sys.executable, "-S", str(Path(__file__).with_name("fuzz_program.py"))]
BINARY = {"functions": ["f1_score", "recall_score"], "averages": ["binary"], "max_rows": 9}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "damaged", "capabilities", "suite"),
    [(1, 0, {}, "edge"), (2, 0, {}, "edge"), (3, 0.5, {}, "edge"), (4, 0.01, BINARY, "core")],
)
def test_every_reply_of_nonsense_is_in_a_finding(seed, damaged, capabilities, suite):
    command = [*FUZZ, str(seed), str(damaged), json.dumps(capabilities)]
    with open_subject(command=command, timeout=60) as subject:
        report = runner.check(subject, [suite])
    failures = [each for finding in report.findings for each in finding.failures]
    assert len(failures) == report.checked > 50
    assert any("garbled reply" in each.got.detail for each in failures) == bool(damaged)
    assert json.loads(render(report, "json"))["verdict"] == "deviates"
    for form in ("text", "markdown", "html"):
        page = render(report, form)
        assert all(finding.clause in page for finding in report.findings)
        assert not {"\x1b", "\x00"} & set(page)

"""Programs that fail in every way: [PROTOCOL-FAILURE] [PROTOCOL-END]."""

import json
import shlex
import signal
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path

import pytest

from f1spec.conformance.cases import Case, Failure
from f1spec.conformance.subjects import Capabilities, SubjectError, open_subject
from f1spec.conformance.subjects.process import Process
from f1spec.conformance.subjects.wire import Breakdown

FAKE = [sys.executable, "-S", str(Path(__file__).with_name("fake_program.py"))]
FINE, TRIGGER = Case("f1_score", [1], [1]), Case("f1_score", [7], [7])


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


def survivors():
    pids = ",".join(Path("pids").read_text().split())
    listing = subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True, text=True)
    return [state for state in listing.stdout.split() if not state.startswith("Z")]


@pytest.fixture(autouse=True)
def _no_process_is_left(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    assert not Path("pids").exists() or wait_until(lambda: not survivors())


@pytest.mark.parametrize(
    ("fault", "detail"),
    [
        ("exit", "exited with status 0"),
        ("traceback", "ValueError: invalid literal"),
        ("segfault", "died of signal 11"),
        ("endless-line", "longer than"),
        ("endless-lines", "garbled reply '{}'"),
        ("stray-print", "garbled reply 'loading...'"),
        ("half-a-line", "exited with status 0"),
        ("wrong-id", "id is 0, not 2"),
        ("child-holds-pipe", "exited with status 3"),
    ],
)
def test_a_fault_is_a_failure_and_the_run_goes_on(fault, detail):
    with open_subject(command=[*FAKE, fault], timeout=60) as subject:
        before, failed, after = map(subject, (FINE, TRIGGER, FINE))
    assert failed.kind == "failure"
    assert detail in failed.detail
    assert before.value == after.value == Fraction(1, 2)


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["hang", "endless-log"])
def test_a_hang_is_a_failure_and_the_run_goes_on(fault):
    with open_subject(command=[*FAKE, fault], timeout=2) as subject:
        failed, after = map(subject, (TRIGGER, FINE))
    assert (failed.kind, after.kind) == ("failure", "result")
    assert failed.detail.startswith("no reply within 2 s")
    assert failed.failure is Failure.HANG
    assert len(failed.detail) < 1000


def test_a_program_that_does_not_read_cannot_block_the_kit():
    with open_subject(command=[*FAKE, "deaf"], timeout=0.3) as subject:
        outcome = subject(Case("f1_score", [1] * 90_000, [1] * 90_000))
    assert outcome.detail.startswith("no reply within")


@pytest.mark.parametrize("behaviour", ["long-log", "child"])
def test_logs_and_children_are_no_faults(behaviour):
    with open_subject(command=[*FAKE, behaviour], timeout=60) as subject:
        assert subject(TRIGGER).value == Fraction(1, 2)
    assert Path("tidied").exists()


def test_a_mode_that_keeps_dying_is_given_up_but_not_the_others():
    with open_subject(command=[*FAKE, "exit"]) as subject:
        kinds = [subject(TRIGGER).kind for _ in range(32)]
        assert kinds == ["failure"] * 30 + ["unsupported"] * 2
        assert subject(Case("recall_score", [1], [1])).kind == "result"
        subject.reset_limits()
        assert subject(TRIGGER).kind == "failure"


def test_what_a_program_writes_before_the_first_request_is_kept():
    process = Process([sys.executable, "-c", "raise SystemExit('no licence')"])
    process._threads[-1].join()  # the one that reads standard error, which has now ended
    with pytest.raises(Breakdown, match="status 1"):
        process.exchange(b"{}\n", 10)
    assert process.stop() == "no licence"


def test_a_program_that_does_not_start_again():
    with open_subject(command=[*FAKE, "once"]) as subject:
        outcomes = [subject(case) for case in (TRIGGER, FINE, FINE)]
    assert [each.kind for each in outcomes] == ["failure", "failure", "unsupported"]
    assert "not again" in outcomes[1].detail
    assert outcomes[1].failure is Failure.NO_RESTART


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_ending_the_kit_leaves_no_process(number):
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from f1spec.conformance.cases import Case\n"
        "from f1spec.conformance.subjects import open_subject\n"
        f"with open_subject(command={[*FAKE, 'hang']}, timeout=600) as subject:\n"
        f"    subject({TRIGGER})"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as kit:
        try:
            assert wait_until(Path("hanging").exists)
            assert len(survivors()) == 2
        finally:
            kit.send_signal(number)
    assert kit.returncode == -number


def test_ctrl_c_ends_the_command_quietly_and_leaves_no_process():
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from f1spec.cli import main; main()"
    )
    options = ["--command", shlex.join([*FAKE, "deaf"]), "--timeout", "600"]
    command = [sys.executable, "-c", script, "check", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as kit:
        try:
            assert wait_until(Path("hanging").exists)
            assert len(survivors()) == 2
        finally:
            kit.send_signal(signal.SIGINT)
        assert "Traceback" not in kit.stderr.read()
    assert kit.returncode == 130


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "empty"),
        ("node 'f1.mjs", "No closing quotation"),
        ("./no-such-program", "no-such-program"),
        ("true", "exited with status 0"),
        ("cat", "'spec' is not one of"),
        ("yes", "garbled reply 'y'"),
        (shlex.join([*FAKE, "none", '{"averages": ["mean"]}']), "Invalid value for averages"),
    ],
)
def test_without_a_handshake_the_check_cannot_run(command, message):
    """[PROTOCOL-HANDSHAKE]"""
    with pytest.raises(SubjectError, match=message), open_subject(command=command):
        pass


def test_a_handshake_must_come_in_time():
    with pytest.raises(SubjectError, match="no reply"), open_subject(None, "sleep 99", startup=0.2):
        pass


def test_only_supported_cases_are_sent_and_nothing_else_with_them():
    """[PROTOCOL-CAPABILITIES] [PROTOCOL-REQUEST] [PROTOCOL-WARNINGS]"""
    offered = json.dumps({"forms": ["1-D"], "warning": "Mine", "float_bits": 32})
    declared = Capabilities(averages=["binary", "micro"])
    with open_subject(command=[*FAKE, "none", offered], declared=declared) as subject:
        unsupported = [
            Case("f1_score", [[1, 0]], [[1, 0]], {"average": "micro"}),
            Case("f1_score", [1], [1], {"average": "macro"}),
            Case("f1_score", [1], [1], {}, {"y_true": "pandas-series"}),
            Case("f1_score", [1] * 100_001, [1] * 100_001),
            Case("f1_score", [b"bytes"], [1]),
        ]
        assert {subject(case).kind for case in unsupported} == {"unsupported"}
        outcome = subject(Case("f1_score", [1], [0], {"pos_label": 0}, {"y_true": "int8"}))
    assert (subject.name, subject.capabilities.float_bits) == ("fake", 32)
    assert outcome.warnings == ("UndefinedMetricWarning",)
    sent = json.loads(Path("requests").read_text())
    arguments = {"y_true": [1], "y_pred": [0], "pos_label": 0}
    assert sent == {"id": sent["id"], "function": "f1_score", "arguments": arguments}


@pytest.mark.parametrize(
    ("fault", "failure"),
    [
        ("exit", Failure.CRASH),
        ("stray-print", Failure.GARBLED_REPLY),
        ("endless-line", Failure.GARBLED_REPLY),
    ],
)
def test_each_breakdown_has_its_kind(fault, failure):
    with open_subject(command=[*FAKE, fault], timeout=60) as subject:
        assert subject(TRIGGER).failure is failure

import shutil
from pathlib import Path

import pytest

from tests.audit.support import EXAMPLES, folder, refusal, run, write  # noqa: F401

AUDIT = "audit gold.csv predictions.csv"


@pytest.fixture(autouse=True)
def example(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)


def test_status_0_if_every_claim_is_reproduced():
    result = run(f"{AUDIT} --claim macro-f1=68.6% --claim micro-recall=0.725")
    assert (result.exit_code, result.stdout.count(": REPRODUCED")) == (0, 2)


def test_status_1_with_the_explanation_and_its_caveat():
    result = run(f"{AUDIT} --claim micro-f1=0.725 --claim macro-f1=73.0%")
    assert result.exit_code == 1
    assert "macro-f1=73.0%: NOT REPRODUCED. The files give 68.637%." in result.stdout
    assert "Explanation: f1-of-averages" in result.stdout
    assert "A match is not proof" in result.stdout


def test_status_2_without_a_claim():
    assert "--claim" in refusal(AUDIT)


@pytest.mark.parametrize("name", ["gold.csv", "./predictions.csv", "link", "hard", "notes", "x/r"])
def test_a_record_never_replaces_data(name):
    Path("link").symlink_to("gold.csv")
    Path("hard").hardlink_to("gold.csv")
    write("notes", "mine")
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    assert "--record" in refusal(f"{AUDIT} --claim macro-f1=0.5 --record {name}")
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before


def test_a_run_or_a_write_that_fails_leaves_the_earlier_record(monkeypatch):
    run(f"{AUDIT} --claim macro-f1=0.1 --record r.json")
    run(f"{AUDIT} --claim macro-f1=0.2 --record r.json")
    before, names = Path("r.json").read_text(), set(Path().iterdir())
    assert "macro-f1=0.2" in before
    refusal(f"{AUDIT} --claim f1[absent]=0.3 --record r.json")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert "No space" in refusal(f"{AUDIT} --claim macro-f1=0.3 --record r.json")
    assert (Path("r.json").read_text(), set(Path().iterdir())) == (before, names)

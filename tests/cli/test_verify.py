import json
import shutil
from pathlib import Path

import pytest

from f1spec.audit.problems import Problem
from f1spec.audit.record import verify
from tests.audit.support import VALIDATOR, folder, lines, refusal, run, write  # noqa: F401
from tests.support import ROOT

RECORD = Path("work/out/record.json")


@pytest.fixture
def record():
    RECORD.parent.mkdir(parents=True)
    files = f"{lines('work/g.txt', *'aab')} {lines('work/p.txt', *'aaa')}"
    run(f"audit {files} --claim macro-f1=0.67 --claim f1[a]=0.8 --record {RECORD}")
    return json.loads(RECORD.read_bytes())


def test_a_record_follows_the_schema_and_verifies(record):
    VALIDATOR.validate(record)
    result = run(f"verify {RECORD}")
    assert result.exit_code == 0
    assert "macro-f1=0.67: not reproduced" in result.stdout


def test_after_the_folder_has_moved(record, monkeypatch):
    Path("work").rename("moved")
    assert run("verify moved/out/record.json").exit_code == 0
    monkeypatch.chdir("moved/out")
    assert run("verify record.json").exit_code == 0


def test_files_that_did_not_move_with_it_can_be_named(record):
    RECORD.rename("record.json")
    assert "../g.txt is not there" in refusal("verify record.json")
    assert run("verify record.json work/g.txt work/p.txt").exit_code == 0
    assert run("verify record.json work/p.txt work/g.txt").exit_code == 1


@pytest.mark.parametrize(
    ("content", "part"),
    [("a\nb\nb\n", "labels[0].tp"), ("a\r\na\r\na\r\n", "1 difference"), ("a\n", "no partner")],
)
def test_a_changed_input(record, content, part):
    write("work/p.txt", content)
    result = run(f"verify {RECORD}")
    assert result.exit_code == 1
    assert "sha256" in result.stdout
    assert part in result.stdout


def test_an_edited_verdict_is_named(record):
    record["claims"][0]["verdict"] = "reproduced"
    write(RECORD, json.dumps(record))
    result = run(f"verify {RECORD}")
    assert result.exit_code == 1
    assert 'claims[0].verdict: the record has "reproduced"' in result.stdout


def edits(value):
    """The value with any one part changed, removed or added."""
    if isinstance(value, dict):
        yield value | {"added": 1}
        for name, inner in value.items():
            yield {key: value[key] for key in value if key != name}
            yield from (value | {name: edit} for edit in edits(inner))
    elif isinstance(value, list):
        yield [*value, *(value[-1:] or ["x"])]
        for i, inner in enumerate(value):
            yield value[:i] + value[i + 1 :]
            yield from ([*value[:i], edit, *value[i + 1 :]] for edit in edits(inner))
    elif isinstance(value, str):
        yield f"./{value}" if value.endswith(".txt") else f"{value}0"
    else:
        yield not value if isinstance(value, bool | None) else value + 1


def test_no_edit_of_any_field_verifies(record):
    passed, all_edits = [], list(edits(record))
    for edited in all_edits:
        write(RECORD, json.dumps(edited))
        try:
            _, differences = verify(RECORD, [], lambda *_: None)
        except Problem:
            continue
        passed += [edited] * (not differences)
    assert len(all_edits) > 500
    assert passed == []


def test_another_layout_of_the_same_json_is_no_edit(record):
    write(RECORD, "\ufeff" + json.dumps(record, sort_keys=True).replace(".0}", "}"))
    assert run(f"verify {RECORD}").exit_code == 0


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ('"version": 1', '"version": 2', "version 2"),
        ('"version": 1', '"version": 1, "labels": []', "twice"),
        ("f1spec-report", "other", "no f1spec record"),
        ("request_sha256", "x", "--record"),
    ],
)
def test_what_is_no_record_of_this_version(record, old, new, part):
    write(RECORD, json.dumps(record).replace(old, new))
    assert part in refusal(f"verify {RECORD}")


def test_the_frozen_sample_of_version_1():
    for name in ("record-v1.json", "record-v1.csv"):
        shutil.copy(ROOT / "tests/samples" / name, name)
    VALIDATOR.validate(json.loads(Path("record-v1.json").read_bytes()))
    assert run("verify record-v1.json").exit_code == 0

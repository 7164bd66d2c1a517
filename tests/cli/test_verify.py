import hashlib
import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from f1spec.audit import document, result
from f1spec.audit.options import AuditOptions
from f1spec.audit.records.verification import verify
from f1spec.conventions import CATALOGUE
from f1spec.reading.options import one
from f1spec.reading.problems import Problem
from tests.audit.support import (  # noqa: F401
    DEFAULTS,
    NOT_COMPARED,
    VALIDATOR,
    folder,
    lines,
    refusal,
    run,
    write,
)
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
    assert "../g.txt was not found" in refusal("verify record.json")
    assert run("verify record.json work/g.txt work/p.txt").exit_code == 0
    assert run("verify record.json work/p.txt work/g.txt").exit_code == 1


@pytest.mark.parametrize(
    ("content", "part"),
    [
        ("a\nb\nb\n", "labels[0].tp"),
        ("a\r\na\r\na\r\n", "1 difference"),
        ("a\n", "different numbers of rows"),
    ],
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


def edits(value, place=""):
    """The value with any one compared part changed, removed or added."""
    if isinstance(value, dict):
        yield value | {"added": 1}
        for name, inner in value.items():
            if name not in NOT_COMPARED:
                if place != "options" or inner != DEFAULTS[name]:
                    yield {key: value[key] for key in value if key != name}
                yield from (value | {name: edit} for edit in edits(inner, name))
    elif isinstance(value, list):
        yield [*value, *(value[-1:] or ["x"])]
        for i, inner in enumerate(value):
            if place != "tried":
                yield value[:i] + value[i + 1 :]
            yield from ([*value[:i], edit, *value[i + 1 :]] for edit in edits(inner))
    elif isinstance(value, str):
        yield f"./{value}" if value.endswith((".txt", ".csv")) else f"{value}0"
    else:
        yield not value if isinstance(value, bool | None) else value + 1


def is_verified(record):
    write(RECORD, json.dumps(record))
    try:
        return not verify(RECORD, [], lambda *_: None).differences
    except Problem:
        return False


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "audit g.txt p.txt --beta 2 --pos-label a --claim macro-f1=0.67 --claim f1[a]=0.8",
        "score g.txt p.txt --separator , --zero-division nan --exclude-label a",
    ],
)
def test_every_edit_of_what_is_compared_shows(line, monkeypatch):
    results = {}

    def run_once(sources, options, claims, progress, *rest, run=result.run):
        """The files stay the same, so most edits ask for the same run."""
        if (key := repr(([each.path for each in sources], options, claims, rest))) not in results:
            results[key] = run(sources, options, claims, progress, *rest)
        return results[key]

    RECORD.parent.mkdir(parents=True)
    lines("g.txt", *"aab"), lines("p.txt", *"aaa")
    run(f"{line} --record {RECORD}")
    record = json.loads(RECORD.read_bytes())
    all_edits = list(edits(record))
    monkeypatch.setattr(result, "run", run_once)
    assert is_verified(record)
    assert len(all_edits) > 300
    assert list(filter(is_verified, all_edits)) == []


def test_an_explanation_cannot_be_forged_from_what_was_only_tried(record):
    claim = record["claims"][0]
    claim["explanations"].append(claim["tried"][1] | {"clause": "AVG-MACRO"})
    assert claim["tried"][1]["value"] != pytest.approx(0.67, abs=0.005)
    assert not is_verified(record)


@pytest.mark.parametrize("also_tried", [False, True])
def test_a_deleted_explanation_shows(record, also_tried):
    claim = record["claims"][0]
    name = claim["explanations"].pop()["convention"]
    if also_tried:
        claim["tried"] = [each for each in claim["tried"] if each["convention"] != name]
    write(RECORD, json.dumps(record))
    done = run(f"verify {RECORD}")
    assert (done.exit_code, f"the record does not have {name}" in done.stdout) == (1, True)


def test_no_doubt_stops_a_verification(monkeypatch):
    versions, read = [], result.read_rows
    run(f"score {lines('g.txt', *'aab')} {lines('p.txt', *'aaa')} --record r.json")
    monkeypatch.setattr(result, "read_rows", lambda *x: versions.append(x[-1]) or read(*x))
    assert (run("verify r.json").exit_code, versions) == (0, [0])


def test_after_an_option_is_added(record, monkeypatch):
    @dataclass(frozen=True)
    class Later(AuditOptions):
        newer: str = one("NUMBER", "A new option.", default="0.95")

    for module in ("signature", "records.verification"):
        monkeypatch.setattr(f"f1spec.audit.{module}.AuditOptions", Later)
    monkeypatch.setattr("f1spec.audit.signature._STATED_ALWAYS", ("beta", "newer"))
    assert is_verified(record)
    assert not is_verified(record | {"options": record["options"] | {"newer": "0.9"}})


def test_an_option_that_is_absent_has_its_default(record):
    record["options"], record["signature"] = {}, "f1spec=3,spec=1.2"
    assert not is_verified(record)
    paths, claims = ["../g.txt", "../p.txt"], [each["claim"] for each in record["claims"]]
    request = [[record["signature"]], paths, claims, record["conventions"]]
    text = json.dumps(request, separators=(",", ":"))
    assert is_verified(record | {"request_sha256": hashlib.sha256(text.encode()).hexdigest()})


def test_after_wording_citations_and_the_chance_have_changed(record, monkeypatch):
    old = CATALOGUE["other-average"]

    def reworded(question):
        return ((f"the {detail} one", changed) for detail, changed in old.variants(question))

    monkeypatch.setitem(CATALOGUE, old.name, replace(old, clause="DEF-F", variants=reworded))
    monkeypatch.setattr(result, "_notes", lambda scored: ["A new note."])
    monkeypatch.setattr(result.Result, "clauses", ["DEF-F"])
    monkeypatch.setattr("f1spec.audit.claims.verdicts.chance_of_a_match", lambda *_: 1)
    assert is_verified(record)


def test_after_fields_are_added(record, monkeypatch):
    whole, score = document.document_of, document.score_document
    monkeypatch.setattr(document, "score_document", lambda *x: score(*x) | {"newer": [0, 1]})
    monkeypatch.setattr(
        "f1spec.audit.records.verification.document_of", lambda r: whole(r) | {"newer": []}
    )
    assert is_verified(record)


def test_after_a_convention_is_added(record, monkeypatch):
    old = CATALOGUE["other-metric"]

    def more(question):
        yield "one that gives the claim", replace(question, average="micro")
        yield from old.variants(question)

    monkeypatch.setitem(CATALOGUE, "new", replace(old, name="new", variants=more))
    assert is_verified(record)


def test_not_after_a_convention_has_changed_its_value(record, monkeypatch):
    old = CATALOGUE["other-metric"]
    monkeypatch.setitem(CATALOGUE, old.name, replace(old, variants=lambda q: iter([("", q)])))
    assert not is_verified(record)


def test_another_layout_of_the_same_json_is_no_edit(record):
    write(RECORD, "\ufeff" + json.dumps(record, sort_keys=True).replace(".0}", "}"))
    assert run(f"verify {RECORD}").exit_code == 0


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ('"version": 2', '"version": 3', "version 3"),
        ('"version": 2', '"version": 2, "labels": []', "twice"),
        ("f1spec-report", "other", "not an f1spec record"),
        ("request_sha256", "x", "--record"),
    ],
)
def test_what_is_no_record_of_this_version(record, old, new, part):
    write(RECORD, json.dumps(record).replace(old, new))
    assert part in refusal(f"verify {RECORD}")


def test_a_record_of_a_confusion_matrix_may_accept_any_name():
    lines("m.csv", ",a,b", "a,3,1", "b,2,4")
    run("score m.csv --confusion-matrix true-rows --accept nonsense --record r.json")
    assert run("verify r.json").exit_code == 0


def test_the_frozen_sample_of_version_1():
    for name in ("record-v1.json", "record-v1.csv"):
        shutil.copy(ROOT / "tests/samples" / name, name)
    VALIDATOR.validate(json.loads(Path("record-v1.json").read_bytes()))
    assert run("verify record-v1.json").exit_code == 0
    write("record-v1.csv", Path("record-v1.csv").read_bytes() + b"\n")
    changed = run("verify record-v1.json").stdout
    assert ("sha256" in changed, "misread" in changed) == (True, False)


@pytest.mark.parametrize(
    "name",
    [
        *(f"signature-v2-records/{x}" for x in ("audit", "delta", "macro", "precision")),
        *(f"signature-v3-records/{x}" for x in ("bounds", "items", "study")),
    ],
)
def test_records_of_each_signature_version_verify(name):
    assert run("verify", str(ROOT / f"tests/samples/{name}.json")).exit_code == 0

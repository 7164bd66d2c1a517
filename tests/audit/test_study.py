"""`f1spec audit --study`: the file, the verdicts, the report and the record."""

import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from f1spec.audit import study, verify
from f1spec.reading import inputs, sources
from tests.audit.support import (
    GOLD,
    PREDICTED,
    exact,
    lines,
    refusal,
    report,
    run,
    validator_of,
    write,
)
from tests.support import ROOT

VALIDATOR = validator_of("study")
HEAD = 'format = 1\ntitle = "Table <3>"\nsource = "A paper"\ngold = "gold.csv"\n'
RUN = '[[run]]\nname = "a"\npredictions = "a.csv"\n'
A = RUN + 'claims = ["micro-f1=50.0%"]\n'
MEAN = '[[run]]\nname = "m"\npredictions = ["a.csv", "b.csv"]\nclaims = ["mean-micro-f1=75±25%"]\n'
WRONG = '[[run]]\nname = "w"\npredictions = "a.csv"\nclaims = ["micro-f1=38.9%"]\n'
LOST = '[[run]]\nname = "lost"\npredictions = "none.csv"\nclaims = ["micro-f1=0.5"]\n'
MAPPED = '[[run]]\nname = "pets"\npredictions = "a.csv"\noptions = { map = "maps/pets.json" }\n'
AUDIT = "audit --study in/study.toml"


@pytest.fixture(autouse=True)
def data(folder):
    Path("in/maps").mkdir(parents=True)
    for name, labels in (("gold", GOLD), ("a", PREDICTED), ("b", GOLD)):
        lines(f"in/{name}.csv", "id,label", *(f"r{i},{x}" for i, x in enumerate(labels)))
    write("in/maps/pets.json", '{"cat": "pet", "dog": "pet"}')


def runs(text, status=0):
    write("in/study.toml", text)
    done = run(f"{AUDIT} --format json")
    assert done.exit_code == status, done.stderr
    VALIDATOR.validate(document := json.loads(done.stdout))
    return document["runs"]


def recorded(text, status):
    write("in/study.toml", text)
    assert run(f"{AUDIT} --record in/record.json").exit_code == status
    VALIDATOR.validate(record := json.loads(Path("in/record.json").read_bytes()))
    return record


def test_a_run_gets_the_verdict_of_a_single_audit():
    _, wrong, mean = runs(HEAD + A + WRONG + MEAN, status=1)
    alone = report("audit in/gold.csv in/a.csv --claim micro-f1=38.9%", status=1)
    assert (wrong["name"], wrong["claims"]) == ("w", alone["claims"])
    assert wrong["reports"] == [report("score in/gold.csv in/a.csv")]
    (claim,) = mean["claims"]
    assert (claim["verdict"], exact(claim["computed"])) == ("reproduced", Fraction(3, 4))


def test_from_python():
    printed = runs(HEAD + A + WRONG, status=1)
    found = study("in/study.toml", record="r.json")
    assert (bool(found), found.to_dict()["runs"], bool(verify("r.json"))) == (False, printed, True)
    assert found.claims == {"a": {"micro-f1=50.0%": True}, "w": {"micro-f1=38.9%": False}}
    assert found.render() == f"{found}\n" == run(AUDIT).stdout
    assert found._repr_html_().startswith("<div")
    assert study(write("in/study.toml", HEAD + A))
    lost = study(write("in/study.toml", HEAD + A + LOST))
    assert (bool(lost), list(lost.errors)) == (False, ["lost"])


def test_a_map_may_be_a_table():
    (inline,) = runs(HEAD + RUN + 'options.map = { cat = "pet", dog = "pet" }')
    assert inline["reports"][0]["labels"] == runs(HEAD + MAPPED)[0]["reports"][0]["labels"]


def test_a_bom_and_crlf_change_nothing():
    assert runs("\ufeff" + (HEAD + A).replace("\n", "\r\n")) == runs(HEAD + A)


def test_a_run_adds_overrides_and_takes_back_options():
    shared = 'options = { zero_division = nan, beta = 2, exclude-label = ["bird"] }\n'
    own = "options = { zero-division = 1, exclude_label = [], by-position = true, id = [] }\n"
    first, second = runs(HEAD + shared + WRONG.split("claims")[0] + RUN + own)
    assert first["reports"][0]["signature"].endswith("=bird,zero-division=nan,beta=2")
    assert second["reports"][0]["signature"].endswith("1.2,zero-division=1,beta=2,by-position")


def test_one_file_holds_both_sides_and_a_threshold_keeps_its_digits():
    lines("in/a.csv", "y,p", "1,0.9", "0,0.1", "1,0.3", "0,0.35")
    options = 'true-column = "y", pred-column = "p", threshold = 0.300_000_000_000_000_000_10'
    (only,) = runs(f"{HEAD}{RUN}gold = []\noptions = {{ {options} }}\n")
    (scores,) = only["reports"]
    assert scores["options"]["threshold"] == ["0.30000000000000000010"]
    assert (only["claims"], scores["averages"]["binary"]["f1"]["exact"]) == ([], "1/2")
    assert "no claims" in (text := run(AUDIT).stdout)
    assert "0.5000" in text


@pytest.mark.parametrize(
    ("text", "key", "message"),
    [
        (A, "format", "Begin the file with the line format = 1"),
        ("format = true\n" + A, "format", "Begin the file with the line format = 1"),
        ("format = 2\nnew = 1\n", "format", "The study has format 2"),
        ("format = \n", "", "not valid TOML"),
        (HEAD.encode("utf-16"), "", "not UTF-8"),
        (HEAD, "run", "A study needs at least one run"),
        (HEAD + "[run]\nname = 'a'", "run", "A study needs at least one run"),
        (HEAD + "titel = 'x'\n" + A, "titel", "Unknown key.\n  Fix: Did you mean title?"),
        (HEAD + WRONG + RUN + "claim = []", "run[2].claim", "Unknown key.\n  Fix: Did you mean cl"),
        (HEAD + A + "spans = 'iob2'", "run[1].spans", "Unknown key.\n  Fix: It is an option"),
        (HEAD + A + "title = 'x'", "run[1].title", "above the first [[run]]"),
        (HEAD + A + A, "run[2].name", "'a' is also the name of run[1]"),
        (HEAD + "[[run]]\nname = 'a'", "run[1].predictions", "This key is missing"),
        (HEAD + A.replace('"a.csv"', '"-"'), "run[1].predictions", "A study cannot read standard"),
        (
            HEAD + A.replace('"a.csv"', '"x\\test.csv"'),
            "run[1].predictions",
            "'x\\test.csv' contains",
        ),
        (HEAD + MEAN.replace("b.csv", "./a.csv"), "run[1].predictions", "A file is named twice"),
        (HEAD + WRONG + RUN + "claims = [0.780]", "run[2].claims", "A claim must be text"),
        (HEAD + RUN + "claims = ['micro-f1']", "run[1].claims", "The claim 'micro-f1'"),
        (
            HEAD + MEAN.replace("mean-", "").replace("±25", ""),
            "run[1].claims",
            "must be a mean- claim",
        ),
        (HEAD + A + "options = { span = 'x' }", "run[1].options.span", "Unknown key.\n  Fix: Did"),
        (HEAD + A + "options = { spans = 'x' }", "run[1].options", "--spans cannot be 'x'"),
        (HEAD + A + "options = { argmax = 'no' }", "run[1].options.argmax", "must be true or"),
        (HEAD + A + "options = { beta = [1, 2] }", "run[1].options.beta", "takes one value"),
        (HEAD + A + "options = { labels = [[1]] }", "run[1].options.labels", "takes LABEL"),
        (
            HEAD + "options = { pos-label = 1, pos_label = 0 }\n" + A,
            "options.pos_label",
            "given twice",
        ),
    ],
)
def test_a_fault_in_the_file_names_its_key(text, key, message):
    write("in/study.toml", text)
    before, where, after = refusal(AUDIT).partition(f"  Where: in/study.toml{key and ', '}{key}\n")
    assert where
    assert message in before + after


@pytest.mark.parametrize("words", ["x.csv", "--claim f1=1", "--beta 2", "--argmax", "--title T"])
def test_other_options_are_refused_beside_a_study(words):
    write("in/study.toml", HEAD + A)
    assert f"Put {words.split()[0]} in the study file" in refusal(f"{AUDIT} {words}")


def test_without_a_study_files_and_a_claim_are_needed():
    assert "GOLD" in refusal("audit --claim micro-f1=0.5")
    assert "--claim" in refusal("audit in/gold.csv in/a.csv")


def test_a_run_that_cannot_be_read_stops_no_other():
    lost, fine = runs(HEAD + LOST + A, status=2)
    assert "File not found. Where: in/none.csv." in lost["error"]
    assert [each["claims"][0]["verdict"] for each in (lost, fine)] == ["not-judged", "reproduced"]
    (row,) = [line for line in run(AUDIT).stdout.splitlines() if line.startswith("lost")]
    assert "could not run" in row
    assert lost["error"] in row


def test_a_gold_file_is_read_and_hashed_once_and_no_run_affects_the_next(monkeypatch):
    lines("in/plain.csv", "label", *PREDICTED)
    plain = '[[run]]\nname = "plain"\npredictions = "plain.csv"\n'
    alone = [runs(HEAD + each)[0] for each in (A, plain, MEAN)]
    loaded, hashed, load, sha256 = [], [], inputs.load, sources._sha256
    monkeypatch.setattr(inputs, "load", lambda f, *x: loaded.append(f.path.name) or load(f, *x))
    monkeypatch.setattr(sources, "_sha256", lambda path: hashed.append(path.name) or sha256(path))
    assert runs(HEAD + A + plain + MEAN) == alone
    assert (loaded.count("gold.csv"), hashed.count("gold.csv")) == (1, 1)


def test_a_gold_file_is_read_again_under_other_options():
    lines("in/gold.csv", "id,x,y", "r0,cat,dog", "r1,dog,dog", "r2,cat,cat")
    lines("in/a.csv", "id,label", "r0,cat", "r1,dog", "r2,cat")
    text = "".join(RUN.replace('"a"', f'"{c}"') + f"options.true-column = '{c}'\n" for c in "xy")
    found = [each["reports"][0]["averages"]["micro"]["f1"] for each in runs(HEAD + text)]
    assert list(map(exact, found)) == [1, Fraction(2, 3)]


def test_the_text_has_one_table_with_explanations_under_it():
    write("in/study.toml", HEAD + A + WRONG + MEAN)
    text = run(AUDIT).stdout
    assert text.count("The files give  Verdict") == 1
    assert text.index("mean-micro-f1=75±25%") < text.index("Explanation: other-average")
    assert text.endswith("2 of 3 claims reproduced, in 3 runs.\n")


@pytest.mark.parametrize(("form", "title"), [("html", "&lt;3&gt;"), ("markdown", r"\<3\>")])
def test_one_page_holds_every_run(form, title):
    record = recorded(HEAD + A + WRONG + MEAN + LOST + MAPPED, status=2)
    page = run(f"{AUDIT} --format {form}").stdout
    hashes = [file["sha256"] for each in record["runs"][2]["reports"] for file in each["inputs"]]
    wanted = [f"Table {title}", "A paper", "Run: w", "File not found", "ROUND-PRINTED:", *hashes]
    assert [part for part in wanted if part not in page] == []
    assert page.count("Clauses cited") == 1


def test_the_record_verifies_after_a_move_and_without_the_study_file():
    record = recorded(HEAD + A + WRONG + MEAN + MAPPED, status=1)
    assert record["runs"][3]["reports"][0]["averages"]["micro"]["f1"]["exact"] == "2/3"
    Path("in/study.toml").unlink()
    shutil.move("in", "moved")
    done = run("verify moved/record.json")
    assert (done.exit_code, "w: micro-f1=38.9%: not reproduced" in done.stdout) == (0, True)
    shutil.move("moved/record.json", "record.json")
    assert "gold.csv was not found" in refusal("verify record.json")
    named = [f"moved/{name}" for name in ("gold.csv", "a.csv", "b.csv", "maps/pets.json")]
    assert run("verify record.json", *named).exit_code == 0


@pytest.mark.parametrize("name", ["gold.csv", "b.csv", "maps/pets.json"])
@pytest.mark.parametrize("more", ["\n", "r0,cat,cat\n"])
def test_a_changed_file_shows(name, more):
    recorded(HEAD + MEAN + MAPPED, status=0)
    write(f"in/{name}", Path("in", name).read_text() + more)
    done = run("verify in/record.json")
    assert (done.exit_code, "sha256" in done.stdout) == (1, True)


GONE = object()


def verify_edited(record, place, value):
    edited = parent = json.loads(json.dumps(record))
    *steps, last = (int(step) if step.isdigit() else step for step in place.split("."))
    for step in steps:
        parent = parent[step]
    if value is GONE:
        del parent[last]
    else:
        parent[last] = value
    return run("verify", write("in/edited.json", json.dumps(edited))).exit_code


def test_an_edit_to_the_record_shows_and_rewording_does_not():
    record = recorded(HEAD + WRONG + MEAN, status=1)
    edits = [
        ("title", "Another"),
        ("source", GONE),
        ("approved", True),
        ("request_sha256", GONE),
        ("runs", []),
        ("runs.0", GONE),
        ("runs.0", 7),
        ("runs.0.name", "ours"),
        ("runs.0.error", None),
        ("runs.0.conventions", GONE),
        ("runs.0.claims", []),
        ("runs.0.claims.0.verdict", "reproduced"),
        ("runs.0.claims.0.verdict", GONE),
        ("runs.0.claims.0.claim", "micro-f1=50%"),
        ("runs.0.claims.0.explanations", []),
        ("runs.1.claims.0.computed.exact", "4/5"),
        ("runs.1.reports", None),
        ("runs.1.reports.1", GONE),
        ("runs.1.reports.1.inputs", []),
        ("runs.1.reports.1.inputs.1.sha256", "0" * 64),
        ("runs.1.reports.1.signature", "f1spec=3,spec=1.2,zero-division=1,beta=1"),
        ("runs.1.reports.1.options.beta", "2"),
        ("runs.1.reports.1.labels.0.tp", 9),
        ("runs.1.reports.1.averages", GONE),
    ]
    assert [edit for edit in edits if verify_edited(record, *edit) == 0] == []
    assert verify_edited(record, "runs.0.notes", ["Other words."]) == 0
    assert verify_edited(record, "runs.0.reports.0.options.argmax", GONE) == 0


def test_a_record_with_a_failed_run_is_never_verified():
    record = recorded(HEAD + A + LOST, status=2)
    shutil.copy("in/a.csv", "in/none.csv")
    done = run("verify in/record.json")
    assert (done.exit_code, "run 'lost' was never judged" in done.stdout) == (1, True)
    assert verify_edited(record, "runs.1.error", GONE) == 2
    assert verify_edited(record, "runs.1", GONE) == 1


@pytest.mark.parametrize("name", ["study.toml", "b.csv", "maps/pets.json"])
def test_a_record_replaces_no_input(name):
    write("in/study.toml", HEAD + MEAN + MAPPED)
    assert "one of the input files" in refusal(f"{AUDIT} --record in/{name}")


def test_the_samples_of_version_1_keep_working():
    shutil.copytree(ROOT / "tests/samples/study-v1", "sample")
    assert run("verify sample/record.json").exit_code == 0
    assert run("audit --study sample/study.toml --record sample/new.json").exit_code == 1
    old, new = (
        json.loads(Path(f"sample/{n}.json").read_bytes())["runs"] for n in ("record", "new")
    )
    for stated, found in zip(old, new, strict=True):
        assert [x["computed"] for x in stated["claims"]] == [x["computed"] for x in found["claims"]]
        assert stated["reports"][0]["averages"] == found["reports"][0]["averages"]


def test_a_mean_over_runs_of_one_slice():
    lines("one.csv", "y_true,y_pred,part", "a,a,x", "b,b,x", "a,b,y", "b,a,y")
    lines("two.csv", "y_true,y_pred,part", "a,a,x", "b,a,x", "a,b,y", "b,a,y")
    head = ["format = 1", "[[run]]", "name = 'r'", "predictions = ['one.csv', 'two.csv']"]

    def judged(claim, options="options = { by = 'part' }"):
        return study(lines("s.toml", *head, options, f"claims = ['{claim}']"))

    assert judged("mean-accuracy@x=0.750")
    assert not judged("mean-accuracy=0.750")
    assert "the slices are 'x', 'y'" in judged("mean-accuracy@z=0.750").errors["r"]
    assert "Pass --by COLUMN" in judged("mean-accuracy@x=0.750", "").errors["r"]

"""--map, on each form of labels and in a record."""

import hashlib
import json
from pathlib import Path

import pytest

from tests.audit.support import counts, counts_in, lines, report, run, stops, write

PETS = {"bird": (0, 1, 1), "pet": (2, 1, 1)}
MERGE = "cat,pet\ndog,pet\n"


def animals():
    lines("g.txt", "cat", "dog", "bird", "cat")
    lines("p.txt", "dog", "dog", "cat", "bird")
    return "g.txt p.txt"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.csv", MERGE),
        ("m.csv", "\ufefffrom,to\r\n cat , pet\r\n\r\ndog,pet\r\ncat,pet\r\n"),
        ("m.csv", "fine;coarse\ncat;pet\ndog;pet\n"),
        ("m.tsv", "cat\tpet\ndog\tpet\n"),
        ("m.json", '{"cat": "pet", "dog": "pet"}'),
        ("config.json", '{"cat": [1], "id2label": {"cat": "pet", "dog": "pet"}, "n": 2}'),
    ],
)
def test_each_form_of_the_file(name, content):
    found = report(f"score {animals()} --map {write(name, content)}")
    assert counts_in(found) == PETS
    assert found["notes"] == ["--map renamed 2 labels, and merged 'cat', 'dog' into 'pet'."]


def test_labels_are_renamed_once_and_options_use_the_new_names():
    write("m.csv", "cat,dog\ndog,bird\nbird,cat\n")
    found = report(f"audit {animals()} --map m.csv --labels bird --claim f1[bird]=0.667")
    assert counts_in(found) == {"bird": (1, 1, 0)}


@pytest.mark.parametrize(
    ("gold", "predicted", "options"),
    [
        ("l\ncat;dog\ndog;cat\nbird\ncat;dog", "l\ndog;cat\ndog;cat\ncat;dog\nbird",
            "--separator ';'"),
        ("cat,dog,bird\n1,1,0\n0,1,0\n0,0,1\n1,0,0", "bird,pet\n0,1\n0,1\n0,1\n1,0", ""),
        ("cat,dog,bird\n1,1,0\n0,1,0\n0,0,1\n1,0,0", "0,1,0\n1,0,0\n1,1,0\n0,0,1",
            "--header-only-in gold"),
        ("0,1,0\n1,0,0\n0,0,1\n1,1,0", "cat,dog,bird\n1,1,0\n0,1,0\n1,0,0\n0,0,1",
            "--header-only-in predictions"),
        ("label\ncat\ndog\nbird\ncat", "cat,dog,bird\n.1,.8,.1\n.5,.4,.1\n.6,.1,.3\n.3,.3,.4",
            "--argmax"),
        ("label\ncat\ndog\nbird\ncat", "score\n.9\n.8\n.7\n.1", "--threshold .5 --pos-label pet"),
    ],
)  # fmt: skip
def test_lists_columns_and_scores(gold, predicted, options):
    files = lines("g.csv", gold), lines("p.csv", predicted), "--map", write("m.csv", MERGE)
    found = report(f"score {options}", *files)
    assert (counts_in(found), found["doubts"]) == (PETS, [])


def test_a_confusion_matrix():
    lines("c.csv", ",cat,dog,bird", "cat,0,1,1", "dog,0,1,0", "bird,1,0,0")
    assert counts("c.csv --confusion-matrix true-rows --map", write("m.csv", MERGE)) == PETS


@pytest.mark.parametrize("how", ["--spans lenient", "--cells sequences"])
def test_numbered_tags(how):
    write("g.json", "[[-100, 1, 2, 0], [1, 0, -100]]")
    write("p.json", '[[-100, "B-PER", "I-PER", "O"], ["O", "B-PER", "O"]]')
    line = f"g.json p.json {how} --drop-rows-of -100"
    stops(line, "--map")
    write("m.json", '{"0": "O", "1": "B-PER", "2": "I-PER"}')
    assert counts(f"{line} --map m.json")["PER" if "spans" in how else "B-PER"] == (1, 1, 1)


def test_the_advice_on_other_numbering_works():
    line = " ".join([lines("g.txt", *"123123"), lines("p.txt", *"012011")])
    stops(line, "other-numbering", "--map FILE and --map-only-in")
    lines("m.csv", "0,1", "1,2", "2,3")
    found = counts(f"{line} --map m.csv --map-only-in predictions")
    assert found == {"1": (2, 0, 0), "2": (2, 1, 0), "3": (1, 0, 1)}


def test_another_spelling_is_not_left_behind():
    animals(), lines("p.txt", "dog", "dog", "Cat", "bird"), write("m.csv", MERGE)
    stops("g.txt p.txt --map m.csv", "'cat', but not the label 'Cat'")
    assert counts("g.txt p.txt --map m.csv --spelling same") == PETS
    assert "Cat" in counts("g.txt p.txt --map m.csv --spelling distinct")


@pytest.mark.parametrize(
    ("name", "content", "parts"),
    [
        ("m.csv", "from,to\ncat,pet\ndog,pet\ncat,wild\n", ["line 4", "line 2", "'wild'"]),
        ("m.json", '{\n"cat": "pet",\n"dog": "cat",\n"cat": "wild"}', ["entry 3", "entry 1"]),
        ("m.csv", "pet,cat\n", ["renames 'pet', but the labels are 'bird'"]),
        ("m.csv", "cat,pet\ndog,\n", ["line 2", "two columns"]),
        ("m.csv", "cat,pet,1\n", ["line 1", "two columns"]),
        ("m.csv", "", ["two columns"]),
        ("m.json", '["cat"]', ["not a JSON object"]),
        ("m.json", '{"cat": ["a"]}', ["entry 1", "nested"]),
        ("m.json", b'{"cat": "\xe9"}', ["UTF-8"]),
    ],
)
def test_a_bad_map_stops_the_run(name, content, parts):
    stops(f"{animals()} --map {write(name, content)}", name, *parts)


def test_the_record_holds_its_hash_and_moves_with_it(folder, monkeypatch):
    Path("a/maps").mkdir(parents=True)
    monkeypatch.chdir("a")
    path = Path(write("maps/m.csv", MERGE)).resolve()
    found = report(f"score {animals()} --record r.json --map", str(path))
    assert found["signature"].endswith(",map=m.csv")
    again = report(f"score g.txt p.txt --map maps/m.csv --signature {found['signature']}")
    assert counts_in(again) == PETS
    text = Path("r.json").read_text()
    digest = hashlib.sha256(MERGE.encode()).hexdigest()
    assert json.loads(text)["inputs"][2] == {"role": "map", "path": "maps/m.csv", "sha256": digest}
    assert folder.name not in text
    monkeypatch.chdir(folder)
    Path("a").rename("b")
    assert run("verify b/r.json").exit_code == run("verify b/r.json b/g.txt b/p.txt").exit_code == 0
    for edit in (MERGE + "fox,wild\n", "cat"):
        write("b/maps/m.csv", edit)
        outcome = run("verify b/r.json")
        assert (outcome.exit_code, "sha256" in outcome.output) == (1, True)

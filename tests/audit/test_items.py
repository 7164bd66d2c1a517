"""Rows that are sets of items, such as spans by offset and triples. [SPAN-ITEMS]"""

import json
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from f1spec import audit
from tests.audit.support import counts, counts_in, exact, lines, refusal, report, run, stops, write

OFFSETS = [
    ("10 13 DOSE, 13 14 DRUG, 15 16 GENE", "10 13 DOSE, 13 14 DRUG, 15 16 GENE"),
    ("4 7 DOSE, 18 21 GENE", "4 7 DOSE, 18 21 GENE"),
    ("12 19 DRUG, 19 21 DRUG", "0 4 GENE, 12 19 DRUG"),
    ("0 3 GENE, 7 11 DOSE, 10 18 GENE", "0 3 GENE, 7 11 DOSE, 10 18 GENE"),
    ("13 19 GENE, 15 19 GENE, 19 24 GENE", "6 9 DOSE, 13 19 GENE, 19 24 GENE"),
    ("1 3 GENE", "1 3 GENE"),
    ("5 9 DOSE, 9 14 GENE", "5 9 DOSE, 14 17 GENE"),
    ("2 4 GENE, 5 13 GENE", "2 4 GENE, 5 13 GENE"),
    ("1 9 GENE, 5 8 DOSE, 13 17 GENE", "1 9 GENE, 5 8 DOSE, 6 11 DRUG"),
    ("2 7 GENE, 5 6 GENE, 11 18 GENE", "0 2 GENE, 4 6 GENE, 17 22 GENE"),
    ("", ""),
    ("2 5 GENE, 2 10 DRUG", "2 5 GENE, 13 19 GENE"),
    ("10 18 DRUG, 13 20 DRUG, 19 27 DRUG", "10 18 DRUG, 11 16 GENE, 13 20 DRUG"),
]
TRIPLES = [
    ("c causes v, d causes w, e treats x", "c causes v, e causes y, e treats x"),
    ("d causes x", "b causes z"),
    ("d treats x", "d treats x"),
    ("", ""),
    ("b causes v, c treats y, e causes y", "b causes v, c treats y, e causes y"),
    ("a causes x, b causes x, b treats z", "a causes x, b treats z, e causes w"),
    ("b causes z, d causes y, e causes w", "b causes z, d causes y, e causes w"),
    ("", ""),
    ("d treats x, e treats z", "b causes w, e causes x"),
    ("", ""),
    ("a treats z, b treats y, c causes w", "a treats z, b causes y, e causes z"),
    ("b causes x", "b causes x"),
    ("", ""),
]
GOLD = [[(0, 2, "A"), (1, 2, "B")], [], [(0, 1, "A")], [(3, 4, "B")]]
PREDICTED = [[(0, 2, "A"), (0, 2, "B")], [(0, 1, "A")], [(0, 1, "A")], []]
COUNTS = {"A": (2, 1, 0), "B": (0, 1, 2)}
BY_NUMBER, BY_KEY = "--cells items --item-label 3", "--cells items --item-label label"


def as_objects(rows):
    return [[dict(zip(("start", "end", "label"), x, strict=True)) for x in row] for row in rows]


def jsonl(name="rows.jsonl", **columns):
    rows = zip(*columns.values(), strict=True)
    return lines(name, *(json.dumps(dict(zip(columns, row, strict=True))) for row in rows))


def sides_of(rows):
    return [
        [
            [
                [int(x) if x.isdecimal() else x for x in item.split()]
                for item in cell.split(",")
                if item
            ]
            for cell in side
        ]
        for side in zip(*rows, strict=True)
    ]


def test_spans_by_offset():
    gold, predicted = map(as_objects, sides_of(OFFSETS))
    claims = "--claim micro-f1=0.689655 --claim macro-f1=0.734776"
    report(f"audit {jsonl(gold=gold, pred=predicted)} {BY_KEY} {claims}")


def test_triples():
    gold, predicted = sides_of(TRIPLES)
    found = report(
        f"audit {jsonl(gold=gold, pred=predicted)} --cells items --claim micro-f1=0.650000"
    )
    assert counts_in(found) == {"item": (13, 7, 7)}
    assert found["rows"]["scored"] == 13


ITEM = st.tuples(st.sampled_from([0, 1, 2.5, "1", "x"]), st.integers(0, 1), st.sampled_from("AB"))
ROW = st.tuples(st.lists(ITEM, max_size=4), st.lists(ITEM, max_size=4), st.integers(1, 3))


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(ROW, min_size=1, max_size=6).filter(lambda x: x[0][0]), st.booleans(), st.booleans()
)
def test_the_counts_are_those_of_sets(rows, has_objects, has_labels):
    expected = Counter()
    for gold, predicted, weight in rows:
        true, found = set(gold), set(predicted)
        for kind, items in enumerate([true & found, found - true, true - found]):
            for item in items:
                expected[item[2] if has_labels else "item", kind] += weight
    gold, predicted, weights = zip(*rows, strict=True)
    predicted = [[(a, float(b), c) for a, b, c in row] for row in predicted]
    if has_objects:
        gold = as_objects(gold)
        predicted = [[dict(reversed(x.items())) for x in row] for row in as_objects(predicted)]
    options = (BY_KEY if has_objects else BY_NUMBER) if has_labels else "--cells items"
    file = jsonl(gold=gold, pred=predicted, w=weights)
    assert counts(
        f"{file} {options} --weight-column w --accept unlike-items --accept unlike-labels"
    ) == {label: tuple(expected[label, kind] for kind in range(3)) for label, _ in expected}


def parquet(name, rows):
    pl.DataFrame({"entities": rows}).write_parquet(name)
    return name


def csv(name, rows, as_text):
    pl.DataFrame({"text": "Some, words", "entities": list(map(as_text, rows))}).write_csv(name)
    return name


FORMS = {
    "lists": lambda _, rows: rows,
    "arrays": lambda _, rows: pd.Series([np.array(row, dtype=object) for row in rows]),
    "pandas": lambda _, rows: pd.DataFrame({"entities": rows}),
    "polars": lambda _, rows: pl.Series(rows),
    "arrow": lambda _, rows: pa.array(rows),
    "json": lambda name, rows: write(f"{name}.json", json.dumps(rows, indent=1)),
    "jsonl": lambda name, rows: jsonl(f"{name}.jsonl", entities=rows),
    "parquet": lambda name, rows: parquet(f"{name}.parquet", rows),
    "csv of json": lambda name, rows: csv(f"{name}.csv", rows, json.dumps),
    "csv of repr": lambda name, rows: csv(f"{name}.csv", rows, repr),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_meets_plain_lists(form):
    predicted = FORMS[form]("p", as_objects(PREDICTED))
    found = audit.score(as_objects(GOLD), predicted, cells="items", item_label="label")
    assert counts_in(found.to_dict()) == COUNTS
    gold, predicted = ([[[a, b, ord(c)] for a, b, c in r] for r in x] for x in (GOLD, PREDICTED))
    found = audit.score(FORMS[form]("g", gold), predicted, cells="items", item_label=3)
    assert counts_in(found.to_dict()) == {"65": COUNTS["A"], "66": COUNTS["B"]}


def test_sets_tuples_and_numpy_numbers():
    predicted = [repr({(np.int64(a), b, c) for a, b, c in row}) for row in PREDICTED]
    found = audit.score(list(map(set, GOLD)), predicted, cells="items", item_label=3)
    assert counts_in(found.to_dict()) == COUNTS


def test_other_objects_are_refused():
    with pytest.raises(ValueError, match=r"unsupported type.\n  Where: predictions, row 1"):
        audit.score([[(0, 1)]], [[(0, object())]], cells="items")


def test_plain_values_are_items():
    assert counts(f"{jsonl(gold=[['a', 1]], pred=[['b', 1.0]])} --cells items") == {
        "item": (1, 1, 1)
    }


def test_joined_by_id_with_a_missing_prediction():
    write("g.json", json.dumps(dict(zip("abcd", as_objects(GOLD), strict=True))))
    jsonl("p.jsonl", id="cba", entities=as_objects(PREDICTED)[2::-1])
    line = f"g.json p.jsonl {BY_KEY}"
    stops(line, "'d' has no prediction")
    assert counts(f"{line} --missing wrong") == COUNTS
    assert counts(f"{line} --missing drop") == COUNTS | {"B": (0, 1, 1)}


@pytest.mark.parametrize(
    ("item", "shown"),
    [
        ([0, 2], "[number, number]"),
        ({"start": 0, "end": 2, "score": 0.9}, '"score": number'),
        ({"start": "0", "end": 2}, '"start": text'),
        ({"begin": 0, "end": 2}, '"begin"'),
    ],
)
def test_another_form_stops(item, shown):
    file = jsonl(gold=[[{"start": 0, "end": 2}]], pred=[[item]])
    stops(f"{file} --cells items", '{"end": number, "start": number}', shown)


def test_a_part_that_never_agrees_gets_a_note():
    file = jsonl(gold=[[{"at": 0, "score": 1}]], pred=[[{"at": 0, "score": 0.9}]])
    assert "No predicted item is correct" in report(f"score {file} --cells items")["notes"][1]


@pytest.mark.parametrize(
    ("cell", "options", "message"),
    [
        ("[[0, 2, 'A']]", "--item-label 0", "counts from 1"),
        ("[[0, 2, 'A']]", "--item-label 4", "its fields: '1', '2', '3'"),
        ("[{'type': 'A'}]", "--item-label label", "its fields: 'type'"),
        ("['A']", "--item-label 1", "no fields"),
        ("[['a' 'b']]", "", "not a JSON or Python list of items"),
        ("{'a': 1}", "", "not a JSON or Python list of items"),
        ("[None]", "", "missing item"),
        ("[" * 9 + "]" * 9, "", "nested more than"),
        ("[" * 5000, "", "not a JSON or Python list of items"),
        ("[]", "", "Neither the gold labels nor the predictions have an item"),
        ("[1]", "--pos-label 1", "--pos-label does not apply to items"),
        ("[1]", "--spans lenient", "cannot be used together"),
        ("[1]", "--separator ,", "cannot be used together"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(cell, options, message):
    stops(f"{jsonl(gold=[cell], pred=[cell])} --cells items {options}", message)


@pytest.mark.parametrize("form", ["json", "jsonl", "parquet", "csv of json", "csv of repr"])
@pytest.mark.parametrize("rows", [as_objects(GOLD), [[[0, 1]], [[2, 3], [4, 5]]]])
def test_nested_cells_suggest_the_option(form, rows):
    files = " ".join(FORMS[form](name, rows) for name in "gp")
    stops(
        files + " --true-column entities --pred-column entities" * ("csv" in form), "--cells items"
    )


@pytest.mark.parametrize("name", ["accuracy", "balanced-accuracy", "micro-specificity"])
def test_there_are_no_true_negatives(name):
    line = f"audit {jsonl(gold=GOLD, pred=PREDICTED)} {BY_NUMBER} --claim {name}=0.5"
    assert "items have no true negatives" in refusal(line)


def test_options_apply_to_the_label():
    line = f"{jsonl(gold=GOLD, pred=PREDICTED, part='xxyy')} {BY_NUMBER}"
    assert counts(f"{line} --labels B") == {"B": COUNTS["B"]}
    assert counts(line, "--map", '{"B": "A"}') == {"A": (2, 1, 2)}  # two predictions become one
    assert counts(f"{line} --drop-rows-of B") == {"A": (1, 1, 0)}
    slices = report(f"score {line} --by part")["slices"]
    assert [str(exact(each["averages"]["micro"]["f1"])) for each in slices] == ["2/5", "2/3"]
    [claim] = report(f"audit {line} --claim micro-f1=0.5714", status=1)["claims"]
    assert "types-ignored" in [each["convention"] for each in claim["explanations"]]


def test_items_get_the_intervals_and_tests_of_the_same_entities():
    sides = {"g": ["BB", "OB", "BO", "OO"] * 3, "a": ["BO", "OB", "OB", "OO"] * 3, "b": ["OB"] * 12}
    for name, rows in sides.items():
        lines(f"{name}-tags.jsonl", *(json.dumps(list(row)) for row in rows))
        items = ([[i] for i, tag in enumerate(row) if tag == "B"] for row in rows)
        lines(f"{name}-items.jsonl", *map(json.dumps, items))
    found = []
    for kind, options in (("tags", "--spans iob2"), ("items", "--cells items")):
        files = [f"{name}-{kind}.jsonl" for name in sides]
        averages = report(f"score {options} --interval wilson", *files[:2])["averages"]
        test = json.loads(run(f"compare {options} --metric micro-f1 --format json", *files).stdout)
        found.append([averages, *(test[x] for x in ("difference", "p_value", "disagreements"))])
    assert found[0] == found[1]


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_a_page_speaks_of_rows_and_items_and_its_record_verifies(form):
    file = jsonl(gold=GOLD, pred=PREDICTED, part="xxyy")
    options = f"--by part --interval wilson --claim micro-f1=0.50 --record r.json --format {form}"
    page = run(f"audit {file} {BY_NUMBER} {options}").stdout
    assert "4 rows from one file, with 4 gold and 4 predicted items" in page
    assert "independent rows" in page
    assert "Tokens" not in page
    assert run("verify r.json").exit_code == 0


def test_items_that_are_listed_by_sentence_stop_the_run():
    rows = [[[[0, 1, "X"], [2, 3, "Y"]], [], [[5, 5, "X"]]]]
    with pytest.raises(ValueError, match="one flat list"):
        audit.score(rows, list(rows), cells="items")
    pairs = [[[[0, 1], [2, 3]], [[4, 4], [6, 7]]]]
    assert audit.score(pairs, list(pairs), cells="items").labels["item"]["tp"] == 2


def test_a_label_may_stand_alone_in_a_list():
    gold, predicted = [[{"start": 0, "labels": ["A"]}]], [[{"start": 0, "labels": "A"}]]
    assert audit.score(gold, predicted, cells="items", item_label="labels").labels["A"]["tp"] == 1
    with pytest.raises(ValueError, match="has no single label"):
        audit.score([[{"labels": ["A", "B"]}]], predicted, cells="items", item_label="labels")

"""Slices, means, and claims as papers print them."""

import json
import statistics
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from f1spec import reference
from tests.audit.support import exact, lines, refusal, report, run, write


def table(*rows):
    return lines("run.csv", "site,gold,pred", *(",".join(map(str, row)) for row in rows))


def judged(line, claim, status=0):
    return report(f"audit {line} --claim", claim, status=status)["claims"][0]


def explanations(line, claim):
    return {each["convention"] for each in judged(line, claim, 1)["explanations"]}


@pytest.fixture
def binary():
    """TP 3, FP 1, FN 2 and TN 4."""
    return table(*[("x", 1, 1)] * 3, ("x", 0, 1), *[("x", 1, 0)] * 2, *[("x", 0, 0)] * 4)


@pytest.fixture
def two_sites():
    """F1 of 1 and of 1/3."""
    return table(("a", 1, 1), ("b", 1, 1), ("b", 0, 1), *[("b", 1, 0)] * 3) + " --by site"


@pytest.mark.parametrize(
    ("claim", "value"),
    [
        ("sensitivity=60.0", "3/5"),
        ("PPV=0.75", "3/4"),
        ("specificity=80%", "4/5"),
        ("specificity[0]=0.6", "3/5"),
        ("macro-specificity=0.70", "7/10"),
        ("Accuracy=70", "7/10"),
        ("acc=70.0\\%", "7/10"),
        ("binary-f1=66.67", "2/3"),
    ],
)
def test_other_names_and_bare_percentages(binary, claim, value):
    """[FIGURE-NAMES]"""
    assert judged(binary, claim)["computed"]["exact"] == value


@pytest.mark.parametrize(
    ("claim", "label"), [("f1=0.800", "ham"), ("precision=1.000", "spam"), ("macro-f1=0.800", None)]
)
def test_a_plain_claim_that_one_of_two_labels_gives_names_that_label(claim, label):
    pairs = [("ham", "ham")] * 2 + [("spam", "ham"), ("spam", "spam")]
    file = table(*(("x", *pair) for pair in pairs))
    notes = judged(file, claim, status=1)["notes"]
    assert [f"{label!r} alone" in note for note in notes] == [True] * bool(label)
    if label:
        assert judged(f"{file} --pos-label {label}", claim)["verdict"] == "reproduced"


def test_sensitivity_is_not_matched_by_an_average(binary):
    assert "other-average" in explanations(binary, "sensitivity=0.70")
    assert "Name it with --pos-label" in refusal(
        f"audit {table(('x', 'a', 'b'))} --claim sensitivity=0"
    )


def test_accuracy_takes_every_row_and_needs_one_label_in_each():
    line = table(("x", "a", "a"), ("x", "b", "c"), ("x", "c", "c"), ("x", "c", ""))
    judged(f"{line} --missing wrong --exclude-label a", "accuracy=0.500")
    assert "true negative" in refusal(f"audit {line} --missing wrong --claim specificity=1")
    assert "one label per row" in refusal(f"audit {line} --separator ';' --claim accuracy=1")


def test_a_claim_without_an_average_says_which_give_it(binary):
    assert judged(binary, "f1=0.667")["given_by"] == ["binary"]
    assert judged(binary, "f1=0.697")["given_by"] == ["macro", "weighted"]
    assert "REPRODUCED as micro." in run(f"audit {binary} --claim f1=70.0").stdout
    missed = judged(binary, "f1=0.727", 1)
    assert (missed["given_by"], missed["computed"]["exact"]) == ([], "7/10")
    assert missed["explanations"][0]["detail"] == "binary, 0"
    assert "a mean over several runs" in run(f"audit {binary} --claim f1=0.123").stdout


ROWS = st.lists(st.tuples(*[st.sampled_from(each) for each in ("xyz", "abc", "abc")]), min_size=1)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(ROWS, st.sampled_from([None, ["c", "a"]]))
def test_a_slice_is_scored_as_its_rows_alone_would_be(rows, labels):
    """[MEAN-SLICE] [MEAN-EXACT]"""
    rows = [*rows, ("x", "a", "a")]
    document = report(f"score {table(*rows)} --by site", *(["--labels", *labels] if labels else []))
    assert [each["value"] for each in document["slices"]] == sorted({row[0] for row in rows})
    for average in ("micro", "macro", "weighted"):
        due = []
        for each in document["slices"]:
            _, gold, predicted = zip(*(x for x in rows if x[0] == each["value"]), strict=True)
            options = {"labels": labels, "average": average, "zero_division": 0}
            due.append(reference.f1_score(gold, predicted, **options))
            assert (exact(each["averages"][average]["f1"]), each["rows"]) == (due[-1], len(gold))
        assert exact(document["slice_means"][average]["f1"]) == statistics.mean(due)


def test_the_labels_of_other_slices_are_a_convention():
    line = table(("x", "a", "a"), ("x", "b", "a"), ("y@z", "c", "c")) + " --by site"
    assert judged(line, "macro-f1@X=0.333")["computed"]["exact"] == "1/3"
    assert judged(line, "f1[c]@y@z=1.0")["clauses"][-2] == "MEAN-SLICE"
    assert judged(f"{line} --labels a b c", "macro-f1@x=0.222")["computed"]["exact"] == "2/9"
    assert "labels-of-all-slices" in explanations(line, "macro-f1@x=0.2222")
    assert "labels-of-all-slices" in explanations(line, "mean-macro-f1=0.2778")
    assert "the slices are 'x', 'y@z'" in refusal(f"audit {line} --claim macro-f1@fr=0.5")


@pytest.mark.parametrize(
    ("printed", "kinds"),
    [
        ("0.67±0.47", ["sample"]),
        ("66.7 +- 33.3", ["population"]),
        ("66.7% +/- 47%", ["sample"]),
        ("0.7±0", ["sample", "population"]),
    ],
)
def test_a_spread_is_either_standard_deviation(two_sites, printed, kinds):
    """[MEAN-SPREAD]"""
    claim = judged(two_sites, f"mean-binary-f1={printed}")
    assert (claim["computed"]["exact"], claim["spread"]["given_by"]) == ("2/3", kinds)
    assert exact(claim["spread"]["sample_variance"]) == Fraction(2, 9)


def test_a_right_mean_with_a_wrong_spread_is_not_reproduced(two_sites):
    assert explanations(two_sites, "mean-binary-f1=0.667±0.400") == set()
    assert "The mean is right" in run(f"audit {two_sites} --claim mean-f1[1]=0.667±0.400").stdout


@pytest.mark.parametrize(
    ("figure", "convention"),
    [
        ("0.5000", "counts-pooled"),
        ("0.4444", "mean-by-size"),
        ("1.0000", "best-not-mean"),
        ("0.6666", "truncation"),
        ("0.6250", "other-metric"),
    ],
)
def test_explanations_of_a_mean(two_sites, figure, convention):
    assert convention in explanations(two_sites, f"mean-binary-f1={figure}")


def test_slices_from_either_file_with_weights_and_dropped_rows():
    lines("g.csv", "id,answer,w", "1,a,2", "2,b,1", "3,c,1", "4,a,0")
    lines("p.csv", "id,guess,fold", "4,a,10", "3,c,3", "2,a,2.0", "1,a,2")
    document = report("score g.csv p.csv --by fold --weight-column w --drop-rows-of c")
    (only,) = document["slices"]
    assert (only["value"], only["support"]) == ("2", 3)
    assert only["averages"]["micro"]["f1"]["exact"] == "2/3"
    assert "No file has a column 'site'" in refusal(
        "score g.csv g.csv --true-column answer --pred-column answer --by site"
    )


def test_slices_of_entities_keep_one_without_any():
    rows = [
        ("de", ["B-X", "O"], ["B-X", "B-X"]),
        ("en", ["O", "O"], ["O", "O"]),
        ("", ["B-Y"], ["O"]),
    ]
    write(
        "run.json", json.dumps([dict(zip(("lang", "gold", "pred"), x, strict=True)) for x in rows])
    )
    document = report("score run.json --spans iob2 --by lang --zero-division nan")
    found = {x["value"]: x["averages"]["macro"]["f1"]["exact"] for x in document["slices"]}
    assert found == {"(empty)": "0", "de": "2/3", "en": None}
    assert document["slice_means"]["macro"]["f1"]["exact"] == "1/3"


@pytest.mark.parametrize(("options", "main"), [("--spans iob2", "micro"), ("", "macro")])
def test_a_page_has_one_main_average(options, main):
    tags = ["B-X", "B-Y", "O"]
    write("run.json", json.dumps([{"lang": x, "gold": tags, "pred": tags[::-1]} for x in "ab"]))
    line = f"score run.json --cells sequences {options} --by lang --interval wilson"
    page = run(f"{line} --format html").stdout
    assert f"{main} P" in page
    assert f"{main}, lang a" in page
    assert f"{main.title()} F1" in page


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_every_kind_of_claim_has_a_page(two_sites, form):
    claims = [
        "mean-f1=0.67±0.47",
        "mean-f1=0.11±0.2",
        "specificity@b=0.5",
        "accuracy=0.2",
        "f1=0.9",
    ]
    result = run(f"audit {two_sites} --format {form}", *(f"--claim={each}" for each in claims))
    assert result.exit_code == 1
    assert "(mean of 2)" in result.stdout.replace("\\", "")
    assert "the sample standard deviation" in result.stdout


@pytest.mark.parametrize("edit", ['"rows": 5', '"value": "b"', '"sample"\n'])
def test_an_edit_to_a_slice_or_a_spread_shows(two_sites, edit):
    run(f"audit {two_sites} --claim mean-f1=0.67±0.47 --record r.json")
    assert run("verify r.json").exit_code == 0
    text = Path("r.json").read_text(encoding="utf-8")
    write("r.json", text.replace(edit, edit.replace("5", "6").replace("b", "c").replace("s", "z")))
    assert run("verify r.json").exit_code == 1


def test_an_id_beside_the_scores_of_one_file_is_no_score():
    lines("run.csv", "patient_id,fold,y_true,y_score", "p1,1,1,0.9", "p2,1,0,0.6", "p3,2,1,0.7")
    judged("run.csv --threshold 0.5 --by fold", "mean-ppv=75.0")


def test_an_index_that_may_only_count_rows_is_not_offered_as_a_key_without_a_warning():
    lines("g.csv", ",label", "2,a", "0,b", "3,a", "1,c")
    lines("p.csv", ",label", "0,a", "1,b", "2,a", "3,c")
    assert "a join gives a wrong figure" in refusal("score g.csv p.csv")


def test_a_changed_file_of_a_study_is_named_first():
    table(("x", "a", "a"), ("x", "b", "a"))
    lines("s.toml", "format = 1", "[[run]]", 'name = "x"', 'predictions = "run.csv"')
    assert run("audit --study s.toml --record r.json").exit_code == 0
    table(("x", "a", "a"), ("x", "b", "b"))
    assert run("verify r.json").stdout.splitlines()[1].endswith("run.csv: its sha256 differs")

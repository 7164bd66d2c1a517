"""The mechanism of doubts: stopping, accepting, and what was stored before there were any."""

import pytest

from f1spec.reading.doubts import CATALOGUE
from tests.audit.support import GOLD, PREDICTED, folder, lines, refusal, report, run  # noqa: F401
from tests.reading.support import raised, table
from tests.support import ROOT

SAMPLES = ROOT / "tests/samples"
CODES = SAMPLES / "codes.csv"


def test_a_stop_names_its_evidence_its_option_and_the_way_on():
    message = refusal(f"score {CODES}")
    assert all(part in message for part in ("'250.00'", "--spelling", "--accept merged-numbers"))


def test_what_is_accepted_enters_the_signature_and_stays_as_a_note():
    found = report(f"score {CODES} --accept merged-numbers")
    stored = (SAMPLES / "signature-v2.txt").read_text().strip()
    assert found["signature"] == (SAMPLES / "signature-v3.txt").read_text().strip()
    assert report(f"score {CODES} --signature {stored}")["averages"] == found["averages"]
    assert [(d["doubt"], d["accepted"]) for d in found["doubts"]] == [("merged-numbers", True)]
    assert report(f"score {CODES} --signature {found['signature']}") == found
    text = run(f"audit {CODES} --accept merged-numbers --claim macro-f1=1.00").stdout
    assert "[merged-numbers]" in text.partition("REPRODUCED")[2]


def test_accepting_one_doubt_accepts_no_other():
    assert "--accept merged-numbers" in refusal(f"score {CODES} --accept sequences")
    assert "Choose from" in refusal(f"score {CODES} --accept everything")


def test_a_version_1_signature_takes_newer_doubts_as_notes():
    signature = "spec=1.0,zero-division=0,beta=1,true-column=gold,pred-column=pred"
    found = report(f"score {CODES} --signature f1spec=1,{signature}")
    assert (found["signature"], len(found["doubts"])) == (f"f1spec=1,{signature}", 1)
    assert "--spelling" in refusal(f"score {CODES} --signature f1spec=3,{signature}")


def test_stored_records_verify_unless_a_misreading_was_corrected():
    assert run(f"verify {SAMPLES / 'codes-merged-v1.json'}").exit_code == 0
    assert run(f"verify {SAMPLES / 'record-v2.json'}").exit_code == 0
    result = run(f"verify {SAMPLES / 'codes-distinct-v1.json'}")
    assert result.exit_code == 1
    assert "1.0 misread some files" in result.stdout.splitlines()[1]


def test_every_stop_has_an_option_that_settles_it():
    stops = [each for each in CATALOGUE.values() if each.stops_since]
    assert stops
    assert [each.name for each in stops if "--" not in each.advice] == []


def test_a_report_shows_how_the_files_were_read():
    text = run(f"score {CODES} --spelling same").stdout
    assert "CSV with a header; 4 rows in 5 lines; gold 'gold'; predictions 'pred'" in text
    assert "line 2: '250' -> '250'" in text


BITS, OTHER_BITS, ORDER = [1, 0, 1, 1, 0, 0], [1, 1, 1, 0, 0, 0], [3, 0, 5, 1, 2, 4]
NAMED = "--true-column label --pred-column label"


def moved(values):
    return [values[i] for i in ORDER]


@pytest.mark.parametrize(
    ("gold", "predictions", "options", "doubts"),
    [
        (("y_true,y_pred", BITS, OTHER_BITS),) * 2 + ("", ["columns"]),
        (("label,is_test", BITS, OTHER_BITS),) * 2 + ("", ["columns"]),
        (("true,false", BITS, OTHER_BITS),) * 2 + ("", []),
        (("label", GOLD), ("label,pred", moved(GOLD), PREDICTED), "", ["pairing"]),
        (("label", GOLD), ("label,pred", GOLD, PREDICTED), "", []),
        (("label", GOLD), (",label", ORDER, PREDICTED), "", ["pairing"]),
        (
            ("file,label", [f"img{i}.jpg" for i in range(6)], GOLD),
            ("path,label", [f"test/img{i}" for i in ORDER], PREDICTED),
            NAMED,
            ["pairing"],
        ),
        (
            ("file,label", [f"img{i}.jpg" for i in ORDER], GOLD),
            ("path,label", [f"test/img{i}" for i in ORDER], PREDICTED),
            NAMED,
            [],
        ),
        (
            ("id,label", range(1, 7), GOLD),
            ("id,label", range(6), PREDICTED),
            "--missing drop --drop-extra",
            ["ids-off-by-one"],
        ),
        (("row,label", range(6), GOLD), ("confidence_rank,label", ORDER, PREDICTED), NAMED, []),
        (("PassengerId,Survived", ORDER, BITS), ("PassengerId,Survived", ORDER, BITS), "", []),
        (("label", BITS), ("score", [90, 9, 70, 55, 3, 8]), "--threshold 0.5", ["threshold-scale"]),
        (("label", BITS), ("score", [90, 9, 70, 55, 3, 8]), "--threshold 50", []),
        (("label", BITS), ("0,1,label", [0.3] * 6, [0.7] * 6, BITS), "--argmax --header",
         ["columns"]),
        (("label", [0, 1, 2, -1, 1, 0]), ("label", [0, 1, 2, 2, 1, 0]), "", ["marker-as-class"]),
        (("label", [0, 1, -1, -1, 1, 0]), ("label", [0, 1, -1, 0, 1, 0]), "", []),
        (("label", [*GOLD[1:], "cat."]), ("label", PREDICTED), "", ["similar-labels"]),
        (("label", "ababab"), ("label", ["a|b", "b|a"] * 3), "--separator |", ["cells"]),
        (("label", ["011", "100", "011", "001"]),) * 2 + ("", ["cells"]),
        (("label", ["011", "100", "011", "001"]),) * 2 + ("--cells labels", []),
        (("label", ["010", "100", "010", "001"]),) * 2 + ("", []),
        (("label", ["1|2|3|4", "5|6|7|8|9"]), ("label", ["1|2|3", "4|5|6|7|8|9"]), "--separator |",
         ["cells"]),
        (("label", ["1|2|3|4", "4|6|7|8|9"]), ("label", ["1|2|3", "4|5|6|7|8|9"]), "--separator |",
         []),
        (("label", [500, '"1,000"'] * 3), ("label", [500, 1000] * 3), "", ["grouped-digits"]),
        (("label", [500, 1000] * 3), ("label", [500, "1 000"] * 3), "", ["grouped-digits"]),
        (("label", [500, "1.000", 1000]), ("label", [500, 1, 1000]), "", ["integers-and-floats"]),
        (("0", GOLD), ("0", PREDICTED), "--input-format txt", ["header"]),
        (("1", [1, 0, 1, 1]), ("1", [0, 0, 1, 1]), "--input-format txt", []),
        (("label", [*GOLD, "TP", "FN"]), ("label", [*PREDICTED, 4, 2]), "", ["total-as-class"]),
        (("1,0,1,1,0",), ("1,0,0,1,0",), "--no-header", ["cells"]),
    ],
)  # fmt: skip
def test_two_files(gold, predictions, options, doubts):
    assert raised(f"{table('g.csv', *gold)} {table('p.csv', *predictions)} {options}") == doubts


def test_one_file():
    assert raised(table("b.csv", "idx,gold,pred", ORDER, GOLD, PREDICTED)) == []
    repeats = table("b.csv", "idx,gold,pred", [0, 1, 2, 3, 0, 1], GOLD, PREDICTED)
    assert raised(repeats) == ["repeated-ids"]
    assert raised(table("b.csv", "patient_id,gold,pred", "aabbcc", GOLD, PREDICTED)) == []
    counts = table("b.csv", "gold,pred,count", "aabb", "abab", [9, 1, 2, 7])
    assert raised(counts) == ["counts-ignored"]
    assert raised(f"{counts} --weight-column count") == []
    assert raised(table("b.csv", "gold,pred,n", "aabb", "abab", [""] * 4)) == []
    assert raised(f"{table('g.csv', 'label', GOLD)} g.csv") == ["same-file"]

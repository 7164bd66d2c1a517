"""The mechanism of doubts: stopping, accepting, and what was stored before there were any."""

from f1spec.reading.doubts import CATALOGUE
from f1spec.reading.doubts.catalogue import Effect
from tests.audit.support import folder, refusal, report, run  # noqa: F401
from tests.support import ROOT

SAMPLES = ROOT / "tests/samples"
CODES = SAMPLES / "codes.csv"


def test_a_stop_names_its_evidence_its_option_and_the_way_on():
    message = refusal(f"score {CODES}")
    assert all(part in message for part in ("'250.00'", "--spelling", "--accept merged-numbers"))


def test_what_is_accepted_enters_the_signature_and_stays_as_a_note():
    found = report(f"score {CODES} --accept merged-numbers")
    assert found["signature"] == (SAMPLES / "signature-v2.txt").read_text().strip()
    assert [(d["doubt"], d["accepted"]) for d in found["doubts"]] == [("merged-numbers", True)]
    assert report(f"score {CODES} --signature {found['signature']}") == found
    text = run(f"audit {CODES} --accept merged-numbers --claim macro-f1=1.00").stdout
    assert "[merged-numbers]" in text.partition("REPRODUCED")[2]


def test_accepting_one_doubt_accepts_no_other():
    assert "--accept merged-numbers" in refusal(f"score {CODES} --accept sequences")
    assert "choose from" in refusal(f"score {CODES} --accept everything")


def test_a_version_1_signature_takes_newer_doubts_as_notes():
    signature = "spec=1.0,zero-division=0,beta=1,true-column=gold,pred-column=pred"
    found = report(f"score {CODES} --signature f1spec=1,{signature}")
    assert (found["signature"], len(found["doubts"])) == (f"f1spec=1,{signature}", 1)
    assert "--spelling" in refusal(f"score {CODES} --signature f1spec=2,{signature}")


def test_stored_records_verify_unless_a_misreading_was_corrected():
    assert run(f"verify {SAMPLES / 'codes-merged-v1.json'}").exit_code == 0
    assert run(f"verify {SAMPLES / 'record-v2.json'}").exit_code == 0
    result = run(f"verify {SAMPLES / 'codes-distinct-v1.json'}")
    assert result.exit_code == 1
    assert "[numbers-kept-apart]" in result.stdout.splitlines()[1]


def test_every_stop_has_an_option_that_settles_it():
    stops = [each for each in CATALOGUE.values() if each.effect is Effect.STOP]
    assert stops
    assert [each.name for each in stops if "--" not in each.settled_by] == []


def test_a_report_shows_how_the_files_were_read():
    text = run(f"score {CODES} --spelling same").stdout
    assert "CSV with a header; 4 rows in 5 lines; gold 'gold'; predictions 'pred'" in text
    assert "line 2: '250' -> '250'" in text

"""Malformed files, signatures, claims and records get a result or a clear error, and no more."""

import io
import json
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from f1spec.audit.options import AuditOptions
from f1spec.audit.pages import content
from f1spec.audit.records.verification import verify
from f1spec.audit.result import run
from f1spec.audit.signature import Signature, read_signature
from f1spec.reading.problems import Problem
from f1spec.reading.sources import sources_of
from tests.audit.support import DEFAULTS, NOT_COMPARED, VALIDATOR, lines, write
from tests.support import ROOT

pytestmark = pytest.mark.slow

PIECES = [
    *",;\t\n\r\"'[]{}:=%-. \0\\|01a", "\ufeff", "é", "1.0", "0,5", "1e999", "9" * 5000,
    "nan", "inf", "null", "true", "id", "label", "[]", "{}", "\\ud800", "\n\n",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | st.floats() | TEXTS | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)
OPTIONS = st.sampled_from(
    [
        AuditOptions(),
        AuditOptions(separator=";"),
        AuditOptions(argmax=True),
        AuditOptions(threshold=("0.5",)),
        AuditOptions(no_header=True, cells="lists"),
        AuditOptions(
            id=("1",), missing="wrong", drop_extra=True, duplicates="last", spelling="same"
        ),
        AuditOptions(confusion_matrix="true-rows"),
        AuditOptions(confusion_matrix="true-rows", header=True),
        AuditOptions(
            true_column=("2",), pred_column=("3",), weight_column="1", drop_unlabelled=True
        ),
    ]
)
FRAME = pd.DataFrame({"id": [1, 2, 3], "a": [1, 0, 1], "b": [0, 0, 1]})
TEXT_FILES = {
    "flags.csv": FRAME.to_csv(index=False),
    "labels.csv": 'Run\n\nid;label\n1;"a"\n2;b\n3;a\n',
    "lists.tsv": "labels\n['a', 'b']\n[]\n",
    "lines.txt": "0\n1\n1\n",
    "columns.json": FRAME.to_json(),
    "rows.json": "[[0, 1], [1, 1]]",
    "lines.jsonl": FRAME.to_json(orient="records", lines=True),
}


@st.composite
def damaged(draw, original, pieces=TEXTS):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(original)))
        end = start + draw(st.sampled_from([0, 1, 1, 4, len(original)]))
        original = original[:start] + draw(pieces) + original[end:]
    return original


def survives(names, options, claims=("micro-f1=0.3",)):
    paths = [Path(name) for name in names[: 1 if options.confusion_matrix else 2]]
    with suppress(Problem):
        result = run(sources_of(paths), Signature(options), claims, lambda *_: None)
        VALIDATOR.validate(json.loads(content.report(result, "json")))
        for form in ("text", "markdown", "html"):
            assert content.report(result, form).replace("\n", "").isprintable()


@given(st.data())
@settings(max_examples=4 * settings().max_examples)
def test_text_files(data):
    name = data.draw(st.sampled_from(sorted(TEXT_FILES)))
    bad = write(f"bad-{name}", data.draw(damaged(TEXT_FILES[name])))
    other = data.draw(st.sampled_from([bad, write(name, TEXT_FILES[name])]))
    survives(data.draw(st.permutations([bad, other])), data.draw(OPTIONS))


@given(VALUES, OPTIONS)
def test_json_of_any_shape(value, options):
    survives([write("f.json", json.dumps(value))] * 2, options)


@cache
def saved(suffix):
    file = io.BytesIO()
    savers = {"parquet": FRAME.to_parquet, "xlsx": FRAME.to_excel}
    savers.get(suffix, lambda file: np.save(file, FRAME[["a", "b"]]))(file)
    return file.getvalue()


@pytest.mark.parametrize(("suffix", "share"), [("npy", 1), ("xlsx", 1), ("parquet", 0.15)])
def test_binary_files(suffix, share):
    @given(damaged(saved(suffix), st.binary(min_size=1, max_size=1)), OPTIONS)
    @settings(max_examples=int(share * settings().max_examples))
    def check(bad, options):
        survives([write(f"f.{suffix}", bad)] * 2, options)

    check()


@given(st.data())
def test_a_damaged_sheet_in_a_sound_archive(data):
    with zipfile.ZipFile(io.BytesIO(saved("xlsx"))) as old, zipfile.ZipFile("f.xlsx", "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            new.writestr(name, data.draw(damaged(text)) if "sheet1" in name else text)
    survives(["f.xlsx"] * 2, AuditOptions())


@given(st.data())
@settings(max_examples=2 * settings().max_examples)
def test_signatures(data):
    name = data.draw(
        st.sampled_from(["labels", "beta", "threshold", "delimiter", "encoding", "id"])
    )
    sound = f"{Signature(data.draw(OPTIONS))},{name}=1".replace("beta=1,", "")
    text = data.draw(damaged(sound) | TEXTS.map(sound.__add__))
    with suppress(Problem):
        signature = read_signature(text)
        assert read_signature(str(signature)) == signature
        survives([write("f.csv", TEXT_FILES["flags.csv"])] * 2, signature.options)


@given(st.sampled_from(["macro-f1=77.12%", "f0.5[a]=0.870"]).flatmap(damaged))
def test_claims(claim):
    survives([lines("g.txt", *"aab"), lines("p.txt", *"abb")], AuditOptions(), [claim])


@given(st.data())
@settings(max_examples=2 * settings().max_examples)
def test_records(data):
    write("record-v1.csv", (ROOT / "tests/samples/record-v1.csv").read_bytes())
    text = (ROOT / "tests/samples/record-v1.json").read_text(encoding="utf-8")
    record = json.loads(text)
    holder = data.draw(st.sampled_from([record, record["inputs"][0], record["claims"][0]]))
    holder[data.draw(st.sampled_from(sorted(holder)))] = data.draw(VALUES)
    bad = data.draw(st.just(json.dumps(record)) | damaged(text))
    with suppress(Problem):
        if not verify(Path(write("r.json", bad)), [], lambda *_: None).differences:
            assert compared(json.loads(bad)) == compared(json.loads(text))
            for stated, sound in zip(
                json.loads(bad)["claims"], json.loads(text)["claims"], strict=True
            ):
                for name in ("tried", "explanations"):
                    assert all(compared(each) in compared(sound[name]) for each in stated[name])


def compared(value):
    """Without what `verify` leaves out or lets be shorter."""
    if isinstance(value, dict):
        skipped = {*NOT_COMPARED, "tried", "explanations"}
        inner = {k: compared(v) for k, v in value.items() if k not in skipped}
        return inner | ({"options": DEFAULTS | inner["options"]} if "options" in inner else {})
    return list(map(compared, value)) if isinstance(value, list) else value

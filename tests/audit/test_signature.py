"""A signature holds every option, and is safe to paste."""

import shlex
from dataclasses import fields

import pytest
from hypothesis import given
from hypothesis import strategies as st

from f1spec.audit.options import AuditOptions
from f1spec.audit.signature import Signature, read_signature
from f1spec.reading.problems import Problem
from tests.support import ROOT


@pytest.mark.parametrize("option", fields(AuditOptions), ids=lambda option: option.name)
def test_every_option_changes_the_signature_and_comes_back(option):
    text = option.metadata["takes"].split("|")[-1].replace("ROWS", "32")
    text = "0.9" if option.name == "level" else text
    value = True if option.default is False else (text,) if option.default == () else text
    needs = {"inclusive": {"threshold": ("0.5",)}, "input_format": {"spans": "iob2"}}
    needs["map_only_in"] = {"map": "names.csv"}
    needs["drop_totals"] = {"confusion_matrix": "true-rows"}
    needs["sentence_column"] = {"spans": "iob2"}
    needs["item_label"] = {"cells": "items"}
    base = needs.get(option.name, {})
    options = AuditOptions(**base, **{option.name: value})
    assert str(Signature(options)) != str(Signature(AuditOptions(**base)))
    assert read_signature(str(Signature(options))) == Signature(options)


@given(st.lists(st.text(min_size=1) | st.sampled_from(["$(x)", "a,beta=2", "%41", "'", " "])))
def test_labels_stay_text_and_need_no_quotes_in_a_shell(labels):
    signature = str(Signature(options := AuditOptions(labels=tuple(labels))))
    assert shlex.quote(signature.replace("~", "")) == signature.replace("~", "")
    assert read_signature(signature)[0] == options


def test_the_frozen_sample_of_version_1():
    text = (ROOT / "tests/samples/signature-v1.txt").read_text(encoding="utf-8")
    options = AuditOptions(
        labels=("Cause-Effect(e1,e2)", "café au lait"),
        exclude_label=("Other",),
        zero_division="nan",
        beta="0.5",
        id=("key", "doc"),
        threshold=("a=0.25",),
        inclusive=True,
        missing="wrong",
    )
    assert read_signature(text) == Signature(options, 1, "1.0")
    assert str(Signature(options, 1, "1.0")) == text.strip()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "f1spec=4,spec=1.0",
        "f1spec=1,spec=2.0",
        "f1spec=1,spec=1.99",
        "f1spec=1,spec=1.0,colour=red",
        "f1spec=1,spec=1.0,beta=1,beta=2",
        "f1spec=1,spec=1.0,argmax=no",
        "f1spec=1,spec=1.0,labels=%ff",
    ],
)
def test_what_is_not_understood_is_refused(text):
    with pytest.raises(Problem):
        read_signature(text)

"""Deviation files: the frozen sample, mistakes in them, and those that are shipped."""

import math
import re
from fractions import Fraction
from random import Random

import pytest

from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.cases.expectation import expected
from f1spec.conformance.cases.judging import Observation, Standard
from f1spec.conformance.deviations import DeviationError, load, rules, shipped
from f1spec.conformance.deviations.conditions import CONDITIONS, all_hold
from f1spec.conformance.deviations.files import fingerprint
from f1spec.conformance.subjects import ADAPTERS
from f1spec.conventions import Scope, Variant, in_scope
from tests.support import ROOT

SAMPLE = ROOT / "tests" / "samples" / "deviations-v1.toml"
TEXT = SAMPLE.read_text(encoding="utf-8")


def read(folder, content):
    path = folder / "known.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load(path)


def test_format_1_is_read():
    first, second = load(SAMPLE)
    assert (first.id, first.library, first.versions) == ("truth-only", "toy", ">=1.2,<2")
    assert (first.clause, first.kind, first.rule) == (
        "LABELS-DEFAULT",
        "convention",
        "labels-in-truth",
    )
    assert (first.source, first.when[0]) == ("the toy's manual, § 2", "macro")
    assert first.witnesses[0].case == Case("f1_score", [0, 0], [0, 1], {"average": "macro"})
    assert first.witnesses[0].observed == Outcome("result", Fraction(2, 3))
    refused, silent = second.witnesses
    assert math.isnan(refused.case.options["zero_division"])
    assert refused.case.containers == {"zero_division": "scalar-float64"}
    assert refused.observed == Outcome("refusal", detail="ValueError")
    assert (silent.case.y_true, silent.warns) == ([{"a"}, set()], 0)
    assert silent.observed.value == [0.5, 0.5, 0.5, None]


def test_the_fingerprints_of_format_1_still_match():
    case = Case("f1_score", [0], [0], {"zero_division": 1}, {"y_true": "int8"})
    observation = Observation(case, expected(case), Outcome("result", 0.0), Standard())
    assert load(SAMPLE)[1].cases == {fingerprint(observation)}


def test_a_file_saved_on_windows_is_the_same(tmp_path):
    saved = read(tmp_path, TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    assert repr(saved) == repr(load(SAMPLE))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1\n", "format = 3\n", "Use format 1 or 2"),
        ("format = 1\n", "", "format is missing"),
        ('library = "toy"', "", "Name the library"),
        (
            'id = "odds-and-ends"',
            'id = "truth-only"',
            "id: 'truth-only'.\n  Where: FILE, deviation 2\n  Fix: Use an id that no earlier",
        ),
        (">=1.2,<2", "1.2", "Write it as in"),
        ("LABELS-DEFAULT", "LABELS", "to list the clauses"),
        ('"convention"', '"quirk"', "convention or defect"),
        ("summary =", "sumary =", "Unknown key 'sumary'"),
        ("labels-in-truth", "labels-in-fashion", "Use a rule from"),
        ("labels-in-truth", "undefined-near-zero", "Use a rule from"),
        ("f1_score or", "f1 or", "Use conditions from"),
        ('rule = "labels-in-truth"', "", "Add a rule, or remove the conditions"),
        ('"labels-in-truth"\nwhen', '"as-witness"\n# when', "List the cases"),
        (
            'gives = "2/3"',
            "gives = 0.5",
            "gives: 0.5.\n  Where: FILE, deviation 1, witness 1\n  Fix: Write it as a string",
        ),
        ('"2/3"', '"2/0"', "Write a result"),
        ("[0, 0], [0, 1],", "[0, 0], open('x', 'w'),", "character 18"),
        ("average='macro'", "mean='macro'", "pass each keyword once"),
        ("average='macro'", "samplewise=True", "arguments that the function accepts"),
        ("scalar-float64", "float", "Choose from"),
        ("{ zero_division =", "{ labels =", "'labels', which is not an argument of the call"),
        ('message = "ValueError"', "", "Set it to a part of the error's text"),
        ("warns = 0", "warns = -1", "from 0 to 1000"),
        ('kind = "defect"', "kind = \u201cdefect\u201d", "not valid TOML"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    with pytest.raises(DeviationError, match=re.escape(message).replace("FILE", r".*\.toml")):
        read(tmp_path, TEXT.replace(old, new, 1))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT.encode("utf-16"), "Save it as UTF-8"),
        (TEXT.encode("cp1252"), "Save it as UTF-8"),
        (b"#" * (2**23 + 1), "larger than"),
        (b"x = " + b"[" * 5000, "not valid TOML"),
    ],
    ids=["utf-16", "cp1252", "large", "deep"],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, message):
    with pytest.raises(DeviationError, match=message):
        read(tmp_path, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DeviationError, match=r"Cannot read .*\n  Where: .*absent\.toml"):
        load(tmp_path / "absent.toml")


PIECES = [
    "", "1", "-1", "1e999", "nan", "true", "None", "[]", "[[]]", "{}", "{1}", "[1]", '""', "'a'",
    "set()", "()", "(", "]", ",", "=", "\n", "\\u0000", "9" * 5000, "1/0", "-" * 3000, "**x", "1j",
    "b'x'", "runs", "y_true", "sample_weight", "beta", "[[deviation]]", "1979-05-27",
]  # fmt: skip


def test_a_damaged_file_is_read_or_refused_clearly(tmp_path):
    chance, refused = Random(1), 0
    tokens = re.findall(r"\w+|\W", TEXT)
    words = [i for i, token in enumerate(tokens) if token.strip()]
    lines = TEXT.splitlines()
    for turn in range(1500):
        damaged = list(tokens if turn % 3 else lines)
        for _ in range(chance.randint(1, 2)):
            if turn % 3:
                damaged[chance.choice(words)] = chance.choice(PIECES)
            else:
                i = chance.randrange(len(lines))
                key = lines[i].partition("=")[0]
                damaged[i] = chance.choice(
                    [f"{key}= {chance.choice(PIECES)}", chance.choice(lines)]
                )
        try:
            deviations = read(tmp_path, ("" if turn % 3 else "\n").join(damaged))
        except DeviationError as error:
            form = r".{10,900}\n  Where: .*known\.toml.*(\n  Fix: .{1,900})?"
            assert re.fullmatch(form, str(error))  # noqa: PT017
            refused += 1
        else:
            assert all(expected(witness.case) for each in deviations for witness in each.witnesses)
    assert 500 < refused < 1400


@pytest.mark.parametrize("name", ADAPTERS)
def test_shipped_witnesses_break_the_specification_as_their_rules_say(name):
    page = (ROOT / "docs/reference/libraries.md").read_text(encoding="utf-8")
    deviations = shipped(name)
    assert {each.library for each in deviations} == {ADAPTERS[name]}
    precision = 24 if name in ("torchmetrics", "torcheval", "keras") else 53
    for deviation in deviations:
        assert f"### {name}: {deviation.id}\n\n{deviation.summary}" in page
        for witness in deviation.witnesses:
            standard = Standard(precision, warns=witness.warns is not None, strict=True)
            seen = Observation(witness.case, expected(witness.case), witness.observed, standard)
            assert seen.symptom
            assert all_hold(deviation.when, seen)
            if deviation.rule == rules.STALE_MERGE:
                assert rules.uncached(witness.case)
            elif deviation.rule not in ("", rules.AS_WITNESS):
                assert seen.follows([Variant.read(deviation.rule)])


def test_nothing_is_shipped_for_other_subjects():
    with pytest.raises(DeviationError, match="shipped only for"):
        shipped("../sklearn")


def test_the_manual_lists_every_rule_and_condition():
    page = "".join(
        (ROOT / f"docs/reference/{name}.md").read_text("utf-8")
        for name in ("deviations", "conventions")
    )
    assert {rules.AS_WITNESS, *in_scope(Scope.CODE, Scope.LIBRARY), *CONDITIONS} <= set(
        re.findall(r"`([^`:\n]+)(?::\w+)?`", page)
    )

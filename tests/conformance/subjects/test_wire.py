"""The protocol's lines: [PROTOCOL-LINES] [PROTOCOL-VALUES] [PROTOCOL-REPLY]."""

import json
import math
import re
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from f1spec.conformance.cases import Case, Failure, Outcome
from f1spec.conformance.cases.expectation import expected
from f1spec.conformance.cases.judging import Observation, Standard
from f1spec.conformance.subjects import Capabilities, wire
from tests.support import ROOT, comparable

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def read_reply(line, number):
    return wire.read_reply(wire.read_object(line), number)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ((None, True, "é", 1.0, 2**53 - 1), '[null, true, "\\u00e9", 1.0, 9007199254740991]'),
        (-(2**53), '{"number": "-9007199254740992"}'),
        (Fraction(2, 3), '{"number": "2/3"}'),
        (Decimal("0.1"), '{"number": "1/10"}'),
        (math.nan, '{"number": "nan"}'),
        (-math.inf, '{"number": "-inf"}'),
        ([{2, 1}, frozenset()], '[{"set": [1, 2]}, {"set": []}]'),
    ],
)
def test_how_values_are_written(value, text):
    assert json.dumps(wire.encode(value)) == text


@seeded
@given(st.lists(st.none() | st.integers() | st.floats() | st.fractions() | st.lists(st.floats())))
def test_results_arrive_unchanged(value):
    line = wire.write(wire.reply(3, Outcome("result", value, ("A", "A"))))
    outcome = read_reply(line, 3)
    assert (comparable(outcome.value), outcome.warnings) == (comparable(value), ("A", "A"))


def test_a_fraction_may_pass_pythons_limit_on_digits():
    value = Fraction(3**20_000, 2**40_000)
    assert read_reply(wire.write(wire.reply(1, Outcome("result", value))), 1).value == value


def test_a_json_number_is_a_binary64():
    assert read_reply(b'{"id": 1, "result": 1152921504606847000}\r\n', 1).value == 2**60


@pytest.mark.parametrize(
    ("key", "kind"), [("refusal", "refusal"), ("unsupported", "unsupported"), ("error", "failure")]
)
def test_the_other_replies(key, kind):
    assert read_reply(wire.write({"id": 1, key: "why"}), 1) == Outcome(kind, detail="why")


def test_only_long_input_is_sent_in_runs():
    """[PROTOCOL-RUNS]"""

    def sent(count):
        runs = [[1, count], [0, 1]]
        case = Case("f1_score", runs, runs, {}, {"y_true": "runs", "y_pred": "runs"})
        return wire.request(1, case)["arguments"]["y_pred"]

    assert sent(99_999) == [1] * 99_999 + [0]
    assert sent(100_000) == {"runs": [[1, 100_000], [0, 1]]}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"\n", "not JSON"),
        (b"\xff\n", "UTF-8"),
        (b"[" * 100_000, "not JSON"),
        (b"0.5", "not a JSON object"),
        (b'{"id": 1, "result": NaN}', 'write {"number": "nan"}'),
        (b'{"id": 1, "result": "0.5"}', "not a number"),
        (b'{"id": 1, "result": true}', "not a number"),
        (b'{"id": 1, "result": {"number": "1/0"}}', "not a number"),
        (b'{"id": 1, "result": {"number": "1e999999999"}}', "not a number"),
        (b'{"id": 1, "result": ' + b"[" * 50 + b"]" * 50 + b"}", "not a number"),
        (b'{"id": true, "result": 1}', "id is True"),
        (b'{"id": 1}', "exactly one"),
        (b'{"id": 1, "result": 1, "refusal": "no"}', "exactly one"),
        (b'{"id": 1, "result": 1, "result": 0}', "duplicate key"),
        (b'{"id": 1, "result": 1, "warning": []}', "'warning' is not one of"),
        (b'{"id": 1, "result": 1, "warnings": "A"}', "list of strings"),
        (b'{"id": 1, "refusal": null}', "must be a string"),
        (b'{"id": 1, "refusal": "\\ud800"}', "must be a string"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_garbled_reply_says_what_is_wrong(line, message):
    with pytest.raises(wire.Garbled, match=re.escape(message)):
        read_reply(line, 1)


WORDS = st.sampled_from(
    [
        "id",
        "result",
        "refusal",
        "error",
        "warnings",
        "number",
        "nan",
        "1/2",
        "name",
        "versions",
        "capabilities",
        "averages",
        "macro",
        "zero_division",
        "warning",
        "float_bits",
        "max_rows",
    ]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)
OBJECTS = st.dictionaries(WORDS, JSON, max_size=2)


@seeded
@given(OBJECTS, st.integers(0, 200), st.binary(max_size=2))
def test_any_reply_is_read_or_called_garbled(fields, at, noise):
    line = json.dumps({"id": 1, **fields}).encode()
    try:
        outcome = read_reply(line[:at] + noise + line[at:], 1)
    except wire.Garbled as error:
        assert 10 < len(str(error)) < 400  # noqa: PT017
    else:
        assert outcome.kind != "refusal" or isinstance(fields["refusal"], str)


@seeded
@given(st.just({}) | OBJECTS, OBJECTS)
def test_any_handshake_is_read_or_called_garbled(fields, capabilities):
    message = {"protocol": 1, "name": "x", "capabilities": capabilities, **fields}
    try:
        _, _, offered = wire.read_handshake(wire.read_object(json.dumps(message).encode()))
    except wire.Garbled as error:
        assert 10 < len(str(error)) < 400  # noqa: PT017
    else:
        assert offered.narrowed(Capabilities()) == offered


def test_a_later_version_of_the_protocol_is_named():
    with pytest.raises(wire.Garbled, match="protocol is 2, but this f1spec supports 1"):
        wire.read_handshake({"protocol": 2, "new": []})


def argument(value):
    match value:
        case {"set": labels}:
            return set(labels)
        case {"number": text}:
            return float(text)
        case {"runs": runs}:
            return runs
    return [argument(item) for item in value] if isinstance(value, list) else value


def test_the_lines_in_the_specification_are_valid_and_right():
    page = (ROOT / "spec" / "protocol.md").read_text(encoding="utf-8")
    lines = re.findall(r"^\{.*\}$", page, re.MULTILINE)
    answered = 0
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        message = json.loads(line)
        if "name" in message:
            assert wire.read_handshake(message)[0] == message["name"]
        elif "spec" in message:
            assert message == wire.GREETING
        elif "function" in message:
            given = message["arguments"]
            runs = {name: "runs" for name in ("y_true", "y_pred") if "runs" in given[name]}
            values = {name: argument(value) for name, value in given.items()}
            sides = values.pop("y_true"), values.pop("y_pred")
            case = Case(message["function"], *sides, values, runs)
            assert wire.request(message["id"], case) == message
            got = read_reply(following.encode(), message["id"])
            assert not Observation(case, expected(case), got, Standard(warns=True)).symptom
            answered += 1
    assert answered == 5


@pytest.mark.parametrize("text", ["no reply within 1 s", "the process is busy", "KeyError: 1"])
def test_the_words_of_an_error_do_not_decide_its_kind(text):
    assert read_reply(wire.write({"id": 1, "error": text}), 1).failure is Failure.ERROR

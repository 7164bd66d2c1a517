"""The specification's worked examples, run on the oracle and on the NumPy path."""

import re

import pytest

import f1spec
from f1spec import reference, spec
from tests.support import ROOT, comparable, observe, rounded

EXAMPLES = spec.examples()


@pytest.mark.parametrize(("module", "view"), [(reference, comparable), (f1spec, rounded)])
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.id)
def test_example(example, module, view):
    result, warned = observe(getattr(module, example.function), **example.arguments)
    expected = f"refused: {example.clause}" if example.refused else view(example.result)
    assert (comparable(result), warned) == (expected, example.warnings)


def test_every_example_block_is_extracted():
    pages = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "spec").glob("*.md"))
    pages_with_worked = "spans.md", "decisions.md", "counts.md"
    worked = [fields["id"] for page in pages_with_worked for fields in spec.worked(page)]
    ids = {*worked, *(example.id for example in EXAMPLES)}
    assert sorted(re.findall(r"^id: +(\S+)", pages, re.MULTILINE)) == sorted(ids)
    assert len(re.findall("^```worked", pages, re.MULTILINE)) == len(worked)
    assert len(re.findall("^```example", pages, re.MULTILINE)) == len({e.id for e in EXAMPLES})


def test_released_example_ids_are_kept():
    released = (ROOT / "tests/samples/example-ids.txt").read_text(encoding="utf-8").split()
    assert set(released) <= {example.id for example in EXAMPLES}

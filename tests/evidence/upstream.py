"""scikit-learn's own installed tests, with our six functions in place of its own.

Our messages are our own, so a test's `match=` is noted instead of enforced, and the rest of that
test still runs. Any other failure must be listed in `upstream.toml` with its reason.
"""

import contextlib
import functools
import re
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

import pytest
import sklearn.exceptions
import sklearn.metrics

import f1spec
from f1spec import reference

FUNCTIONS = [
    *("precision_score", "recall_score", "f1_score", "fbeta_score"),
    *("precision_recall_fscore_support", "multilabel_confusion_matrix"),
]
FILES = ["test_classification.py", "test_common.py"]
LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


class Watcher:
    """A pytest plugin that sorts the tests that call our functions by their outcome."""

    def __init__(self):
        self.outcomes = defaultdict(list)
        self.called = self.reworded = False

    def watch(self, function):
        @functools.wraps(function)
        def watched(*args, **kwargs):
            self.called = True
            return function(*args, **kwargs)

        return watched

    def lenient(self, expect, messages):
        """`pytest.raises` or `pytest.warns`, checking the class but not the message."""

        @contextlib.contextmanager
        def noting(expected, match):
            with expect(expected) as caught:
                yield caught
            self.reworded |= not any(re.search(match, text) for text in messages(caught))

        return lambda *args, match=None, **kwargs: (
            noting(*args, match) if match else expect(*args, **kwargs)
        )

    def pytest_runtest_setup(self):
        self.called = self.reworded = False

    def pytest_runtest_logreport(self, report):
        if report.when == "call" and self.called and not report.skipped:
            name = report.nodeid.partition("::")[2]
            if report.failed:
                lines = [line for line in report.longreprtext.split("\n") if line.startswith("E ")]
                self.outcomes["failed"].append((name, " ".join(" ".join(lines).split()[1:])))
            else:
                self.outcomes["wording" if self.reworded else "passed"].append((name, ""))


def run():
    watcher = Watcher()
    for name in FUNCTIONS:
        setattr(sklearn.metrics, name, watcher.watch(getattr(f1spec, name)))
    reference.UndefinedMetricWarning = sklearn.exceptions.UndefinedMetricWarning
    pytest.raises = watcher.lenient(pytest.raises, lambda caught: [str(caught.value)])
    pytest.warns = watcher.lenient(pytest.warns, lambda caught: [str(w.message) for w in caught])
    tests = [str(Path(sklearn.metrics.__file__).parent / "tests" / name) for name in FILES]
    with tempfile.TemporaryDirectory() as empty, contextlib.chdir(empty):
        options = ["-qq", "--tb=short", "--no-summary", "-p", "no:cacheprovider"]
        code = pytest.main([*options, *tests], plugins=[watcher])
    assert code in (0, 1), f"pytest could not run: status {code}"
    return watcher.outcomes


def main():
    outcomes = run()
    reasons = Counter((name.partition("[")[0], "wording") for name, _ in outcomes["wording"])
    unexplained = 0
    for name, error in outcomes["failed"]:
        function = name.partition("[")[0]
        entries = [e for e in LISTED.get(function, []) if re.search(e["error"], error)]
        if entries:
            reasons[function, entries[0]["reason"]] += 1
        else:
            unexplained += 1
            print(f"Unexplained: {name}: {error[:400]}")
    for (function, reason), cases in sorted(reasons.items()):
        print(f"{function} ({cases}): {reason}")
    stale = {(f, entry["reason"]) for f, entries in LISTED.items() for entry in entries} - {
        *reasons
    }
    for function, reason in sorted(stale):
        print(f"Listed, but does not fail so: {function}: {reason}")
    counts = {outcome: len(tests) for outcome, tests in outcomes.items()}
    print(f"scikit-learn {sklearn.__version__}: {sum(counts.values())} tests call ours: {counts}")
    return 1 if unexplained or stale or not outcomes["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())

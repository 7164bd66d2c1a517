"""Each property in this folder gets three times the examples of the profile: 300 in CI."""

from hypothesis import is_hypothesis_test, settings


def pytest_pycollect_makeitem(obj):
    if is_hypothesis_test(obj):
        settings(max_examples=3 * settings().max_examples)(obj)

"""Each property in this folder gets three times the examples of the profile: 300 in CI."""

from hypothesis import settings


def pytest_pycollect_makeitem(obj):
    if getattr(obj, "is_hypothesis_test", False):
        settings(max_examples=3 * settings().max_examples)(obj)

"""Which conventions a chart draws."""

import math
from fractions import Fraction

from f1spec.audit.pages.charts import fitted_chart
from f1spec.render import Bar, render


def bar(name, points, **marks):
    return Bar(name, Fraction(points) / 100, f"{points}%", **marks)


EXACT, CLAIM = bar("exact", 71, is_exact=True), bar("claimed", 73)


def test_a_far_convention_is_named_and_leaves_the_scale_alone():
    chart = fitted_chart("F1", [EXACT, bar("far", 4), bar("near", 74)], CLAIM)
    assert [each.name for each in chart.bars] == ["near", "exact"]
    assert chart.axis == ["70%", "75%"]
    assert all("Off the scale: far 4%." in render([chart], f) for f in ("html", "markdown"))


def test_a_near_miss_gets_a_closer_scale():
    bars, claim = [EXACT, bar("other", 67)], bar("claimed", "71.1")
    assert fitted_chart("F1", bars, claim, is_missed=True).axis == ["70%", "72%"]
    assert fitted_chart("F1", bars, claim).axis == ["66%", "72%"]


def test_a_crowd_gives_way_to_the_figure_and_the_match():
    crowd = [bar(f"c{n}", f"71.{n:02}") for n in range(1, 16)]
    chart = fitted_chart("F1", [*crowd, bar("match", "73.4", is_match=True), EXACT], CLAIM)
    names = [each.name for each in chart.bars]
    assert names == ["match", *(f"c{n}" for n in range(10, 0, -1)), "exact"]
    assert chart.notes[0].startswith("Not drawn, for lack of room: c11 71.11%, ")


def test_a_figure_of_nan_keeps_its_line():
    exact = Bar("exact", math.nan, "nan", is_exact=True)
    assert fitted_chart("F1", [exact, bar("near", 74)], CLAIM).bars == [bar("near", 74), exact]

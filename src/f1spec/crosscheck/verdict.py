"""The verdict under one reading. [CROSS-VERDICT]"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple


class Judgement(NamedTuple):
    verdict: Literal["consistent", "impossible", "undecided", "not-refuted"]
    reason: str
    witness: dict[str, Any] | None = None  # as the JSON has it


Readings = dict[str, Judgement]  # by the name of the reading
OUT_OF_STEPS = Judgement("undecided", "The search ended with neither counts nor a contradiction.")


def is_impossible(readings: Readings) -> bool:
    return all(each.verdict == "impossible" for each in readings.values())


def table_readings(judge: Callable[[bool], Judgement]) -> Readings:
    """Judge strictly and, if impossible, allow figures to be off by one unit. [CROSS-TRUNCATED]"""
    readings = {"one-table": judge(False)}
    if is_impossible(readings) and (loose := judge(True)).verdict != "impossible":
        readings["truncated"] = loose
    return readings

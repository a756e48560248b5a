"""The one description of race day that every plan reads: a scenario, with a caller's changes to it."""

import datetime
from dataclasses import replace
from typing import Any

from peloton.base.errors import InputError
from peloton.base.text import KMH_PER_MPS
from peloton.course.course import Course
from peloton.race.scenario import Scenario
from peloton.raceday.clocks import USUAL_START, DayClock

_NEUTRAL_KMH = 25.0  # behind the director's car; an estimate


def day_of(
    race: Scenario | Course,
    start_time: datetime.time | datetime.datetime | None = None,
    speed_mps: float | None = None,
    before_s: float | None = None,
    after_s: float | None = None,
) -> Scenario:
    """Give a scenario, or a bare course, whichever of these arrangements is not None."""
    scenario = Scenario(race) if isinstance(race, Course) else race
    given: dict[str, Any] = {
        "speeds_mps": None if speed_mps is None else (speed_mps,),
        "before_s": before_s,
        "after_s": after_s,
        "zone": start_time.tzinfo if start_time else None,
    }
    programme = replace(
        scenario.programme, **{key: value for key, value in given.items() if value is not None}
    )
    date = scenario.date
    if isinstance(start_time, datetime.datetime):
        date, start_time = start_time.date(), start_time.time()
    start_time = start_time.replace(tzinfo=None) if start_time else scenario.start_time
    if programme.start_binds and start_time != scenario.start_time:
        raise InputError(
            "the scenario's closures have hours, so another start may need another road; change its `start`"
        )
    return scenario.changed(programme=programme, date=date, start_time=start_time)


def clock_of(scenario: Scenario) -> DayClock:
    """The clock that counts from kilometre zero: at the scenario's start, or else at noon."""
    return DayClock(scenario.start_time or USUAL_START)


def neutral_s(scenario: Scenario) -> float:
    """How long before kilometre zero the riders roll out: as stated, or else at a usual pace, in minutes."""
    usual_s = 60.0 * max(round(scenario.course.neutral_m / _NEUTRAL_KMH * KMH_PER_MPS / 60), 1)
    return (scenario.programme.neutral_s or usual_s) if scenario.course.neutral else 0.0

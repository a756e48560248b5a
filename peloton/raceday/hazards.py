"""`peloton.hazards`: what makes a course unsafe for the race that is to be held on it."""

from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from peloton.analysis.runs.runner import Workers
from peloton.course.course import Course
from peloton.course.safety.check import find_hazards
from peloton.course.safety.hazard import Hazard
from peloton.race.scenario import Scenario
from peloton.raceday.day import day_of
from peloton.raceday.timetable import RUNS, timetable

_COLUMNS = ("kind", "distance_m", "end_m", "text", "serious", "again_m", "lat", "lon")


def hazards(
    scenario: Scenario | Course,
    *,
    speed_mps: float | None = None,
    runs: int = RUNS,
    seed: int = 1,
    **workers: Unpack[Workers],
) -> pd.DataFrame:
    """Find what makes a course unsafe. Level crossings, tunnels and roundabouts need it to be on a map.

    Args:
        scenario: The race or a course. Whether it meets its own tail depends on its field or stated speed;
            with neither, the last rider is taken to need half as long again as the first.
        speed_mps: The winner's average speed, in place of the scenario's.
        runs, seed: Passing times come from so many races, of this seed and those after it.
        workers: `jobs`, `scheduler` and `progress`, as for `peloton.batch`.

    Returns:
        A row for each place, in riding order.

        kind: `u_turn`, `oncoming`, `crossing`, `catching`, `level_crossing`, `tunnel`, `finish`, `narrowing`
            or `bend`.
        distance_m, end_m, lat, lon: Where it starts and ends, the first time that the race comes to it.
        text: What it is, in words.
        serious: Whether it is a reason to change the course, and not only to warn the riders.
        again_m: The distances at which later laps come to it.
    """
    scenario = day_of(scenario, speed_mps=speed_mps)
    course, timed = scenario.course, scenario.has_known_pace or scenario.time_trial
    days = timetable(scenario, runs=runs, seed=seed, **workers).days if timed else ()
    return hazard_table(course, find_hazards(course, days))


def hazard_table(course: Course, found: Sequence[Hazard]) -> pd.DataFrame:
    """Tabulate hazards of a course, as `hazards` does."""
    rows = [
        (
            h.kind,
            h.distance_m,
            h.end_m,
            h.text,
            h.serious,
            list(h.again_m),
            *course.whole_road.position(h.distance_m),
        )
        for h in found
    ]
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"serious": bool})

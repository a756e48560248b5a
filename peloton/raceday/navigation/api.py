"""A logged drive as the navigator would have guided it, on an ordinary day or round a race."""

import datetime
from pathlib import Path
from typing import Unpack

import pandas as pd

from peloton.analysis.runs.runner import Workers
from peloton.base.errors import InputError
from peloton.base.files import FilePath
from peloton.course.course import Course
from peloton.maps.locate import Where
from peloton.maps.roadmap import RoadMap
from peloton.race.scenario import Scenario
from peloton.raceday.navigation.feeds import each_second, read_drive
from peloton.raceday.navigation.navigator import Navigator, guidance_table
from peloton.raceday.navigation.round_the_race import RaceDay
from peloton.raceday.rolling_closure import AFTER_S, BEFORE_S, RollingClosure, require_window
from peloton.raceday.timetable import RUNS, scenario_of, timetable


def navigate(
    roadmap: RoadMap,
    log: FilePath,
    to: Where,
    *,
    scenario: Scenario | Course | None = None,
    start_time: datetime.time | None = None,
    before_s: float = BEFORE_S,
    after_s: float = AFTER_S,
    runs: int = RUNS,
    seed: int = 1,
    **workers: Unpack[Workers],
) -> pd.DataFrame:
    """Guide the car of an NMEA log to a place, round the map's closures. There is a row for each second.

    With a `scenario` it keeps off the roads that the race has shut, or waits. A `start_time` that has no zone
    is by this computer's clock.
    """
    navigator, (fixes, _) = Navigator(roadmap, to), read_drive(Path(log), roadmap)
    if scenario:
        navigator.avoid(race_day(roadmap, scenario, start_time, before_s, after_s, runs, seed, **workers))
    return guidance_table(map(navigator.take, each_second(fixes)))


def race_day(
    roadmap: RoadMap,
    scenario: Scenario | Course,
    start_time: datetime.time | None,
    before_s: float,
    after_s: float,
    runs: int,
    seed: int,
    **workers: Unpack[Workers],
) -> RaceDay:
    require_window(before_s, after_s)
    scenario = scenario_of(scenario)
    if (start := start_time or scenario.start_time) is None:
        raise InputError("to keep off the race, the time of its start is needed; give it as --start 13:05")
    passing = timetable(scenario, runs=runs, seed=seed, **workers).any_day
    return RaceDay(RollingClosure.of(roadmap, scenario.course, passing, before_s, after_s, start), start)

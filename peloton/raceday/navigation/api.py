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
from peloton.raceday.day import day_of
from peloton.raceday.fixed_closures import all_closures
from peloton.raceday.navigation.feeds import each_second, read_drive
from peloton.raceday.navigation.navigator import Navigator, guidance_table
from peloton.raceday.navigation.round_the_race import RaceDay
from peloton.raceday.timetable import RUNS, timetable


def navigate(
    roadmap: RoadMap,
    log: FilePath,
    to: Where,
    *,
    scenario: Scenario | Course | None = None,
    start_time: datetime.time | None = None,
    speed_mps: float | None = None,
    before_s: float | None = None,
    after_s: float | None = None,
    runs: int = RUNS,
    seed: int = 1,
    **workers: Unpack[Workers],
) -> pd.DataFrame:
    """Replay a logged drive through the navigator, and tabulate what it would have shown.

    Args:
        roadmap: The roads, from `RoadMap.load`. Its closures are obeyed.
        log: An NMEA file from a GPS receiver.
        to: The destination: a name on the map, or a latitude and longitude.
        scenario: A race, or a course. The car keeps off its closed roads, or waits.
        start_time: The start of that race, by default the scenario's. With no zone it is by this computer's
            clock.
        speed_mps: The winner's average speed, in place of the scenario's.
        before_s, after_s: Roads shut this long before the first rider, and reopen this long after the last.
            By default they are the scenario's, or else 10 and 2 minutes.
        runs, seed: Passing times come from so many races, of this seed and those after it.
        workers: `jobs`, `scheduler` and `progress`, as for `peloton.batch`.

    Returns:
        A row for each second. What is not known is NaN or None.

        time_s, race_time_s: Seconds since the first fix, and since the start of the race.
        lat, lon, heading_rad, speed_mps, road: The car, on the road.
        remaining_m, remaining_s: What is left of the route.
        state: `waiting` for a fix, `on_road`, `off_road`, `reckoning` without a fix, or `lost`.
        dead_reckoning, rerouted, arrived: True or false.
        actions: The next few, each with `kind`, `distance_m`, `text`, `turn_deg` and `speed_mps`.
    """
    navigator, (fixes, _) = Navigator(roadmap, to), read_drive(Path(log), roadmap)
    if scenario:
        navigator.avoid(
            race_day(
                roadmap, day_of(scenario, start_time, speed_mps, before_s, after_s), runs, seed, **workers
            )
        )
    return guidance_table(map(navigator.take, each_second(fixes)))


def race_day(
    roadmap: RoadMap, scenario: Scenario, runs: int, seed: int, **workers: Unpack[Workers]
) -> RaceDay:
    """Work out the closures that a navigator must avoid. The arguments are those of `navigate`."""
    if scenario.start_time is None:
        raise InputError("to keep off the race, the time of its start is needed; give it as --start 13:05")
    days = timetable(scenario, runs=runs, seed=seed, **workers)
    start = scenario.start_time.replace(tzinfo=scenario.programme.zone)
    return RaceDay(all_closures(scenario, roadmap, days.any_day), start, days.basis)
